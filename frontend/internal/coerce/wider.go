package coerce

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Tightest returns the type that both a and b widen to without a new decimal type or the parsing of a string.
func (r Rules) Tightest(a, b *types.Type) *types.Type {
	switch {
	case a.Kind == types.NullKind:
		return b
	case b.Kind == types.NullKind:
		return a
	case a.IsNested() || b.IsNested():
		return r.byMembers(a, b, r.Tightest)
	case b.Kind.Precedes(a.Kind):
		return r.Tightest(b, a)
	case b.Kind == types.StringKind && a.Kind == b.Kind && a.Collation == b.Collation:
		return types.Collated(a.Collation)
	case a.Equal(b):
		return a
	case a.IsIntegral() && b.IsIntegral():
		return b
	case a.IsIntegral() && b.Kind == types.DecimalKind && wholeDigits(b) >= wholeDigits(AsDecimal(a)):
		return b
	case (a.IsIntegral() || a.IsFloating()) && b.IsFloating() && r.dialect.NonANSI:
		return b
	case (a.IsIntegral() || a.IsFloating()) && b.IsFloating():
		return types.Double
	case a.IsDatetime() && b.IsDatetime():
		return b
	case a.IsInterval() && a.Kind == b.Kind:
		return types.Interval(min(a.From, b.From), max(a.To, b.To))
	}
	return nil
}

// Wider returns the type in which values of all the types meet, as in CASE, IN and UNION.
// In ANSI mode strings yield to other types, and in non-ANSI mode those yield to strings.
func (r Rules) Wider(all ...*types.Type) *types.Type {
	if r.dialect.NonANSI {
		all = stringsFirst(all)
	}
	return fold(all, r.wider)
}

// WiderWithoutStrings is Wider for functions such as greatest, where a string meets only a string.
func (r Rules) WiderWithoutStrings(all ...*types.Type) *types.Type {
	return fold(all, r.widerWithoutStrings)
}

// TypesOf returns the type of each expression.
func TypesOf(exprs ...ir.Expr) []*types.Type {
	all := make([]*types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}

type meeting func(a, b *types.Type) *types.Type

func fold(all []*types.Type, meet meeting) *types.Type {
	common := types.Null
	for _, t := range all {
		common = meet(common, t)
		if common == nil {
			break
		}
	}
	return common
}

func (r Rules) wider(a, b *types.Type) *types.Type {
	if a.IsNested() && b.IsNested() {
		return r.byMembers(a, b, r.wider)
	}
	if t := r.widerWithoutStrings(a, b); t != nil {
		return t
	}
	return r.promoteString(a, b)
}

func (r Rules) widerWithoutStrings(a, b *types.Type) *types.Type {
	if a.IsNested() && b.IsNested() {
		return r.byMembers(a, b, r.widerWithoutStrings)
	}
	switch t := r.Tightest(a, b); {
	case t != nil || !a.IsNumeric() || !b.IsNumeric():
		return t
	case a.IsFloating() || b.IsFloating():
		return types.Double
	default:
		return widerDecimal(AsDecimal(a), AsDecimal(b))
	}
}

// promoteString returns the type in which a string meets another type. It cannot tell which fields an interval would have.
func (r Rules) promoteString(a, b *types.Type) *types.Type {
	if b.Kind == types.StringKind {
		a, b = b, a
	}
	switch {
	case b.Kind == types.StringKind: // of two collations
		return nil
	case a.Kind == types.StringKind && r.dialect.NonANSI && spellsAsString(b):
		return a
	case a.Kind != types.StringKind || r.dialect.NonANSI || !b.IsAtomic() || b.IsInterval():
		return nil
	case b.IsIntegral():
		return types.BigInt
	case b.IsNumeric():
		return types.Double
	default:
		return b
	}
}

// byMembers makes two nested types of one kind meet, member by member.
func (r Rules) byMembers(a, b *types.Type, meet meeting) *types.Type {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return nil
	}
	common := *a
	if a.Kind == types.StructKind {
		common.Fields = make([]types.Field, len(a.Fields))
		for i, f := range a.Fields {
			g := b.Fields[i]
			t := meet(f.Type, g.Type)
			if t == nil || !r.dialect.SameName(f.Name, g.Name) {
				return nil
			}
			common.Fields[i] = types.Field{Name: f.Name, Type: t, Nullable: f.Nullable || g.Nullable}
		}
		return &common
	}
	if a.Kind == types.MapKind {
		common.Key = meet(a.Key, b.Key)
		if common.Key == nil || mayLoseKey(a.Key, common.Key) || mayLoseKey(b.Key, common.Key) {
			return nil
		}
	}
	common.Elem = meet(a.Elem, b.Elem)
	common.ElemNullable = a.ElemNullable || b.ElemNullable
	if common.Elem == nil {
		return nil
	}
	return &common
}

// mayLoseKey reports whether Spark fears that the cast could make a map's key NULL.
func mayLoseKey(from, to *types.Type) bool {
	if from.Kind == types.StringKind {
		return to.Kind != types.StringKind && to.Kind != types.BinaryKind
	}
	return to.Kind == types.DecimalKind && !ir.CastCannotFail(from, to)
}
