package reduce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// NumberLabelKeys groups by the number of the string that a CASE picks, and spells that once for each group.
// Branches with equal strings must share a number.
func NumberLabelKeys(agg *ir.Aggregate) ir.Plan {
	keys := slices.Clone(agg.Keys)
	spelled := map[*ir.Column]ir.Expr{}
	for i, key := range agg.Keys {
		choice, ok := key.Expr.(*ir.Case)
		if !ok || key.Column.T.Kind != types.StringKind || !derive.PicksLiteral(choice) {
			continue
		}
		var labels labelList
		numbered := &ir.Case{Span: choice.Span}
		for _, when := range choice.Whens {
			numbered.Whens = append(numbered.Whens, ir.When{Cond: when.Cond, Then: labels.number(when.Then)})
		}
		numbered.Else = labels.number(choice.Else)
		keys[i] = ir.Define("label", numbered)
		spelled[key.Column] = labels.spell(keys[i].Column)
	}
	if len(spelled) == 0 {
		return agg
	}
	values := build.Substitute(ir.Refs(agg.Output()), spelled)
	return build.Project(&ir.Aggregate{Input: agg.Input, Keys: keys, Calls: agg.Calls}, agg.Output(), values)
}

// labelList is distinct literals.
type labelList []ir.Expr

func (l *labelList) number(label ir.Expr) ir.Expr {
	at := slices.IndexFunc(*l, func(known ir.Expr) bool { return known.(*ir.Literal).Cell == label.(*ir.Literal).Cell })
	if at < 0 {
		at = len(*l)
		*l = append(*l, label)
	}
	return ir.Int(int32(at))
}

func (l labelList) spell(number *ir.Column) ir.Expr {
	spelled := &ir.Case{Else: l[len(l)-1]}
	for i, label := range l[:len(l)-1] {
		spelled.Whens = append(spelled.Whens, ir.When{Cond: build.Compare(number, ir.Equal, ir.Int(int32(i))), Then: label})
	}
	if len(spelled.Whens) == 0 {
		return spelled.Else
	}
	return spelled
}
