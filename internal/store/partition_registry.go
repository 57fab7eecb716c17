package store

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// registry is what a definition says of partitions, while it is edited.
type registry struct {
	*source.PartitionExceptions
	empty *[]string
	// root is the table's folder and a slash.
	root string
	// columns is how many partition the table.
	columns int
}

func registryOf(d *catalog.Definition, notes *catalog.TableNotes) registry {
	return registry{&d.Exceptions, &notes.EmptyPartitions, rootOf(d.Location), d.Partitions}
}

func rootOf(location string) string { return strings.TrimSuffix(files.Absolute(location), "/") + "/" }

// resolve is the inverse of [relative].
func resolve(root, name string) string {
	if files.IsURL(name) || filepath.IsAbs(name) {
		return name
	}
	return root + name
}

// relative returns the path of a file or a folder from root, or its whole path if it lies outside.
func relative(root, name string) string { return strings.TrimPrefix(name, root) }

func isGone(ctx context.Context, name string) bool {
	_, err := files.At(name).List(ctx)
	return errors.Is(err, fs.ErrNotExist)
}

// tidy gives equal registries one form.
func (r registry) tidy() {
	slices.Sort(*r.empty)
	*r.empty = slices.Compact(*r.empty)
	slices.Sort(r.Hidden)
	r.Hidden = slices.Compact(r.Hidden)
	if r.IsZero() {
		*r.PartitionExceptions = source.PartitionExceptions{}
	}
}

// forget returns the folders whose files would now show under their own names: none, unless the partition lay elsewhere.
func (r registry) forget(name string) (left []string) {
	if elsewhere, moved := r.Elsewhere[name]; moved {
		left = []string{r.root + name, elsewhere}
	}
	delete(r.Elsewhere, name)
	*r.empty = slices.DeleteFunc(*r.empty, func(empty string) bool { return empty == name })
	return left
}

// place records where a partition lies, which is "" for its usual folder, and returns that folder.
func (r registry) place(name, folder string) string {
	r.forget(name)
	if folder == "" || files.Absolute(folder) == r.root+name {
		*r.empty = append(*r.empty, name)
		return r.root + name
	}
	if r.Elsewhere == nil {
		r.Elsewhere = map[string]string{}
	}
	r.Elsewhere[name] = files.Absolute(folder)
	return r.Elsewhere[name]
}

// hide hides the files that some folders hold now, unless they are outside the table's or are another partition's.
func (r registry) hide(ctx context.Context, folders []string) error {
	inUse := slices.Collect(maps.Values(r.Elsewhere))
	for _, folder := range folders {
		if !strings.HasPrefix(folder, r.root) {
			continue
		}
		found, err := files.At(folder).List(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, file := range found {
			name := files.Absolute(file.Name)
			isAnothers := path.Dir(name) != path.Clean(folder) && r.isInPartition(relative(r.root, name))
			if !isAnothers && !slices.ContainsFunc(inUse, func(used string) bool { return isWithin(name, used) }) {
				r.Hidden = append(r.Hidden, relative(r.root, name))
			}
		}
	}
	return nil
}

func isWithin(file, folder string) bool { return strings.HasPrefix(file+"/", folder+"/") }

// reveal brings back what was hidden in a folder.
func (r registry) reveal(folder string) {
	r.Hidden = slices.DeleteFunc(r.Hidden, func(file string) bool { return isWithin(resolve(r.root, file), folder) })
}

// revealPartitions brings back the files that lie in partitions. Any other would make the table unreadable.
func (r registry) revealPartitions(ctx context.Context) {
	r.Hidden = slices.DeleteFunc(r.Hidden, func(file string) bool { return r.isInPartition(file) || isGone(ctx, resolve(r.root, file)) })
}

// isInPartition reports whether a file, given by its path from the table's folder, lies in a partition's usual folder.
func (r registry) isInPartition(file string) bool {
	steps := strings.Split(path.Dir(file), "/")
	return len(steps) == r.columns && !slices.ContainsFunc(steps, func(step string) bool { return !strings.Contains(step, "=") })
}

// relocate makes the registry that of a table at another location, whose partitions lie in these folders.
func (r registry) relocate(location string, folders map[string]string) {
	moved := registry{r.PartitionExceptions, r.empty, rootOf(location), r.columns}
	for i, file := range r.Hidden {
		r.Hidden[i] = relative(moved.root, resolve(r.root, file))
	}
	for name, folder := range folders {
		moved.place(name, folder)
	}
	moved.tidy()
}
