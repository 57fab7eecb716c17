package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// UnboundLambda is a lambda argument. Its body is resolved once the macro knows the types of its parameters.
type UnboundLambda struct {
	ir.Span
	Arity   int
	Resolve func(params []*types.Type) (*ir.Lambda, error)
}

// Generator is a call that yields a row for each element of Array. The analyzer turns it into an [ir.Generate].
type Generator struct {
	ir.Span
	Array ir.Expr
	// Outer yields one row of NULLs for an array that is empty or NULL.
	Outer bool
	// Columns computes the yielded columns, which have their default names.
	Columns func(position, element *ir.Column) []ir.Named
}

// Type is nil: neither a lambda nor a generator is a value.
func (*UnboundLambda) Type() *types.Type                { return nil }
func (*UnboundLambda) Children() []ir.Expr              { return nil }
func (e *UnboundLambda) WithChildren([]ir.Expr) ir.Expr { return e }
func (*UnboundLambda) Format(*ir.Printer) string        { return "lambda" }

func (*Generator) Type() *types.Type     { return nil }
func (e *Generator) Children() []ir.Expr { return []ir.Expr{e.Array} }

func (e *Generator) WithChildren(c []ir.Expr) ir.Expr {
	return &Generator{e.Span, c[0], e.Outer, e.Columns}
}

func (e *Generator) Format(p *ir.Printer) string {
	return "generate" + ir.If(e.Outer, "_outer") + "(" + e.Array.Format(p) + ")"
}
