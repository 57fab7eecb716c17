package desugar

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Distinct rewrites DISTINCT aggregate calls.
type Distinct struct{ build.Aggregates }

// SplitDistinctAggregate aggregates twice: first by the keys and the DISTINCT arguments, and then by the keys.
// Where calls need different rows, an Expand gives each set of arguments its own copy of the input, as in Spark.
func (d Distinct) SplitDistinctAggregate(original *ir.Aggregate) ir.Plan {
	if !slices.ContainsFunc(original.Calls, isDistinct) {
		return original
	}
	agg := ir.Refresh(original).(*ir.Aggregate)
	s := split{Aggregates: d.Aggregates, input: agg.Input, keys: build.Map(agg.Keys, redefine)}
	for _, item := range agg.Calls {
		s.add(item)
	}
	var plan ir.Plan
	if len(s.sets) == 1 && len(s.sets[0]) > 0 && derive.All(s.plain, build.Decomposable) {
		plan = s.withoutCopies()
	} else {
		plan = s.withCopies()
	}

	// Plain calls now read partial results, of which an empty input has none.
	plan, empty := build.OverNoRows(plan, build.Select(s.plain, func(ir.Named) bool { return len(agg.Keys) == 0 }))
	results := map[*ir.Column]ir.Expr{}
	for i, value := range empty {
		if column := s.plain[i].Column; !ir.IsNullLiteral(value) {
			results[column] = build.Coalesce(column, value)
		}
	}
	values := append(ir.Refs(ir.ColumnsOf(s.keys)), build.Substitute(ir.Refs(ir.ColumnsOf(agg.Calls)), results)...)
	return build.Project(plan, original.Output(), values)
}

func isDistinct(item ir.Named) bool { return build.CallOf(item).Distinct }

func redefine(item ir.Named) ir.Named { return ir.Define(item.Column.Name, item.Expr) }

// split is an aggregate on its way to two levels.
type split struct {
	build.Aggregates
	input ir.Plan
	keys  []ir.Named
	// sets has the values by which each kind of DISTINCT call tells rows apart: its filter and its arguments.
	sets [][]ir.Named
	// values are their columns. Sets share those of a type, or n sets would take n columns in each of n copies.
	values []*ir.Column
	// distinct are those calls made plain, and distinct[i] reads sets[setOf[i]].
	distinct []ir.Named
	setOf    []int
	plain    []ir.Named
}

func (s *split) add(item ir.Named) {
	call := *build.CallOf(item)
	if !call.Distinct {
		s.plain = append(s.plain, item)
		return
	}
	operands := slices.Clone(call.Children())
	values := []ir.Expr(nil)
	for i, operand := range operands {
		if ir.IsConstant(operand) {
			continue
		}
		if call.Filter != nil && i < len(call.Args) {
			operand = build.If(call.Filter, operand, ir.Null(operand.Type()))
		}
		values = append(values, operand)
	}
	at := slices.IndexFunc(s.sets, func(set []ir.Named) bool { return slices.EqualFunc(ir.ExprsOf(set), values, ir.Equivalent) })
	if at < 0 {
		at = len(s.sets)
		s.sets = append(s.sets, s.newSet(values))
	}
	set := s.sets[at]
	for i, operand := range operands {
		if !ir.IsConstant(operand) {
			operands[i] = set[0].Column
			set = set[1:]
		}
	}
	call.Distinct = false
	s.distinct = append(s.distinct, ir.Named{Column: item.Column, Expr: call.WithChildren(operands)})
	s.setOf = append(s.setOf, at)
}

// newSet gives each expression a column of its own among the values.
func (s *split) newSet(exprs []ir.Expr) (set []ir.Named) {
	taken := ir.ColumnSet{}
	for _, e := range exprs {
		at := slices.IndexFunc(s.values, func(c *ir.Column) bool { return !taken[c] && reflect.DeepEqual(c.T, e.Type()) })
		if at < 0 {
			at = len(s.values)
			s.values = append(s.values, ir.NewColumn("value", e.Type()))
		}
		taken.Add(s.values[at])
		set = append(set, ir.Named{Column: s.values[at], Expr: e})
	}
	return set
}

