package files

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"
	"time"
)

// A span is a write to several sites, which no one rename can commit. Two files in the table's folder, both named for
// the write, decide what readers see of it. The first hides its new files while they arrive. The second commits it:
// it shows those, and hides the old files that it lists while they go.
const (
	spansFolder     = ".sqlc-go-spans"
	begunSuffix     = ".begun"
	committedSuffix = ".committed"
)

// abandonedAfter is the age at which a span that has not committed is taken for that of a writer who died.
const abandonedAfter = time.Hour

// spans is what the spans of a table hide.
type spans struct {
	begun     map[string]File // the marks, by the name of the write
	committed []File
	replaced  map[replacedFile]bool
}

// replacedFile tells a file from a later one of its name, such as Hive writes.
type replacedFile struct {
	Path     string
	Size     int64
	Modified int64
}

func asReplaced(f File) replacedFile {
	return replacedFile{Absolute(f.Name), f.Size, f.Modified.Unix()}
}

func (s spans) hide(f File) bool {
	_, isBegun := s.begun[writeOf(f)]
	return isBegun || s.replace(f)
}

func (s spans) replace(f File) bool { return len(s.replaced) > 0 && s.replaced[asReplaced(f)] }

// addHidden adds the names of those of the files that are hidden.
func (s spans) addHidden(hidden map[string]bool, files []File) {
	for _, f := range files {
		if s.hide(f) {
			hidden[f.Name] = true
		}
	}
}

// spans finds none at the zero location.
func (l Location) spans(ctx context.Context) (spans, error) {
	if l.tree == nil {
		return spans{}, nil
	}
	var marks []File
	err := l.tree.walk(ctx, join(l.path, spansFolder), nil, func(f File) bool {
		marks = append(marks, f)
		return true
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) { // as for a record
		return spans{}, err
	}
	found := spans{begun: map[string]File{}, replaced: map[replacedFile]bool{}}
	for _, mark := range marks { // in the order of their names, so a write has begun before it is committed
		write, isBegun := strings.CutSuffix(path.Base(mark.Name), begunSuffix)
		if isBegun {
			found.begun[write] = mark
			continue
		}
		delete(found.begun, strings.TrimSuffix(write, committedSuffix))
		found.committed = append(found.committed, mark)
		if err := found.addReplaced(ctx, mark); err != nil {
			return spans{}, err
		}
	}
	return found, nil
}

func (s spans) addReplaced(ctx context.Context, mark File) error {
	if mark.vanished {
		return nil
	}
	content, err := mark.ReadAll(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // it goes only after the files that it lists
	} else if err != nil {
		return err
	}
	var replaced []replacedFile
	if err := json.Unmarshal(content, &replaced); err != nil {
		return Error(mark.Name, err)
	}
	for _, f := range replaced {
		s.replaced[f] = true
	}
	return nil
}
