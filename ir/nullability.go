package ir

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Nullable reports whether e can be NULL on a row in which the columns of notNull are not.
func Nullable(e Expr, notNull ColumnSet) bool {
	nullable := func(e Expr) bool { return Nullable(e, notNull) }
	switch e := e.(type) {
	case *Column:
		return !notNull[e]
	case *Literal:
		return e.Null
	case *Param:
		return e.Nullable
	case *IsNull:
		return false
	case *Compare:
		return e.Op != Same && (nullable(e.Left) || nullable(e.Right))
	case *Arith:
		return e.GivesNull() || nullable(e.Left) || nullable(e.Right)
	case *Cast:
		return e.GivesNull() || nullable(e.Input) || castMayBeNull(e.Input.Type(), e.T)
	case *GetField:
		return e.Input.Type().Fields[e.Index].Nullable || nullable(e.Input)
	case *Case:
		return nullable(e.Else) || slices.ContainsFunc(e.Whens, func(w When) bool { return nullable(w.Then) })
	case *Coalesce:
		return !slices.ContainsFunc(e.Args, func(arg Expr) bool { return !nullable(arg) })
	case *Let:
		inner := ColumnSet{e.Var: !nullable(e.Value)}
		maps.Copy(inner, notNull)
		return Nullable(e.Body, inner)
	case *Call:
		return nullableCall(e, nullable)
	case *HigherOrder:
		return e.Loop == Any || e.Loop == Fold || nullable(e.Args[0])
	case *AggregateCall:
		return e.Func.Go.MayBeNull || e.Func.Has(Try)
	case *WindowCall:
		return nullableWindowCall(e, notNull)
	case *Subquery:
		return e.Kind != ExistsSubquery && (e.Kind != ScalarSubquery || !hasOneRow(e.Plan) || !NotNull(e.Plan)[e.Plan.Output()[0]])
	case *And, *Or, *Not, *In:
		return slices.ContainsFunc(e.Children(), nullable)
	default:
		return true
	}
}

func nullableWindowCall(e *WindowCall, notNull ColumnSet) bool {
	switch e.Func {
	case Lead:
		return len(e.Args) < 3 || slices.ContainsFunc(e.Args, func(arg Expr) bool { return Nullable(arg, notNull) })
	case OverFrame:
		call, ok := e.Args[0].(*AggregateCall)
		return Nullable(e.Args[0], notNull) && (!ok || !e.Frame.hasCurrentRow() || nullableOverRows(call, notNull))
	default:
		return e.Func == NthValue
	}
}

// hasCurrentRow reports whether the frame is sure to hold the row that it is for.
func (f Frame) hasCurrentRow() bool {
	reaches := func(b Bound, direction int64) bool {
		offset, known := b.Offset.(*Literal)
		return b.Kind != Offset || !f.Range && known && offset.V.Int64()*direction >= 0
	}
	return reaches(f.Start, -1) && reaches(f.End, 1)
}

// nullableOverRows reports whether an aggregate of at least one row can be NULL. A built-in one of values is a value.
func nullableOverRows(call *AggregateCall, notNull ColumnSet) bool {
	return call.Filter != nil || !call.Func.Has(NullOnlyIfEmpty) ||
		slices.ContainsFunc(call.Args, func(arg Expr) bool { return Nullable(arg, notNull) })
}

// hasOneRow reports whether plan is a SELECT of aggregates with no GROUP BY or HAVING.
func hasOneRow(plan Plan) bool {
	if project, ok := plan.(*Project); ok {
		return hasOneRow(project.Input)
	}
	aggregate, ok := plan.(*Aggregate)
	return ok && len(aggregate.Keys) == 0
}

// castMayBeNull covers the casts that give NULL without an error: of NaN to a decimal, and of bad text to a calendar interval.
func castMayBeNull(from, to *types.Type) bool {
	if from.Kind == types.VariantKind {
		return to.Kind != types.VariantKind // JSON's null becomes NULL
	}
	return from.IsFloating() && to.Kind == types.DecimalKind || from.Kind == types.StringKind && to.Kind == types.CalendarKind
}

func nullableCall(call *Call, nullable func(Expr) bool) bool {
	if call.Func.Name == InSet {
		return nullable(call.Args[0]) || call.Args[1].Type().ElemNullable
	}
	if call.Func.Go.MayBeNull || call.Func.Go.MayFail && (call.Mode == TryMode || call.Func.Has(Try)) {
		return true
	}
	for i, arg := range call.Args {
		if !call.Func.Go.Argument(i).Optional && nullable(arg) {
			return true
		}
	}
	return false
}

// StrictOperands returns the children of e that make it NULL whenever they are.
func StrictOperands(e Expr) (operands []Expr) {
	switch e := e.(type) {
	case *Arith, *Cast, *GetField, *Not:
		return e.Children()
	case *Compare:
		if e.Op != Same {
			return e.Children()
		}
	case *In:
		return []Expr{e.Input}
	case *HigherOrder:
		return e.Args[:1]
	case *Call:
		for i, arg := range e.Args {
			if !e.Func.Go.Argument(i).Optional {
				operands = append(operands, arg)
			}
		}
	}
	return operands
}