func (s *split) second(first *ir.Aggregate, calls []ir.Named) ir.Plan {
	return &ir.Aggregate{Input: first, Keys: ir.Pass(ir.ColumnsOf(s.keys)...), Calls: calls}
}

func (s *split) withoutCopies() ir.Plan {
	first := &ir.Aggregate{Input: build.Filter(s.input, s.skipNulls()...), Keys: slices.Concat(s.keys, s.sets[0]), Calls: build.Map(s.plain, redefine)}
	calls := s.distinct
	for i, item := range s.plain {
		calls = append(calls, ir.Named{Column: item.Column, Expr: s.Combine(build.CallOf(item), first.Calls[i].Column)})
	}
	return s.second(first, calls)
}

// skipNulls returns conditions that spare the first level the rows which no call counts, where no group is made of those.
func (s *split) skipNulls() (conds []ir.Expr) {
	if len(s.keys)+len(s.plain) > 0 || len(s.sets[0]) > 1 {
		return nil
	}
	ignoresNull := func(item ir.Named) bool {
		call := build.CallOf(item)
		return len(call.Args) == 1 && !ir.IsConstant(call.Args[0]) && (build.IsCount(call) || !call.Func.Go.Argument(0).Optional)
	}
	if derive.All(s.distinct, ignoresNull) && ir.Deterministic(s.sets[0][0].Expr) {
		for _, column := range ir.RejectsNull(ir.IsNotNull(s.sets[0][0].Expr)).Sorted() {
			conds = append(conds, ir.IsNotNull(column))
		}
	}
	return conds
}

// withCopies makes a copy of the input for each set, and a last one for the plain calls.
// Each copy has NULL in the columns that it does not use.
func (s *split) withCopies() ir.Plan {
	copyID := ir.NewColumn("copy", types.Int)
	isCopy := func(n int) ir.Expr { return build.Compare(copyID, ir.Equal, ir.Int(int32(n))) }
	keys := build.Map(s.keys, redefine)
	sources := ir.Uses(ir.ExprsOf(s.plain)...).Sorted()
	operands := build.Map(ir.Pass(sources...), redefine)
	copies := slices.Clone(s.sets)
	if len(s.plain) > 0 {
		copies = append(copies, operands)
	}
	grouped := slices.Concat(ir.ColumnsOf(s.keys), []*ir.Column{copyID}, s.values)
	expand := &ir.Expand{Input: build.Extend(s.input, keys...), Columns: slices.Concat(grouped, ir.ColumnsOf(operands))}
	for n, items := range copies {
		own := build.Definitions(items)
		row := append(ir.Refs(ir.ColumnsOf(keys)), ir.Int(int32(n)))
		for _, column := range expand.Columns[len(row):] {
			row = append(row, cmp.Or[ir.Expr](own[column], ir.Null(column.T)))
		}
		expand.Projections = append(expand.Projections, row)
	}

	first := &ir.Aggregate{Input: expand, Keys: ir.Pass(grouped...)}
	var calls []ir.Named
	for i, item := range s.distinct {
		calls = append(calls, ir.Named{Column: item.Column, Expr: build.Restrict(build.CallOf(item), isCopy(s.setOf[i]))})
	}
	copied := build.Bindings(sources, ir.Refs(ir.ColumnsOf(operands)))
	isLast := isCopy(len(s.sets))
	for _, item := range s.plain {
		partial := ir.Define(item.Column.Name, build.Restrict(ir.Substitute(item.Expr, copied).(*ir.AggregateCall), isLast))
		first.Calls = append(first.Calls, partial)
		calls = append(calls, ir.Named{Column: item.Column, Expr: build.Restrict(s.First(partial.Column), isLast)})
	}
	return s.second(first, calls)
}
