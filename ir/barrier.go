package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Barrier gives the rows of Input, which is a view or a function that may hide other rows from its reader.
// Nothing above it runs on those, since a rule that does not know the node moves nothing past it.
type Barrier struct {
	Input Plan
	// Name says what is read, as "view sales.open_orders".
	Name string
	// Texts are where Input was defined. An error in one of them may quote what is hidden.
	Texts []*sqlerr.Source
	// Open lets [Leakproof] conditions pass. The optimizer sets it once it knows that they cannot steer Input into an error.
	Open bool
	// Sealed keeps the barrier shut and in place: Input may fail, and must do so whatever its reader asks for.
	Sealed bool
}

func (n *Barrier) Output() []*Column      { return n.Input.Output() }
func (n *Barrier) Children() []Plan       { return []Plan{n.Input} }
func (n *Barrier) Exprs() []Expr          { return nil }
func (n *Barrier) WithExprs([]Expr) Plan  { return n }
func (n *Barrier) Format(*Printer) string { return "Barrier " + n.Name }

func (n *Barrier) WithChildren(c []Plan) Plan {
	return &Barrier{c[0], n.Name, n.Texts, n.Open, n.Sealed}
}

// Barriers returns those of plan and of its subqueries, each before those within it.
func Barriers(plan Plan) []*Barrier {
	barriers := tree.Collect[*Barrier](plan)
	for _, e := range AllExprs(plan) {
		if subquery, ok := e.(*Subquery); ok {
			barriers = append(barriers, tree.Collect[*Barrier](subquery.Plan)...)
		}
	}
	return barriers
}

// searches are the functions of strings that build nothing, and whose time hardly depends on the value.
var searches = []string{"startswith", "endswith", "contains", InSet}

// Leakproof reports whether evaluating e tells nothing about a row but the result. That takes more than not failing:
// a value that is built can exceed the memory limit, a pattern can be made slow, and a Go function sees its arguments.
func Leakproof(e Expr) bool {
	return !MayFail(e) && !tree.Exists(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Column, *Literal, *Param, *Compare, *In, *IsNull, *Not, *And, *Or, *Coalesce, *Case, *GetField, *Arith, *Let:
			return false
		case *Cast:
			return e.T.Layout() == types.StringLayout && !e.T.SameShape(e.Input.Type())
		case *Call:
			isUsers := e.Func.Exact != nil || e.Func.Go.Closure != nil
			return isUsers || e.Func.Has(Volatile) || e.Func.Go.MayBeSlow() && !slices.Contains(searches, e.Func.Name)
		default:
			return true
		}
	})
}

// Concealed is the cause of an error that has lost its text to a [Barrier]. It is for the log of the view's owner.
type Concealed struct{ error }

// Error quotes nothing either, since programs print the whole chain of an error.
func (Concealed) Error() string { return "the details are concealed" }

// Whole returns the error as it was.
func (c Concealed) Whole() error { return c.error }

// Conceal returns an error of the same class as err that quotes nothing. The name is that of a [Barrier].
func Conceal(err error, name string) *sqlerr.Error {
	class := sqlerr.From(err, sqlerr.Internal).Class
	concealed := sqlerr.New(class, "%s failed, and the details could show data that it hides", name)
	concealed.Cause = Concealed{err}
	return concealed.Suggest("the log of the service has them")
}
