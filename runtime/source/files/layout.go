package files

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Layout knows which files make up a table, and makes a write part of it. Hive's folders are one, and the partitions
// that a catalog lists are another. It is safe for concurrent use.
type Layout interface {
	// List returns the table as it is now. A statement holds on to one listing of each table, as its snapshot.
	List(ctx context.Context, request ListRequest) (Listing, error)
	// Begin starts a write, whose rows the writer turns into files.
	Begin(ctx context.Context, writer *Writer) (source.Transaction, error)
}

// ListRequest says what a listing is for.
type ListRequest struct {
	// ForPlanning says that no row will be read by it, so it may mix versions if that is cheaper.
	ForPlanning bool
	// Wanted, if set, lets it leave out the files of other partitions.
	Wanted Wanted

	kept *listings // or nil
}

// Wanted is false if no row is needed that has these values, as a [Listing] spells them, in these partition columns.
// They may be only the first of the table's. It is safe for concurrent use.
type Wanted func(columns []string, values []value.Cell) bool

// Listing is the files of one version of a table.
type Listing struct {
	Files       []File
	PartitionBy []string
	// Values has for each file the text of its value in each partition column, or NULL.
	Values [][]value.Cell
	// Schema is the table's columns, if the layout records them. Otherwise they are declared, or are those of the files.
	Schema []types.Field

	witnessed *witnessed // the pass that it comes from, if that is kept
}

// TableFormat is a way to keep a table as files of one format, and a log that says which of them count.
type TableFormat struct {
	// Name is that of its [source.Provider].
	Name  string
	Files Kind
	// Options are the names of those that Open reads. The others are for the files.
	Options []string
	// Open returns the layout of the table at a location. It touches no data.
	Open func(Location, source.Definition) (Layout, error)
}

// Provider returns the provider of the format's tables.
func (f TableFormat) Provider() source.Provider {
	kind := f.Files
	kind.Name = f.Name
	kind.tableFormat = &f
	open := func(d source.Definition) source.Table { return kind.open(At(d.Path), d) }
	return source.Provider{Name: f.Name, Extensions: []string{}, Open: open}
}
