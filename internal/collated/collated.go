// Package collated rewrites all that compares collated strings into the same operation on their keys, whose bytes
// compare as the collation does. After it a collation is only a label on a type: the optimizer, the tables and the runtime
// compare bytes, so none of them can take one string for another that is merely equal to it.
//
// A plan must pass through here once only, since the optimizer may itself compare the bytes of such strings.
package collated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Plan rewrites an analysed plan. One that has no collation is returned as it is.
func Plan(plan ir.Plan, functions ir.Functions) (rewritten ir.Plan, err error) {
	if !inPlan(plan) {
		return plan, nil
	}
	r := rewriter{functions: functions}
	rewritten = r.plan(plan)
	return rewritten, r.err
}

// Evaluator returns evaluate for expressions that come from the analyzer, and have not been rewritten.
func Evaluator(evaluate ir.Evaluator, functions ir.Functions) ir.Evaluator {
	return func(e ir.Expr) (*ir.Literal, error) {
		if !inExpr(e) {
			return evaluate(e)
		}
		r := rewriter{functions: functions}
		e = tree.TransformUp(e, r.expr)
		if r.err != nil {
			return nil, r.err
		}
		return evaluate(e)
	}
}

// inPlan reports whether there is a collation. Each comes from a table or from an expression.
func inPlan(plan ir.Plan) bool {
	return tree.Exists(plan, func(node ir.Plan) bool {
		if len(node.Children()) == 0 && slices.ContainsFunc(node.Output(), isCollatedColumn) {
			return true
		}
		if project, ok := node.(*ir.Project); ok { // Exprs would copy each of hundreds of wide projections
			return slices.ContainsFunc(project.Items, func(item ir.Named) bool { return inExpr(item.Expr) })
		}
		return slices.ContainsFunc(node.Exprs(), inExpr)
	})
}

func inExpr(root ir.Expr) bool {
	return tree.Exists(root, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Subquery:
			return inPlan(e.Plan)
		case *ir.Call:
			return e.Func.Name == ir.Collate || isCollated(e)
		case *ir.Column, *ir.Literal, *ir.Param, *ir.Cast:
			return isCollated(e)
		default:
			return false // its type is made of those of its operands
		}
	})
}

func isCollated(e ir.Expr) bool { return e.Type().HasCollation() }

func isCollatedColumn(c *ir.Column) bool { return c.T.HasCollation() }

// rewriter keeps its first error, and goes on with a plan that is then of no use.
type rewriter struct {
	functions ir.Functions
	err       error
}

func (r *rewriter) fail(at ir.Span, err error) {
	if r.err == nil && err != nil {
		r.err = sqlerr.From(err, sqlerr.Internal).At(at)
	}
}

// refuse fails for a function that is not known to be right for a collated argument.
func (r *rewriter) refuse(at ir.Span, function *ir.Function, args []ir.Expr) {
	collated := args[slices.IndexFunc(args, isCollated)]
	err := sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s cannot take %s", strings.TrimPrefix(function.Name, "$"), collated.Type().SQL())
	r.fail(at, err.Suggest("to have it go by the bytes, add COLLATE UTF8_BINARY"))
}

func (r *rewriter) function(name string) *ir.Function { return r.functions.Overloads(name)[0] }

func (r *rewriter) call(t *types.Type, name string, args ...ir.Expr) ir.Expr {
	return &ir.Call{Span: args[0].Where(), Func: r.function(name), Args: args, T: t}
}

// key returns a value that compares as e does, and has no collation.
func (r *rewriter) key(e ir.Expr) ir.Expr { return r.keyAs(e, collations.KeyType(e.Type())) }

// keyAs is key for only those strings in e for which t has BINARY.
func (r *rewriter) keyAs(e ir.Expr, t *types.Type) ir.Expr {
	if e.Type().Equal(t) {
		return e
	}
	r.checkComparable(e.Where(), e.Type(), t)
	if e.Type().IsNested() {
		return r.call(t, ir.CollationKeys, e)
	}
	// A cast that only changes the label would hide from a scan that the key is a function of one column.
	text := e
	if cast, ok := e.(*ir.Cast); ok && cast.Input.Type().Kind == types.StringKind {
		text = cast.Input
	}
	return &ir.Call{Span: e.Where(), Func: r.function("$collation_key"), Args: []ir.Expr{ir.String(e.Type().Collation), text}, T: t}
}

// checkComparable refuses a key for a collation that is indeterminate, or that a file names and sqlc-go lacks.
func (r *rewriter) checkComparable(at ir.Span, from, to *types.Type) {
	switch {
	case from == nil:
	case from.IsCollated() && to.Kind == types.BinaryKind:
		spec, err := collations.Of(from.Collation)
		r.fail(at, cmp.Or(err, spec.CheckSupported()))
	default:
		r.checkComparable(at, from.Key, to.Key)
		r.checkComparable(at, from.Elem, to.Elem)
		for i, field := range from.Fields {
			r.checkComparable(at, field.Type, to.Fields[i].Type)
		}
	}
}

func (r *rewriter) keys(exprs []ir.Expr) []ir.Expr {
	keys, _ := tree.Map(exprs, r.key)
	return keys
}

// let lets body use e many times, though it is evaluated once.
func let(e ir.Expr, body func(v ir.Expr) ir.Expr) ir.Expr {
	switch e.(type) {
	case *ir.Column, *ir.Literal, *ir.Param:
		return body(e)
	}
	v := ir.NewColumn("v", e.Type())
	return &ir.Let{Span: e.Where(), Var: v, Value: e, Body: body(v)}
}
