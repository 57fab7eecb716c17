package ir

import "github.com/sqlc-go/sqlc-go/runtime/types"

// SubqueryKind is how a subquery's rows become a value.
type SubqueryKind string

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = "scalar" // its only column in its only row, or NULL; a second row is an error
	ExistsSubquery SubqueryKind = "exists"
	InSubquery     SubqueryKind = "in" // Values IN its rows; they have the types of its columns
)

// Subquery is a plan used as an expression. The plan may refer to columns of enclosing queries at any depth.
// The optimizer turns every subquery into a join.
type Subquery struct {
	Span
	Kind   SubqueryKind
	Values []Expr
	Plan   Plan
	// Hint is for the join that the subquery becomes.
	Hint JoinHint
}

func (e *Subquery) Type() *types.Type {
	if e.Kind == ScalarSubquery {
		return e.Plan.Output()[0].T
	}
	return types.Boolean
}

func (e *Subquery) Children() []Expr           { return e.Values }
func (e *Subquery) WithChildren(c []Expr) Expr { return &Subquery{e.Span, e.Kind, c, e.Plan, e.Hint} }

// WithPlan returns e over another plan, or e itself if the plan is the same.
func (e *Subquery) WithPlan(plan Plan) Expr {
	if plan == e.Plan {
		return e
	}
	return &Subquery{e.Span, e.Kind, e.Values, plan, e.Hint}
}
