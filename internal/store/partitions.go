package store

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Partitions are those of one table, for one statement.
type Partitions interface {
	// List returns them in no order. The Path of one that lives in memory is "".
	List(ctx context.Context) ([]files.Part, error)
	// IsListed reports whether one of those would be there even if its folder held no file.
	IsListed(part files.Part) bool
	// Add adds some that do not exist. One with no Path lies in its usual folder.
	Add(ctx context.Context, parts []files.Part) error
	// Move gives one that exists another Path. No file moves.
	Move(ctx context.Context, part files.Part) error
	// Drop removes some of those that are listed. It may call removeRows, which deletes those of a table that owns them.
	Drop(ctx context.Context, parts []files.Part, removeRows func() error) error
	// Rename gives one of them the values of none. It may call moveRows, which writes its rows anew with those.
	Rename(ctx context.Context, part files.Part, to []string, moveRows func() error) error
	// Repair adds those that have files, or drops those that have no folder.
	Repair(ctx context.Context, add, drop bool) error
	// Written is told which partitions a write has left in existence with no rows, and which it has done away with.
	Written(ctx context.Context, emptied []files.Part, removed func(files.Part) bool) error
}

// folderPartitions are those that a table's folders, or its rows in memory, show. Its definition lists only the exceptions.
type folderPartitions struct {
	store    Store
	names    *catalog.Catalog
	relation *catalog.Relation
	zone     *time.Location
}

func (p folderPartitions) nameOf(values []string) string {
	table := p.relation.Table
	return files.PartitionName(catalog.PartitionNames(table.Columns, table.Partitions), values)
}

// usualFolder returns "" for a table in memory.
func (p folderPartitions) usualFolder(name string) string {
	if p.relation.Table.InMemory() {
		return ""
	}
	return files.Absolute(p.relation.Table.Location) + "/" + name
}

func (p folderPartitions) List(ctx context.Context) ([]files.Part, error) {
	table := p.relation.Table
	parts, err := p.withRows(ctx)
	if err != nil {
		return nil, err
	}
	byName := map[string]files.Part{}
	for _, name := range table.Notes().EmptyPartitions {
		byName[name] = files.Part{Path: p.usualFolder(name), Values: files.PartitionTexts(name)}
	}
	for _, part := range parts {
		byName[p.nameOf(part.Values)] = part
	}
	for name, path := range table.Exceptions.Elsewhere {
		byName[name] = files.Part{Path: path, Values: files.PartitionTexts(name)}
	}
	return slices.Collect(maps.Values(byName)), nil
}

func (p folderPartitions) IsListed(part files.Part) bool {
	table, name := p.relation.Table, p.nameOf(part.Values)
	return table.Exceptions.Elsewhere[name] != "" || slices.Contains(table.Notes().EmptyPartitions, name)
}

