package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files/folder"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Part is a folder that a catalog lists as a partition of a table, or as the whole of it. It may lie anywhere.
type Part struct {
	Path string
	// Values has a text for each partition column; see [PartitionValue].
	Values []string
}

// Listed is a table of files that is made of the parts which a catalog lists, whatever else lies in its folder.
type Listed struct{ *table }

// List returns a table of a file format as one with no parts yet, or else what is wrong with it.
func List(ctx context.Context, t source.Table) (Listed, error) {
	if own, ok := t.(*table); ok {
		return Listed{own}.Of(), nil
	}
	if _, err := t.Schema(ctx); err != nil {
		return Listed{}, err
	}
	return Listed{}, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "the table is not one of files")
}

// Of returns the table with just those parts.
func (t Listed) Of(parts ...Part) Listed {
	narrowed := *t.table
	narrowed.parts = append([]Part{}, parts...)
	return Listed{&narrowed}
}

// Discover returns the parts that the names of the table's folders show.
func (t Listed) Discover(ctx context.Context) (parts []Part, _ error) {
	whole := *t.table
	whole.parts = nil
	l, err := whole.layout(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for i, f := range l.files {
		if dir := path.Dir(f.within); i == 0 || dir != path.Dir(l.files[i-1].within) {
			parts = append(parts, t.partIn(dir))
		}
	}
	return parts, nil
}

// partIn returns the part in a folder, whose path leads from the table's.
func (t *table) partIn(dir string) Part {
	return Part{strings.TrimRight(t.definition.Path, "/") + "/" + strings.TrimSuffix(dir, "/"), PartitionTexts(dir)}
}

// Lacking returns the name of a file that does not store a column, or "" if all do.
func (t Listed) Lacking(ctx context.Context, column string) (string, error) {
	found, err := t.list(ctx)
	for i := 0; i < len(found) && err == nil; i++ {
		var stored []types.Field
		if stored, err = t.format.Schema(ctx, found[i:i+1]); err == nil && source.FindColumn(stored, column) < 0 {
			return found[i].Name, nil
		}
	}
	return "", err
}

// Version also changes when a folder comes to stand for other values.
func (t Listed) Version(ctx context.Context) (string, error) {
	version, err := t.table.Version(ctx)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", version, t.parts))), err
}

func (t *table) listParts(ctx context.Context) ([]File, error) {
	return t.location.settled(ctx, func() ([]File, error) {
		found := make([][]File, len(t.parts)+1)
		// A commit record lies in the table's folder, above the partitions whose files it hides.
		if record, _, err := t.location.tree.stat(ctx, join(t.location.path, folder.RecordName)); err == nil {
			found[len(t.parts)] = []File{record}
		}
		var group errgroup.Group
		group.SetLimit(filesAtOnce)
		for i := range t.parts {
			group.Go(func() (err error) {
				found[i], err = t.listPart(ctx, i)
				return err
			})
		}
		err := group.Wait()
		return slices.Concat(found...), err
	})
}

// listPart takes a missing folder for an empty one, as Spark does, unless the table's own folder is not on this machine.
func (t *table) listPart(ctx context.Context, index int) (found []File, err error) {
	l := At(t.parts[index].Path)
	file, isFolder, err := l.tree.stat(ctx, l.path)
	switch {
	case err == nil && !isFolder:
		found = []File{file}
	case err == nil, len(t.parts[index].Values) == 0 && hasWildcard(l.path):
		found, err = l.listOnce(ctx, isFolder)
	case errors.Is(err, fs.ErrNotExist) && l.Local() && t.location.Local():
		_, _, err = local.stat(ctx, t.location.path)
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	for i := range found {
		found[i].part = index
	}
	return found, err
}

func (t *table) layoutOfParts(found []File) (layout, error) {
	l := layout{files: found, columns: t.definition.PartitionBy}
	for _, f := range found {
		if strings.Contains(f.within, "/") && !t.recursive {
			return l, sqlerr.New("UNSUPPORTED_FEATURE", "cannot tell whether %s belongs to the table: it lies in a subfolder of %s",
				f.Name, t.parts[f.part].Path)
		}
		var texts []value.Cell
		for _, text := range t.parts[f.part].Values {
			texts = append(texts, partitionText(text))
		}
		l.texts = append(l.texts, texts)
	}
	return l, nil
}
