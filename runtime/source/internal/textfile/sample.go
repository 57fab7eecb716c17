package textfile

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// sampledFiles is how many files give their first block to a sample.
const sampledFiles = 4

// IsWorthSampling is false if there is little more to the files than a sample, or one can be read only once.
func IsWorthSampling(listed []files.File) bool {
	var size int64
	for _, f := range listed {
		if f.Stream() != nil {
			return false
		}
		size += f.Size
	}
	return size > SplitSize
}

// Sample gives visit the first block of a few of the files, with the file's index.
func Sample[H Holder](ctx context.Context, held []H, visit func(file int, block Block) error) error {
	all := textsOf(held)
	b := blocks{window: window{ctx: ctx}}
	defer b.Close()
	count := min(len(all), sampledFiles)
	for i := range count {
		file := i * (len(all) - 1) / max(count-1, 1)
		if all[file].splits() == 0 {
			continue
		}
		if err := b.open(all[file], 0); err != nil {
			return err
		}
		block, err := b.read()
		if err == nil && block.File != nil {
			err = visit(file, block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// AreAmong reports whether each listed file is one of those held, and has not changed.
func AreAmong[H Holder](listed []files.File, held []H) bool {
	byName := make(map[string]*File, len(held))
	for _, f := range textsOf(held) {
		byName[f.Name] = f
	}
	return !slices.ContainsFunc(listed, func(f files.File) bool { return byName[f.Name] == nil || !byName[f.Name].Same(f) })
}
