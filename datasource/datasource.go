// Package datasource makes a data source of a Go type that gives rows one at a time.
//
// A [Relation] offers one of four levels of scan, each of which is told more about the query than the one before.
// Filters only let it do less work: the query tests them again. A source that wants several threads, or to fill
// column batches itself, implements source.Table instead.
package datasource

import (
	"context"
	"iter"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Relation is a table. It must also be a [FullScan], a [PrunedScan], a [FilteredScan] or an [ExprScan]; the last of
// those that it is will be used. Several queries may use it at once.
type Relation interface {
	Schema(ctx context.Context) ([]types.Field, error)
}

// Sized is a relation that can estimate its number of rows, which steers the order of joins.
type Sized interface {
	Size(ctx context.Context) (rows int64, err error)
}

// Rows yields each row, or an error that ends the query. The slice may be reused. Each value is nil for NULL, or has a
// Go type that package runtime/gotype lets hold the column's type.
type Rows = iter.Seq2[[]any, error]

// FullScan gives every column of every row.
type FullScan interface {
	Scan(ctx context.Context) Rows
}

// PrunedScan gives the named columns, of which there may be none, in that order.
type PrunedScan interface {
	ScanColumns(ctx context.Context, columns []string) Rows
}

// FilteredScan is a PrunedScan that may leave out the rows that fail a filter.
type FilteredScan interface {
	ScanFiltered(ctx context.Context, columns []string, filters []Filter) Rows
}

// ExprScan is a PrunedScan that may leave out the rows for which an expression is not true.
// Each *ir.Column in the expressions has its name in the schema. A prepared query has an *ir.Param in place of a literal.
type ExprScan interface {
	ScanExprs(ctx context.Context, columns []string, filters []ir.Expr) Rows
}

// Filter tests a column against values, which have the Go types that a sqlcgo.Row has.
type Filter struct {
	Column string
	Op     source.Op
	Values []any
}

// Provider returns the data source of that name, for sqlcgo.WithProvider. A table's path, if any, is its option "path".
func Provider(name string, open func(source.Options) (Relation, error)) source.Provider {
	return source.Provider{Name: name, Open: func(d source.Definition) source.Table {
		options := d.Options
		if d.Path != "" {
			options = append(options.Without("path"), source.With("path", d.Path))
		}
		relation, err := open(options)
		if err != nil {
			return source.Failed(err)
		}
		return &table{relation: relation, declared: d.Schema}
	}}
}

// Table returns the table that reads a relation.
func Table(r Relation) source.Table { return &table{relation: r} }
