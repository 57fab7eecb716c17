// Package parquet reads Parquet files as tables. Pages are decoded straight into vectors,
// and only for the columns and rows that a query turns out to need.
package parquet

import (
	"cmp"
	"context"
	"io/fs"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Table returns the table in a Parquet file, a folder of them, or the files that a glob matches.
func Table(path string) source.Table { return &table{location: files.At(path)} }

// TableFS is [Table] for a path in fsys.
func TableFS(fsys fs.FS, path string) source.Table { return &table{location: files.In(fsys, path)} }

type table struct {
	location files.Location

	mutex sync.Mutex
	known map[string]*file // by name: the footers of the last listing
}

func (t *table) Address() (source.Address, bool) {
	return source.Address{Format: "parquet", Path: t.location.String()}, t.location.Shared()
}

// footersAtOnce hides the latency of slow stores.
const footersAtOnce = 8

// files returns the table's files as they are now. It reads the footers of those that are new or have changed.
func (t *table) files(ctx context.Context) ([]*file, error) {
	listed, err := t.location.List(ctx)
	if err != nil {
		return nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	found, errs := make([]*file, len(listed)), make([]error, len(listed))
	var group sync.WaitGroup
	slots := make(chan struct{}, footersAtOnce)
	for i, entry := range listed {
		if found[i] = t.known[entry.Name]; found[i] != nil && found[i].Same(entry) {
			continue
		}
		if errs[i] = ctx.Err(); errs[i] != nil {
			break
		}
		slots <- struct{}{}
		group.Go(func() {
			found[i], errs[i] = readFooter(entry)
			<-slots
		})
	}
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	t.known = make(map[string]*file, len(found))
	for _, f := range found {
		t.known[f.Name] = f
	}
	return found, nil
}

// Schema returns the columns of all the files, each of a type that holds its values in any of them.
// As in Spark, everything in it is nullable.
func (t *table) Schema(ctx context.Context) ([]types.Field, error) {
	found, err := t.files(ctx)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s holds no Parquet files to take columns from", t.location)
	}
	return mergeSchemas(found)
}
