package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CheckStore refuses a type whose values may not be stored in the column without a CAST.
func (a *Analyzer) CheckStore(column types.Field, from *types.Type) error {
	if a.coercion().CanStore(from, types.WithoutLengths(column.Type)) {
		return nil
	}
	return errCannotStore(column, from)
}

func errCannotStore(column types.Field, from *types.Type) error {
	return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "column `%s` is %s, and cannot take a value of type %s",
		column.Name, column.Type.SQL(), from.SQL()).Suggest("convert it with CAST")
}

// storing returns the dialect of the casts that INSERT makes, which go by its own policy and not by the session's mode.
func (e env) storing() ir.Dialect {
	dialect := e.Dialect
	dialect.NonANSI = dialect.StoreAssignment == ir.LegacyStore
	return dialect
}

// stored returns a value as the policy of store assignment hands it to a column. The write converts it by ANSI's rules from there.
func (e env) stored(value ir.Expr, column types.Field, at ir.Span) ir.Expr {
	from, to := value.Type(), types.WithoutLengths(column.Type)
	switch policy := e.Dialect.StoreAssignment; {
	case policy == ir.LegacyStore && !from.SameShape(to):
		return must(coerce.For(e.storing()).Cast(at, value, to))
	case policy == ir.StrictStore && !coerce.CanUpCast(from, to):
		checkAt(at, errCannotStore(column, from))
	case policy == ir.ANSIStore:
		checkAt(at, e.CheckStore(column, from))
	}
	return value
}

// PartitionCast converts a value in PARTITION (...) to its column's type. A statement may remove the partition that it names,
// so it goes by the policy of store assignment, not by the session's mode.
type PartitionCast struct{ *ir.Cast }

// PartitionCastTo returns the unresolved PartitionCast of e.
func PartitionCastTo(e ir.Expr, t *types.Type) ir.Expr {
	return &PartitionCast{&ir.Cast{Span: e.Where(), Input: e, T: types.WithoutLengths(t)}}
}

func (e *PartitionCast) WithChildren(children []ir.Expr) ir.Expr {
	return &PartitionCast{&ir.Cast{Span: e.Span, Input: children[0], T: e.T}}
}

func resolvePartitionCast(s *scope, node *PartitionCast) ir.Expr {
	rules := coerce.For(s.storing())
	value := s.expr(node.Input)
	s.infer(value, node.T)
	// Spark reads the value's text, so 1.5 and true do not name the partition 1.
	from := value.Type()
	if node.T.IsIntegral() && (from.IsFloating() || from.Kind == types.DecimalKind || from.Kind == types.BooleanKind) {
		value = must(rules.Cast(node.Span, value, types.String))
	}
	return must(rules.Cast(node.Span, value, node.T))
}
