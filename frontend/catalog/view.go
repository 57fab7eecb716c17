package catalog

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// View is a query that is analysed again at each use.
type View struct {
	// Query is as the parser gave it, or an analyzer.Resolved. Text is its SQL, if it has any.
	Query ir.Plan
	Text  string
	// Columns are those that the view was made with, whatever its tables have become. If nil, they follow the query.
	Columns []ViewColumn
	Mode    SchemaMode
	// Database was the current one when the view was made. The query's names of one part are found there.
	Database string
	// Scope is where the query's names and paths are resolved, whoever uses the view. One that was fetched has
	// none if the rights of its author are not known, and then gets those of its reader.
	Scope *Catalog
	// Zone is the time zone in which the view was made, or "" if that is not known.
	Zone string
	// Dialect is the one in which the view was made, and Settings is that as it is stored.
	Dialect  ir.Dialect
	Settings map[string]string
	// Fault, if set, is why a view that was fetched cannot be used.
	Fault error
	Notes
}

// ViewColumn is a column of a view.
type ViewColumn struct {
	Name, Comment string
	Type          *types.Type // without lengths
	// Output is the name of the query's column that gives its values.
	Output string
}

// SchemaMode says what a view does when the columns of its query are no longer those that it was made with.
type SchemaMode uint8

// The modes of WITH SCHEMA.
const (
	Binding       SchemaMode = iota // converts a column to the view's type if that holds every value, and otherwise fails
	Compensation                    // converts it as CAST does
	TypeEvolution                   // takes the new type
	Evolution                       // takes whatever columns there are
)

var schemaModeNames = [...]string{Binding: "BINDING", Compensation: "COMPENSATION", TypeEvolution: "TYPE EVOLUTION", Evolution: "EVOLUTION"}

func (m SchemaMode) String() string { return schemaModeNames[m] }

// SchemaModeNamed is the inverse of [SchemaMode.String]. Any other name stands for Spark's default.
func SchemaModeNamed(name string) SchemaMode {
	if i := slices.Index(schemaModeNames[:], name); i >= 0 {
		return SchemaMode(i)
	}
	return Compensation
}
