package builtin

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// nullInLegacy are the functions that give NULL in non-ANSI mode wherever they fail in ANSI mode.
var nullInLegacy = []string{"$elt_index", "$pmod", "div", "make_interval", "next_day"}

// isLegacy reports whether the operations that the call stands for are those of non-ANSI mode.
func (c *call) isLegacy() bool { return c.binder.Dialect.NonANSI && !c.catching }

// inMode returns the form that a function has in the call's mode, and the mode in which to call that.
// In non-ANSI mode it is the function with the same signature that is named $legacy_ and its name, if there is one.
func (c *call) inMode(f *ir.Function) (*ir.Function, ir.EvalMode) {
	if !c.isLegacy() || f.Exact != nil {
		return f, ir.ANSIMode
	}
	if slices.Contains(nullInLegacy, f.Name) {
		return f, ir.TryMode
	}
	for _, twin := range c.binder.Functions.Overloads("$legacy_" + strings.TrimPrefix(f.Name, "$")) {
		if twin.Signature == f.Signature {
			return twin, ir.ANSIMode
		}
	}
	return f, ir.ANSIMode
}

// newArith returns arithmetic in the call's mode. What cannot fail is the same in each, so it has only one form.
func (c *call) newArith(op ir.ArithOp, a, b ir.Expr, t *types.Type) ir.Expr {
	e := &ir.Arith{Span: c.Span, Op: op, Left: a, Right: b, T: t}
	if c.isLegacy() && !e.CannotFail() {
		e.Mode = ir.LegacyMode
	}
	return e
}

// catchingErrors returns the call with the operations of ANSI mode, whose errors a try_ function turns into NULL.
// Types still mix as the dialect has them.
func (c *call) catchingErrors() *call {
	catching := *c
	catching.catching = true
	return &catching
}
