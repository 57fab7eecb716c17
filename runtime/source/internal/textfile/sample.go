package textfile

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// sampledFiles is how many files give their first block to a sample.
const sampledFiles = 4

// Sample gives visit the first block of a few of the files, with the file's index.
// It does nothing, and returns false, if there is little more to them than that.
func Sample[H Holder](ctx context.Context, held []H, visit func(file int, block Block) error) (bool, error) {
	all := textsOf(held)
	var size int64
	for _, f := range all {
		size += f.Size
	}
	if size <= SplitSize || slices.ContainsFunc(all, func(f *File) bool { return f.live != nil }) {
		return false, nil
	}
	b := blocks{window: window{ctx: ctx}}
	defer b.Close()
	count := min(len(all), sampledFiles)
	for i := range count {
		file := i * (len(all) - 1) / max(count-1, 1)
		if all[file].splits() == 0 {
			continue
		}
		if err := b.open(all[file], 0); err != nil {
			return false, err
		}
		block, err := b.read()
		if err == nil && block.File != nil {
			err = visit(file, block)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// AreAmong reports whether each listed file is one of those held, and has not changed.
func AreAmong[H Holder](listed []files.File, held []H) bool {
	byName := make(map[string]*File, len(held))
	for _, f := range textsOf(held) {
		byName[f.Name] = f
	}
	return !slices.ContainsFunc(listed, func(f files.File) bool { return byName[f.Name] == nil || !byName[f.Name].Same(f) })
}
