package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// And is true if all its terms are. It evaluates them in order, and stops at the first that is false.
type And struct {
	Span
	Terms []Expr
}

// Or is true if any of its terms is. It evaluates them in order, and stops at the first that is true.
type Or struct {
	Span
	Terms []Expr
}

// Not negates a condition.
type Not struct {
	Span
	Input Expr
}

// IsNull tests for NULL.
type IsNull struct {
	Span
	Input Expr
}

// CompareOp is a comparison.
type CompareOp string

// The comparisons. Only Same treats NULL as a value.
const (
	Equal          CompareOp = "="
	NotEqual       CompareOp = "!="
	Less           CompareOp = "<"
	LessOrEqual    CompareOp = "<="
	Greater        CompareOp = ">"
	GreaterOrEqual CompareOp = ">="
	Same           CompareOp = "<=>"
)

// Flip returns the comparison that holds with the operands swapped.
func (op CompareOp) Flip() CompareOp {
	switch op {
	case Less:
		return Greater
	case LessOrEqual:
		return GreaterOrEqual
	case Greater:
		return Less
	case GreaterOrEqual:
		return LessOrEqual
	default:
		return op
	}
}

// Compare compares two values of one type.
type Compare struct {
	Span
	Op          CompareOp
	Left, Right Expr
}

// In tests a value against a list of its type, which is not empty.
type In struct {
	Span
	Input Expr
	List  []Expr
}

func (*And) Type() *types.Type     { return types.Boolean }
func (*Or) Type() *types.Type      { return types.Boolean }
func (*Not) Type() *types.Type     { return types.Boolean }
func (*IsNull) Type() *types.Type  { return types.Boolean }
func (*Compare) Type() *types.Type { return types.Boolean }
func (*In) Type() *types.Type      { return types.Boolean }

func (e *And) Children() []Expr     { return e.Terms }
func (e *Or) Children() []Expr      { return e.Terms }
func (e *Not) Children() []Expr     { return []Expr{e.Input} }
func (e *IsNull) Children() []Expr  { return []Expr{e.Input} }
func (e *Compare) Children() []Expr { return []Expr{e.Left, e.Right} }
func (e *In) Children() []Expr      { return append([]Expr{e.Input}, e.List...) }

func (e *And) WithChildren(c []Expr) Expr     { return &And{e.Span, c} }
func (e *Or) WithChildren(c []Expr) Expr      { return &Or{e.Span, c} }
func (e *Not) WithChildren(c []Expr) Expr     { return &Not{e.Span, c[0]} }
func (e *IsNull) WithChildren(c []Expr) Expr  { return &IsNull{e.Span, c[0]} }
func (e *Compare) WithChildren(c []Expr) Expr { return &Compare{e.Span, e.Op, c[0], c[1]} }
func (e *In) WithChildren(c []Expr) Expr      { return &In{e.Span, c[0], c[1:]} }

// Conjuncts returns the conditions that must all be true for cond to be: none for TRUE.
func Conjuncts(cond Expr) []Expr {
	if IsTrue(cond) {
		return nil
	}
	and, ok := cond.(*And)
	if !ok {
		return []Expr{cond}
	}
	var terms []Expr
	for _, term := range and.Terms {
		terms = append(terms, Conjuncts(term)...)
	}
	return terms
}

// AllOf is the inverse of Conjuncts.
func AllOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return Bool(true)
	case 1:
		return terms[0]
	default:
		return &And{Terms: slices.Clip(terms)}
	}
}

// AnyOf returns the condition that one of terms is true.
func AnyOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return Bool(false)
	case 1:
		return terms[0]
	default:
		return &Or{Terms: slices.Clip(terms)}
	}
}

// IsNotNull returns the condition that e is not NULL.
func IsNotNull(e Expr) Expr { return &Not{Input: &IsNull{Input: e}} }

// Weakened returns a condition that is true whenever cond is. Of the terms under its ANDs and ORs, it has only those to keep.
func Weakened(cond Expr, keep func(term Expr) bool) Expr {
	weakenedTerms := func() (terms []Expr) {
		for _, term := range cond.Children() {
			terms = append(terms, Weakened(term, keep))
		}
		return terms
	}
	switch cond.(type) {
	case *And:
		return AllOf(slices.DeleteFunc(weakenedTerms(), IsTrue)...)
	case *Or:
		if terms := weakenedTerms(); !slices.ContainsFunc(terms, IsTrue) {
			return AnyOf(terms...)
		}
	default:
		if keep(cond) {
			return cond
		}
	}
	return Bool(true)
}