func (p folderPartitions) withRows(ctx context.Context) (parts []files.Part, _ error) {
	table := p.relation.Table
	if !table.InMemory() {
		return files.Partitions(ctx, table.Source())
	}
	for _, cells := range table.PartitionValues() {
		var part files.Part
		for i, column := range table.PartitionColumns() {
			part.Values = append(part.Values, files.PartitionText(cells[i], column.Type, p.zone))
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// registry is what a definition says of partitions.
type registry struct {
	*source.PartitionExceptions
	empty *[]string
}

func (p folderPartitions) edit(ctx context.Context, edit func(registry) error) error {
	return p.store.AlterTable(ctx, p.names, p.relation, Alteration{Edit: func(d *catalog.Definition, notes *catalog.TableNotes) error {
		if err := edit(registry{&d.Exceptions, &notes.EmptyPartitions}); err != nil {
			return err
		}
		slices.Sort(notes.EmptyPartitions)
		notes.EmptyPartitions = slices.Compact(notes.EmptyPartitions)
		if d.Exceptions.IsZero() {
			d.Exceptions = source.PartitionExceptions{}
		}
		return nil
	}})
}

func (r registry) forget(name string) {
	delete(r.Elsewhere, name)
	*r.empty = slices.DeleteFunc(*r.empty, func(empty string) bool { return empty == name })
}

// place records where a partition lies, and brings back what was hidden there.
func (p folderPartitions) place(r registry, part files.Part) {
	name := p.nameOf(part.Values)
	r.forget(name)
	path := p.usualFolder(name)
	if part.Path == "" || files.Absolute(part.Path) == path {
		*r.empty = append(*r.empty, name)
	} else {
		path = files.Absolute(part.Path)
		r.Elsewhere = withEntry(r.Elsewhere, name, path)
	}
	r.Hidden = slices.DeleteFunc(r.Hidden, func(file string) bool { return strings.HasPrefix(p.usualFolder(file), path+"/") })
}

func withEntry(entries map[string]string, key, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = value
	return entries
}

func (p folderPartitions) Add(ctx context.Context, parts []files.Part) error {
	return p.edit(ctx, func(r registry) error {
		for _, part := range parts {
			p.place(r, part)
		}
		return nil
	})
}

func (p folderPartitions) Move(ctx context.Context, part files.Part) error {
	return p.Add(ctx, []files.Part{part})
}

// Drop deletes files only from the usual folders of a managed table. It hides any other that would be found again.
func (p folderPartitions) Drop(ctx context.Context, parts []files.Part, removeRows func() error) error {
	hidden, err := p.filesToHide(ctx, parts)
	if err != nil {
		return err
	}
	err = p.edit(ctx, func(r registry) error {
		for _, part := range parts {
			r.forget(p.nameOf(part.Values))
		}
		r.Hidden = slices.Compact(slices.Sorted(slices.Values(append(r.Hidden, hidden...))))
		return nil
	})
	if err != nil || !p.relation.Table.OwnsRows() {
		return err
	}
	return removeRows()
}

// filesToHide returns the paths, from the table's folder, of those that are to stay there although their partitions go.
func (p folderPartitions) filesToHide(ctx context.Context, parts []files.Part) (hidden []string, _ error) {
	table, root := p.relation.Table, p.usualFolder("")
	var folders []string
	for _, part := range parts {
		name := p.nameOf(part.Values)
		if elsewhere, moved := table.Exceptions.Elsewhere[name]; moved {
			folders = append(folders, p.usualFolder(name), elsewhere)
		} else if !table.OwnsRows() {
			folders = append(folders, files.Absolute(part.Path))
		}
	}
	for _, folder := range folders {
		if !strings.HasPrefix(folder, root) {
			continue
		}
		found, err := files.At(folder).List(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, file := range found {
			hidden = append(hidden, strings.TrimPrefix(files.Absolute(file.Name), root))
		}
	}
	return hidden, nil
}

// Rename leaves the files where they are unless the table owns them, as Spark does.
func (p folderPartitions) Rename(ctx context.Context, part files.Part, to []string, moveRows func() error) error {
	table, name := p.relation.Table, p.nameOf(part.Values)
	renamed := files.Part{Path: part.Path, Values: to}
	var hidden []string
	var err error
	if _, moved := table.Exceptions.Elsewhere[name]; moved {
		hidden, err = p.filesToHide(ctx, []files.Part{part})
	} else if table.OwnsRows() {
		renamed.Path, err = "", moveRows()
	}
	if err != nil {
		return err
	}
	return p.edit(ctx, func(r registry) error {
		r.forget(name)
		r.Hidden = append(r.Hidden, hidden...)
		p.place(r, renamed)
		return nil
	})
}

func (p folderPartitions) Repair(ctx context.Context, add, drop bool) error {
	exceptions := p.relation.Table.Exceptions
	if exceptions.IsZero() { // the folders are looked at by every statement
		return nil
	}
	var gone []string
	for name, path := range exceptions.Elsewhere {
		if _, err := files.At(path).List(ctx); drop && errors.Is(err, fs.ErrNotExist) {
			gone = append(gone, name)
		}
	}
	return p.edit(ctx, func(r registry) error {
		for _, name := range gone {
			r.forget(name)
		}
		if add {
			r.Hidden = nil
		}
		return nil
	})
}

func (p folderPartitions) Written(ctx context.Context, emptied []files.Part, removed func(files.Part) bool) error {
	isRemoved := func(name string) bool { return removed(files.Part{Values: files.PartitionTexts(name)}) }
	if len(emptied) == 0 && !slices.ContainsFunc(p.relation.Table.Notes().EmptyPartitions, isRemoved) {
		return nil
	}
	err := p.edit(ctx, func(r registry) error {
		*r.empty = slices.DeleteFunc(*r.empty, isRemoved)
		for _, part := range emptied {
			*r.empty = append(*r.empty, p.nameOf(part.Values))
		}
		return nil
	})
	if err != nil {
		return sqlerr.Wrap(err, "INVALID_WAREHOUSE", "the rows have been written, but the list of empty partitions is as it was")
	}
	return nil
}
