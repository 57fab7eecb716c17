// Package builtin turns a call of a function or an operator, whose arguments are resolved, into a resolved expression.
//
// A name is bound by its macros if it has any, and otherwise by the overloads that the runtime declares.
// Each family of macros has its own files; macro.go says how to write one.
package builtin

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/spelling"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Binder binds calls. It is safe for concurrent use.
type Binder struct {
	Functions ir.Functions
	// Dialect decides how arguments are converted, and what a call does where it fails.
	Dialect ir.Dialect
	// Evaluate computes any expression that is [ir.IsConstant].
	Evaluate ir.Evaluator
}

// Call is a call as the query wrote it. count(*) has no arguments.
type Call struct {
	ir.Span
	Name string
	Args []ir.Expr
	// ArgNames is empty, or has the name of each argument: "" for one given by position.
	ArgNames []string

	Distinct                  bool
	Filter                    ir.Expr
	IgnoreNulls, RespectNulls bool
	WithinGroup               []ir.SortKey
}

// Bind returns what the call means: a [*Generator], an [*ir.WindowCall], or a scalar expression, which for an aggregate
// has [*ir.AggregateCall] nodes in it.
func (b *Binder) Bind(written Call) (ir.Expr, error) {
	written.Name = strings.ToLower(written.Name)
	if !b.Has(written.Name) {
		return nil, b.errUnknown(written)
	}
	return b.bind(written)
}

// Subscript returns base[key], which is also what base.key means.
func (b *Binder) Subscript(at ir.Span, base, key ir.Expr) (ir.Expr, error) {
	return b.bind(Call{Span: at, Name: "$subscript", Args: []ir.Expr{base, key}})
}

func (b *Binder) bind(written Call) (bound ir.Expr, err error) {
	defer func() {
		if r := recover(); r != nil {
			refused, ok := r.(refusal)
			if !ok {
				panic(r)
			}
			bound, err = nil, refused.err.At(written.Span)
		}
	}()
	c := &call{Call: written, binder: b}
	c.checkClauses()
	if c.Distinct {
		c.refuseVariants()
	}
	bound = c.expand()
	if literal, ok := bound.(*ir.Literal); ok && literal.T.IsIntegral() {
		// Beside a decimal, only a literal that the query wrote counts as having just its own digits.
		bound = &ir.Cast{Span: c.Span, Input: literal, T: literal.T}
	}
	return bound, nil
}

// Has reports whether a query may call the name.
func (b *Binder) Has(name string) bool {
	name = strings.ToLower(name)
	return !strings.HasPrefix(name, "$") && (len(macros[name]) > 0 || len(b.Functions.Overloads(name)) > 0)
}

// Names returns every name that a query may call, sorted.
func (b *Binder) Names() []string {
	names := slices.AppendSeq(slices.Clone(b.Functions.Names()), maps.Keys(macros))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !b.Has(name) })
}

// IsAggregate reports whether the name is that of an aggregate function.
func (b *Binder) IsAggregate(name string) bool { return b.traits(name)&aggregateTrait != 0 }

// IsGenerator reports whether the name is that of a function that yields rows.
func (b *Binder) IsGenerator(name string) bool { return b.traits(name)&generatorTrait != 0 }

// IsWindow reports whether the name is that of a function that needs an OVER clause.
func (b *Binder) IsWindow(name string) bool { return b.traits(name)&windowTrait != 0 }

func (b *Binder) traits(name string) (traits macroTrait) {
	name = strings.ToLower(name)
	for _, m := range macros[name] {
		traits |= m.traits
	}
	if overloads := b.Functions.Overloads(name); len(macros[name]) == 0 && len(overloads) > 0 {
		switch g := overloads[0].Go; {
		case g.Aggregate:
			return aggregateTrait
		case g.Closure != nil && g.Closure.Yields, overloads[0].Has(ir.YieldsRows):
			return generatorTrait
		}
	}
	return traits
}

func (b *Binder) errUnknown(c Call) error {
	if err := ErrUnsupported(c.Name, c.Span); err != nil {
		return err
	}
	err := sqlerr.New("UNRESOLVED_ROUTINE", "no function named `%s`", c.Name).At(c.Span)
	if near := spelling.Nearest(c.Name, b.Names()); near != "" {
		return err.Suggest("did you mean `%s`?", near)
	}
	return err
}

// checkClauses refuses the clauses that the function has no use for.
func (c *call) checkClauses() {
	traits := c.binder.traits(c.Name)
	for _, clause := range []struct {
		name  string
		given bool
		needs macroTrait
	}{
		{"DISTINCT", c.Distinct, aggregateTrait},
		{"FILTER", c.Filter != nil, aggregateTrait},
		{"IGNORE NULLS", c.IgnoreNulls, nullsTrait},
		{"WITHIN GROUP", len(c.WithinGroup) > 0, withinTrait},
	} {
		if clause.given && traits&clause.needs == 0 {
			c.fail("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "%s does not take %s", c.Name, clause.name)
		}
	}
}
