// Package prepared runs the queries of packages that sqlc-go has generated. Their users need its options and
// [ErrNoRows]; the rest is for the generated code.
package prepared

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// ErrNoRows is the error of a :one query that finds no row. It is that of database/sql.
var ErrNoRows = sql.ErrNoRows

// Option changes how queries run.
type Option func(*exec.Options)

// WithThreads limits each query to n goroutines. By default it has one for each core.
func WithThreads(n int) Option { return func(o *exec.Options) { o.Threads = n } }

// WithMemoryLimit sets how many bytes the queries of one Queries may hold together, their results apart. What exceeds it
// goes to disk. By default they share [memory.Default].
func WithMemoryLimit(bytes int64) Option {
	return func(o *exec.Options) { o.Memory = memory.NewBudget(bytes) }
}

// WithTimeZone sets the session time zone, which is the machine's by default.
func WithTimeZone(zone *time.Location) Option { return func(o *exec.Options) { o.Zone = zone } }

// Runner holds what the queries of one package share. Its zero value has the default options.
type Runner struct {
	options  exec.Options
	adapters Adapters
}

// NewRunner returns a runner for a package that has these adapters.
func NewRunner(adapters Adapters, options []Option) Runner {
	r := Runner{adapters: adapters}
	for _, option := range options {
		option(&r.options)
	}
	return r
}

var localZone = sync.OnceValue(datetime.LocalZone)

// Call is a query with its tables and parameters.
type Call struct {
	Runner
	query  *exec.Query
	inputs exec.Inputs
	cx     fn.Context // holds the parameters' bytes
	err    error

	// The inputs of most queries fit here.
	tables [4]source.Table
	params [4]value.Cell
}

// Call starts a call of a query on the tables that its program names.
func (r Runner) Call(query *exec.Query, tables ...source.Table) *Call {
	if r.options.Zone == nil {
		r.options.Zone = localZone()
	}
	c := &Call{Runner: r, query: query}
	c.inputs = exec.Inputs{Tables: append(c.tables[:0], tables...), Params: c.params[:0]}
	return c
}

// Bind gives the next parameter a copy of v.
func Bind[T any](c *Call, codec gotype.Typed[T], v T) {
	cell, err := codec.Encode(&c.cx, &v)
	if err != nil && c.err == nil {
		c.err = gotype.Explain(err, "parameter %s", c.query.Program.Params[len(c.inputs.Params)].Name)
	}
	c.inputs.Params = append(c.inputs.Params, cell)
}

// run passes each batch of the result to sink. from is readied for reading it.
func (c *Call) run(ctx context.Context, from *Row, sink exec.Sink) error {
	if c.err != nil {
		return c.err
	}
	from.output, from.Zone = c.query.Program.Output, c.options.Zone
	return c.adapters.Blame(c.query.Run(ctx, c.inputs, c.options, sink))
}
