package files

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

// record is where a [folder.Record] may be.
type record struct {
	tree tree
	name string
}

// hiddenBy returns the names that the records hide now.
func hiddenBy(ctx context.Context, records map[record]bool) (map[string]bool, error) {
	hidden := map[string]bool{}
	for r := range records {
		content, err := r.read(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range content.Hidden {
			hidden[strings.TrimSuffix(r.name, folder.RecordName)+name] = true
		}
	}
	return hidden, nil
}

// read returns an empty record if there is none, or if the caller may not know of one.
func (r record) read(ctx context.Context) (content folder.Record, err error) {
	for range listingTries {
		var f File
		f, err = r.tree.statFile(ctx, r.name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return content, nil
		} else if err != nil {
			break
		}
		content, err = readRecord(ctx, f)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return content, err
}

func readRecord(ctx context.Context, f File) (folder.Record, error) {
	content, err := f.ReadAll(ctx)
	if err != nil {
		return folder.Record{}, err
	}
	return folder.ParseRecord(content)
}