// RejectsNull returns columns that are not NULL in any row for which cond is true.
func RejectsNull(cond Expr) ColumnSet {
	rejected := ColumnSet{}
	switch e := cond.(type) {
	case *And:
		for _, term := range e.Terms {
			maps.Copy(rejected, RejectsNull(term))
		}
		return rejected
	case *Or:
		rejected = RejectsNull(e.Terms[0])
		for _, term := range e.Terms[1:] {
			rejected.keepOnly(RejectsNull(term))
		}
		return rejected
	case *Not:
		if test, ok := e.Input.(*IsNull); ok {
			cond = test.Input
		}
	}
	rejected.addStrict(cond)
	return rejected
}

func (s ColumnSet) addStrict(e Expr) {
	if c, ok := e.(*Column); ok {
		s[c] = true
	}
	for _, operand := range StrictOperands(e) {
		s.addStrict(operand)
	}
}

func (s ColumnSet) keepOnly(other ColumnSet) {
	maps.DeleteFunc(s, func(c *Column, _ bool) bool { return !other[c] })
}

// NotNull returns columns that are never NULL in the output of a logical plan. It may hold other columns too.
func NotNull(plan Plan) ColumnSet { return nullAnalysis{}.notNull(plan) }

// nullAnalysis holds, for each enclosing CTE, which of its positions are never NULL.
type nullAnalysis map[*CTE][]bool

func (a nullAnalysis) notNull(plan Plan) ColumnSet {
	switch n := plan.(type) {
	case *Scan:
		set := RejectsNull(AllOf(n.Filters...))
		set.addWhere(n.Columns, func(i int) bool { return !n.Fields[i].Nullable })
		return set.addWhere(ColumnsOf(n.Members), func(i int) bool { return !Nullable(n.Members[i].Expr, set) })
	case *Values:
		return notNullInRows(n.Columns, n.Rows, nil)
	case *Range:
		return SetOf(n.Column)
	case *Project:
		return a.notNull(n.Input).addItems(n.Items)
	case *Filter:
		set := a.notNull(n.Input)
		maps.Copy(set, RejectsNull(n.Cond))
		return set
	case *Aggregate:
		return a.notNull(n.Input).addItems(n.Keys).addAggregates(n)
	case *Expand:
		return notNullInRows(n.Columns, n.Projections, a.notNull(n.Input))
	case *Window:
		return a.notNull(n.Input).addItems(n.Calls)
	case *Generate:
		return a.notNull(n.Input).addWhere([]*Column{n.Position, n.Element}, func(i int) bool {
			return !n.Outer && (i == 0 || !n.Array.Type().ElemNullable)
		})
	case *Sort, *Limit, *SetOp, *Hinted, *Barrier:
		return a.notNull(plan.Children()[0])
	case *Union, *Recursive:
		return a.notNullInAll(plan.Output(), plan.Children())
	case *Join:
		return a.notNullInJoin(n)
	case *With:
		a[n.CTE] = a.byPosition(n.Definition)
		return a.notNull(n.Body)
	case *CTERef:
		known := a[n.CTE]
		return ColumnSet{}.addWhere(n.Columns, func(i int) bool { return known != nil && known[n.Positions[i]] })
	default:
		return ColumnSet{}
	}
}

func (a nullAnalysis) byPosition(plan Plan) (known []bool) {
	set := a.notNull(plan)
	for _, c := range plan.Output() {
		known = append(known, set[c])
	}
	return known
}

func (a nullAnalysis) notNullInAll(columns []*Column, inputs []Plan) ColumnSet {
	set := SetOf(columns...)
	for _, input := range inputs {
		for i, known := range a.byPosition(input) {
			if !known {
				delete(set, columns[i])
			}
		}
	}
	return set
}

func (a nullAnalysis) notNullInJoin(join *Join) ColumnSet {
	set := ColumnSet{}
	if !join.Kind.PadsLeft() {
		maps.Copy(set, a.notNull(join.Left))
	}
	if join.Kind == Inner || join.Kind == RightOuter {
		right := a.notNull(join.Right)
		right.keepOnly(SetOf(join.Right.Output()...)) // a lateral side knows nothing of left rows that it drops
		maps.Copy(set, right)
	}
	switch join.Kind {
	case Inner, Semi:
		maps.Copy(set, RejectsNull(join.Cond))
	case Mark:
		set.Add(join.Marker)
	default:
	}
	return set
}

func (s ColumnSet) addWhere(columns []*Column, notNull func(i int) bool) ColumnSet {
	for i, c := range columns {
		if notNull(i) {
			s[c] = true
		}
	}
	return s
}

func (s ColumnSet) addItems(items []Named) ColumnSet {
	return s.addWhere(ColumnsOf(items), func(i int) bool { return !Nullable(items[i].Expr, s) })
}

// addAggregates knows that a group has a row.
func (s ColumnSet) addAggregates(agg *Aggregate) ColumnSet {
	return s.addWhere(ColumnsOf(agg.Calls), func(i int) bool {
		call, ok := agg.Calls[i].Expr.(*AggregateCall)
		return ok && (!Nullable(call, s) || len(agg.Keys) > 0 && !nullableOverRows(call, s))
	})
}

func notNullInRows(columns []*Column, rows [][]Expr, input ColumnSet) ColumnSet {
	return ColumnSet{}.addWhere(columns, func(i int) bool {
		return !slices.ContainsFunc(rows, func(row []Expr) bool { return Nullable(row[i], input) })
	})
}
