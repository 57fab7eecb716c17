// Package prepared runs the queries of packages that sqlc-go has generated. Their users need its options and
// [ErrNoRows]; the rest is for the generated code.
package prepared

import (
	"database/sql"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// ErrNoRows is the error of a :one query that finds no row. It is that of database/sql.
var ErrNoRows = sql.ErrNoRows

// Runner holds what the queries of one package share. Its zero value has the default options.
type Runner struct {
	settings
	budget   *memory.Budget
	adapters Adapters
}

// NewRunner returns a runner for a package that has these adapters.
func NewRunner(adapters Adapters, options []Option) Runner {
	given := settings{}.with(options)
	return Runner{settings: given, budget: memory.NewBudget(given.memoryLimit), adapters: adapters}
}

// Call is a query with its tables and parameters.
type Call struct {
	*Runner
	name   string
	query  *exec.Query
	inputs exec.Inputs
	cx     fn.Context // holds the parameters' bytes
	err    error

	// The inputs of most queries fit here.
	tables [4]source.Table
	params [4]value.Cell
}

// Call starts a call of the method of that name, on the tables that its query's program names.
func (r *Runner) Call(name string, query *exec.Query, tables ...source.Table) *Call {
	c := &Call{Runner: r, name: name, query: query}
	c.inputs = exec.Inputs{Tables: append(c.tables[:0], tables...), Params: c.params[:0]}
	return c
}

// Bind gives the next parameter a copy of v.
func Bind[T any](c *Call, codec gotype.Typed[T], v T) {
	cell, err := codec.Encode(&c.cx, &v)
	if err != nil && c.err == nil {
		c.err = errOfParam(c.query.Program.Params[len(c.inputs.Params)], err)
	}
	c.inputs.Params = append(c.inputs.Params, cell)
}

func errOfParam(param program.Param, err error) error {
	explained := sqlerr.From(gotype.Explain(err, "parameter %s", param.Name), gotype.Mismatch)
	if explained.Class != gotype.Mismatch { // a method of the value has failed
		return explained
	}
	return param.Unfit(explained)
}
