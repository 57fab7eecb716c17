package coerce

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Operands converts the two sides of an arithmetic operator to one type or, if they are exact and one is a decimal, each to a decimal.
func (r Rules) Operands(span ir.Span, op string, left, right ir.Expr) (ir.Expr, ir.Expr, error) {
	if r.dialect.NonANSI {
		left, right = r.stringAsDouble(span, left, right.Type()), r.stringAsDouble(span, right, left.Type())
	}
	return r.sides(span, op, left, right)
}

// sides is [Rules.Operands] for any operator, once non-ANSI mode has converted its strings.
func (r Rules) sides(span ir.Span, op string, left, right ir.Expr) (ir.Expr, ir.Expr, error) {
	a, b := left.Type(), right.Type()
	if a.IsNumeric() && b.IsNumeric() && (a.Kind == types.DecimalKind || b.Kind == types.DecimalKind) {
		if a.IsFloating() || b.IsFloating() {
			return r.To(left, types.Double), r.To(right, types.Double), nil
		}
		return r.decimalOperand(left), r.decimalOperand(right), nil
	}
	common := r.Tightest(a, b)
	if common == nil && !r.dialect.NonANSI {
		common = r.promoteString(a, b)
	}
	if common == nil && a.SameShape(b) {
		common = a
	}
	if common == nil {
		return nil, nil, sqlerr.New("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES",
			"the two sides of %s have types that do not mix: %s and %s", op, a.SQL(), b.SQL()).At(span)
	}
	return r.Within(span, left, common), r.Within(span, right, common), nil
}

// Compare returns the comparison of two values of any types that mix.
func (r Rules) Compare(span ir.Span, op ir.CompareOp, left, right ir.Expr) (ir.Expr, error) {
	if r.dialect.NonANSI {
		left, right = r.comparand(span, op, left, right), r.comparand(span, op, right, left)
	}
	left, right = wholeBound(op.Flip(), right, left), wholeBound(op, left, right)
	left, right, err := r.sides(span, string(op), left, right)
	if err != nil {
		return nil, err
	}
	if left.Type().Kind == types.DecimalKind {
		common := widerDecimal(left.Type(), right.Type())
		left, right = r.To(left, common), r.To(right, common)
	}
	if err := CheckOrderable(span, string(op), left.Type()); err != nil {
		return nil, err
	}
	return &ir.Compare{Span: span, Op: op, Left: left, Right: right}, nil
}

// CheckOrderable refuses a type whose values what, an operator or a function, could not compare.
func CheckOrderable(span ir.Span, what string, t *types.Type) error {
	if t.IsOrderable() {
		return nil
	}
	return sqlerr.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "%s cannot compare values of type %s", what, t.SQL()).At(span)
}

// In returns input IN (list).
func (r Rules) In(span ir.Span, input ir.Expr, list []ir.Expr) (ir.Expr, error) {
	all := append([]ir.Expr{input}, list...)
	if !slices.ContainsFunc(list, func(e ir.Expr) bool { return !e.Type().SameShape(input.Type()) }) {
		all = r.AllTo(all, input.Type())
	}
	all, err := r.Unify(span, "IN", all...)
	if err != nil {
		return nil, err
	}
	if err := CheckOrderable(span, "IN", all[0].Type()); err != nil {
		return nil, err
	}
	return &ir.In{Span: span, Input: all[0], List: all[1:]}, nil
}

// Case returns a CASE whose branches have one type. A nil otherwise is NULL.
func (r Rules) Case(span ir.Span, whens []ir.When, otherwise ir.Expr) (ir.Expr, error) {
	if otherwise == nil {
		otherwise = ir.Null(types.Null)
	}
	results := make([]ir.Expr, len(whens))
	for i, when := range whens {
		results[i] = when.Then
	}
	results, err := r.Unify(span, "CASE", append(results, otherwise)...)
	if err != nil {
		return nil, err
	}
	typed := make([]ir.When, len(whens))
	for i, when := range whens {
		if t := when.Cond.Type(); t.Kind != types.BooleanKind {
			return nil, errNotBoolean(span, "WHEN", t)
		}
		typed[i] = ir.When{Cond: when.Cond, Then: results[i]}
	}
	return &ir.Case{Span: span, Whens: typed, Else: results[len(whens)]}, nil
}

// Condition returns e as the BOOLEAN that what, a clause or an operator, needs. Only an untyped NULL is converted.
func (r Rules) Condition(span ir.Span, what string, e ir.Expr) (ir.Expr, error) {
	if t := e.Type(); t.Kind != types.BooleanKind && t.Kind != types.NullKind {
		return nil, errNotBoolean(span, what, t)
	}
	return r.To(e, types.Boolean), nil
}

func errNotBoolean(span ir.Span, what string, t *types.Type) error {
	return sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s needs a BOOLEAN, not %s", what, t.SQL()).At(span)
}

// Unify converts exprs, the values of what, to their [Rules.Wider] type.
func (r Rules) Unify(span ir.Span, what string, exprs ...ir.Expr) ([]ir.Expr, error) {
	common := r.Wider(TypesOf(exprs...)...)
	if common == nil {
		return nil, ErrDifferentTypes(what, exprs).At(span)
	}
	converted := make([]ir.Expr, len(exprs))
	for i, e := range exprs {
		converted[i] = r.Within(span, e, common)
	}
	return converted, nil
}

// ErrDifferentTypes reports that exprs, the values of what, have no type in common.
func ErrDifferentTypes(what string, exprs []ir.Expr) *sqlerr.Error {
	var names []string
	for _, e := range exprs {
		if name := e.Type().SQL(); e.Type().Kind != types.NullKind && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return sqlerr.New("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "the values of %s have no type in common: %s",
		what, strings.Join(names, ", "))
}
