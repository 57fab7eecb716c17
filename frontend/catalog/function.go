package catalog

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Function is a function whose body is SQL, as the parser gave it. The analyzer inlines each call.
type Function struct {
	Name   string
	Params []Parameter
	// Body is a scalar function's value. A body that is a query is a scalar *ir.Subquery.
	Body ir.Expr
	// Returns is a scalar function's type, or nil for that of Body.
	Returns *types.Type
	// Query is a table function's rows.
	Query ir.Plan
	// Columns is a table function's schema, or nil for that of Query.
	Columns []types.Field
	// ReadsData is set by READS SQL DATA.
	ReadsData bool
	// Database was the current one when the function was made.
	Database string
	// Scope is where the body's names and paths are resolved, whoever calls the function.
	Scope *Catalog
	// Zone is the time zone in which the function was made.
	Zone string
	// Dialect is the one in which the function was made, and Settings is that as it is stored.
	Dialect  ir.Dialect
	Settings map[string]string
	// Text is the statement that made it, and Parts is what a store keeps of that.
	Text  string
	Parts syntax.FunctionParts
	Notes
	// Origin is nil unless the function was fetched from a [Remote]. Fault, if set, is then why it cannot be called.
	Origin *Origin
	Fault  error
}

// Parameter is a parameter of a Function.
type Parameter struct {
	Name    string
	Type    *types.Type
	Default ir.Expr // nil if the argument is required
}

// FunctionOf returns the function that a statement defines, given its text. The caller adds the zone and the dialect.
func FunctionOf(node *syntax.CreateFunction, text string) Function {
	function := Function{Body: node.Body, Returns: node.Returns, Query: node.Query, ReadsData: node.ReadsData, Text: text, Parts: node.Parts}
	function.Comment = node.Comment
	for _, column := range node.Columns {
		function.Columns = append(function.Columns, column.Field)
	}
	for _, param := range node.Params {
		function.Params = append(function.Params, Parameter{Name: param.Name, Type: param.Type, Default: param.Default})
	}
	return function
}

// CreateFunction adds a function, and sets its Name and Database.
func (c *Catalog) CreateFunction(name Name, function Function, lifetime Lifetime, ifExists IfExists) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	db, _, err := c.home(name, lifetime)
	if err != nil {
		return err
	}
	function.Name, function.Database = fold(name[len(name)-1]), cmp.Or(function.Database, c.current)
	function.Scope = c.scopeOf(lifetime)
	if db.functions[function.Name] == nil || ifExists == Replace {
		db.functions[function.Name] = &function
	} else if ifExists == Fail {
		return FunctionTaken(name)
	}
	return nil
}

// FunctionTaken returns the error for a function whose name another has.
func FunctionTaken(name Name) *sqlerr.Error {
	return sqlerr.New("ROUTINE_ALREADY_EXISTS", "there is already a function named %s", name)
}

// Function returns the function of that name, or nil, searching as [Catalog.Relation] does.
// It also reports whether the function is temporary, and so hides a built-in one.
func (c *Catalog) Function(name Name, within string) (function *Function, temporary bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	db, function := c.findFunction(name, within)
	return function, function != nil && db.name == ""
}

func (c *Catalog) findFunction(name Name, within string) (level, *Function) {
	path, last := c.searchPath(name, within)
	for _, db := range path {
		if function := db.functions[last]; function != nil && db.only.showsFunction(db.name, last) {
			return db, function
		}
	}
	return level{}, nil
}

// Functions returns the full names of those in a database, or in the current one for "", and the names of the temporary ones.
func (c *Catalog) Functions(dbName string) (names []Name) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	path, _ := c.searchPath(Name{""}, fold(dbName))
	for _, db := range path {
		for name := range db.functions {
			switch {
			case !db.only.showsFunction(db.name, name):
			case db.name == "":
				names = append(names, Name{name})
			default:
				names = append(names, Name{CatalogName, db.name, name})
			}
		}
	}
	return names
}

// DropFunction removes a function.
func (c *Catalog) DropFunction(name Name, ifExists bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if db, function := c.findFunction(name, ""); function != nil {
		delete(db.functions, function.Name)
	} else if !ifExists {
		return sqlerr.New("ROUTINE_NOT_FOUND", "no function named %s", name)
	}
	return nil
}

// DropTemporaryFunction removes a function of this session's own, and reports whether there was one.
func (c *Catalog) DropTemporaryFunction(name Name) bool {
	return dropOwn(c, c.temporary.functions, name)
}
