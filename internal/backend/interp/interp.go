// Package interp runs kernels without compiling them: a statement at a time, over all of a batch's selected rows.
// A branch divides the selection, and a loop narrows it until no row is left.
package interp

import (
	"errors"
	"fmt"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// NewQuery returns the query with interpreted kernels.
func NewQuery(q *pipeline.Query) *exec.Query {
	aggregates := make([]func() kernel.Accumulators, len(q.Aggregates))
	for i, aggregate := range q.Aggregates {
		aggregates[i] = registry.Find(aggregate.Func.Go, aggregate.TypeArgs).Accumulators
	}
	query := exec.NewQuery(q.Program, Kernels(q), aggregates)
	for _, closure := range q.Closures {
		query.Closures = append(query.Closures, registry.Find(closure.Go, ir.TypeArgs{}).Address())
	}
	return query
}

// Kernels returns the interpreted form of each of the query's kernels.
func Kernels(q *pipeline.Query) []kernel.Func {
	kernels, uniforms := make([]kernel.Func, len(q.Kernels)), map[uniform]int{}
	for i, k := range q.Kernels {
		variants := make([]func(*frame) error, len(k.Variants))
		for n, v := range k.Variants {
			c := &compiler{query: q, uniforms: uniforms, locals: map[*pipeline.Var]access{}}
			variants[n] = c.variant(v)
		}
		kernels[i] = func(b *kernel.Batch) error {
			if err := variants[Choose(k, b)](frameOf(b)); !errors.Is(err, errStopped) {
				return err
			}
			return nil
		}
	}
	return kernels
}

var errStopped = errors.New("the query has stopped")

// step runs a statement for some rows.
type step func(f *frame, rows []vector.Row) error

// compiler turns one kernel's statements into closures.
type compiler struct {
	query    *pipeline.Query
	uniforms map[uniform]int
	locals   map[*pipeline.Var]access
	inUse    [layouts]int // how many local vectors of each layout
	depth    int          // how many selections
}

func (c *compiler) block(stmts []pipeline.Stmt) step {
	defer func(outer [layouts]int) { c.inUse = outer }(c.inUse)
	return c.sequence(stmts)
}

func (c *compiler) sequence(stmts []pipeline.Stmt) step {
	steps, filters := make([]step, len(stmts)), make([]bool, len(stmts))
	for i, stmt := range stmts {
		steps[i] = c.stmt(stmt)
		_, filters[i] = stmt.(*pipeline.Filter)
	}
	return func(f *frame, rows []vector.Row) error {
		for i := 0; i < len(steps) && len(rows) > 0; i++ {
			if err := steps[i](f, rows); err != nil {
				return err
			}
			if filters[i] {
				rows = f.Rows
			}
		}
		return nil
	}
}

func (c *compiler) stmt(stmt pipeline.Stmt) step {
	switch s := stmt.(type) {
	case *pipeline.Call:
		return c.call(s)
	case *pipeline.Accumulate:
		return c.accumulate(s)
	case *pipeline.AddTo:
		return c.addTo(s)
	case *pipeline.Declare:
		v := c.operand(s.Var)
		return func(f *frame, _ []vector.Row) error {
			v(f).Reset()
			return nil
		}
	case *pipeline.Set:
		to, from := c.operand(s.Var), c.operand(s.From)
		return func(f *frame, rows []vector.Row) error {
			to(f).Assign(rows, from(f))
			return nil
		}
	case *pipeline.Filter:
		cond := c.operand(s.Cond)
		return func(f *frame, rows []vector.Row) error {
			f.Rows = where(&f.Kept, rows, cond(f), true)
			return nil
		}
	case *pipeline.If:
		return c.branch(s)
	case *pipeline.While:
		if drawsFromSeed(s) {
			return rowByRow(c.loop(s))
		}
		return c.loop(s)
	default:
		panic(fmt.Sprintf("unknown statement %T", stmt))
	}
}

func drawsFromSeed(loop *pipeline.While) bool {
	for stmt := range pipeline.All([]pipeline.Stmt{loop}) {
		if call, ok := stmt.(*pipeline.Call); ok && call.Func.Has(ir.Seeded) {
			return true
		}
	}
	return false
}

// rowByRow ends a loop for one row before it starts it for the next, as compiled code does.
func rowByRow(loop step) step {
	return func(f *frame, rows []vector.Row) error {
		for i := range rows {
			if err := loop(f, rows[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	}
}

func where(kept *selection, rows []vector.Row, cond *vector.Vector, want bool) []vector.Row {
	values, n := vector.Values[bool](cond), 0
	for _, i := range rows {
		kept[n&vector.Mask] = i
		n += vector.Count(values[i&vector.Mask] == want)
	}
	return kept[:n]
}

func (c *compiler) branch(s *pipeline.If) step {
	cond, depth := c.operand(s.Cond), c.depth
	c.depth++
	then, otherwise := c.block(s.Then), c.block(s.Else)
	c.depth--
	return func(f *frame, rows []vector.Row) error {
		taken := where(f.selection(depth), rows, cond(f), true)
		if err := then(f, taken); err != nil || len(s.Else) == 0 || len(taken) == len(rows) {
			return err
		}
		return otherwise(f, where(f.selection(depth), rows, cond(f), false))
	}
}

func (c *compiler) loop(s *pipeline.While) step {
	depth := c.depth
	c.depth++
	test := c.sequence(s.Test)
	cond, body := c.operand(s.Cond), c.block(s.Body)
	c.depth--
	return func(f *frame, rows []vector.Row) error {
		for len(rows) > 0 {
			if f.Stopped() {
				return errStopped
			}
			if err := test(f, rows); err != nil {
				return err
			}
			rows = where(f.selection(depth), rows, cond(f), true)
			if err := body(f, rows); err != nil {
				return err
			}
		}
		return nil
	}
}
