// Package parquet reads Parquet files as tables. Pages are decoded straight into vectors,
// and only for the columns and rows that a query turns out to need.
package parquet

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var kind = files.Kind{Name: "parquet", Extensions: []string{"parquet", "parq", "pq"}, New: newTable}

// Provider opens Parquet tables.
var Provider = kind.Provider()

// Table returns the table in a Parquet file, a folder of them, or the files that a glob matches.
func Table(path string, options ...source.Option) source.Table { return kind.Table(path, options...) }

// TableFS is [Table] for a path in fsys.
func TableFS(fsys fs.FS, path string, options ...source.Option) source.Table {
	return kind.TableFS(fsys, path, options...)
}

// table is the format of one table's files.
type table struct {
	mutex sync.Mutex
	known map[string]*file // by name: the footers of the last listing
}

func newTable(d source.Definition) (files.Format, error) { return &table{}, d.Options.Allow() }

func (t *table) Extension() string { return ".parquet" }

func (t *table) NewEncoder(io.Writer, []types.Field, *time.Location) (files.Encoder, error) {
	return nil, sqlerr.New("UNSUPPORTED_FEATURE", "Parquet cannot be written")
}

// footersAtOnce hides the latency of slow stores.
const footersAtOnce = 8

// footers returns the footers of the listed files. It reads those that are new or have changed.
func (t *table) footers(ctx context.Context, listed []files.File) ([]*file, error) {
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
func (t *table) Schema(ctx context.Context, listed []files.File) ([]types.Field, error) {
	found, err := t.footers(ctx, listed)
	if err != nil {
		return nil, err
	}
	return mergeSchemas(found)
}
