package typed

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// origin is what is known of where a value comes from.
type origin struct {
	// shape is its type in the Go struct or function that it comes straight from.
	shape *gotype.Shape
	// override is that of the columns among whose values it is.
	override *Override
	// table has it at index, in the row that the row it is part of was made from.
	table *table
	index int
	// isHidden says that it is among the values of a column that JSON leaves out.
	isHidden bool
}

// indirect is the origin of the same value after a CTE, a set operation or a cast to its own type.
func (o origin) indirect() origin {
	o.shape = nil
	return o
}

// picked is the origin of one value of many, such as the least.
func (o origin) picked() origin { return origin{override: o.override, isHidden: o.isHidden} }

// either is the origin of a value that has one of two.
func either(a, b origin) origin {
	both := origin{isHidden: a.isHidden || b.isHidden}
	if a.override.agrees(b.override) {
		both.override = a.override
	}
	if a.table == b.table && a.index == b.index {
		both.table, both.index = a.table, a.index
	}
	return both
}

// jsonName returns what the user has chosen for a column of this origin and name, or nothing.
func (o origin) jsonName(column string) string {
	switch {
	case o.isHidden:
		return hidden
	case o.table != nil && strings.EqualFold(column, o.table.Schema[o.index].Name):
		return o.table.JSONNames[o.index]
	default:
		return ""
	}
}

// origins finds the user's own Go types in an analysed plan: that of a column which has the values of a table's column or
// of a function, and that of a parameter which is compared with such a column, stored in one or passed to such a function.
type origins struct {
	tables   map[string]*table
	adapters map[*ir.GoFunc]*adapter
	ctes     map[*ir.CTE]ir.Plan
	// definitions has the expressions whose values a column passes on.
	definitions map[*ir.Column][]ir.Expr

	columns map[*ir.Column]origin
	params  map[string]origin
	// elements is for those of list parameters.
	elements map[string]origin
}

func originsOf(q Query, tables map[string]*table, adapters map[*ir.GoFunc]*adapter) origins {
	o := origins{
		tables:      tables,
		adapters:    adapters,
		ctes:        map[*ir.CTE]ir.Plan{},
		definitions: map[*ir.Column][]ir.Expr{},
		columns:     map[*ir.Column]origin{},
		params:      map[string]origin{},
		elements:    map[string]origin{},
	}
	o.plan(q.Analysed)
	if q.Kind.Writes() {
		target := tables[q.Target]
		for i, column := range q.Analysed.Output() {
			if column.T.Equal(target.Schema[i].Type) {
				o.note(o.params, column, origin{override: target.overrides[i]})
			}
		}
	}
	return o
}

// plan visits the inputs first, so that each column is known before it is used.
func (o origins) plan(plan ir.Plan) {
	switch n := plan.(type) {
	case *ir.With:
		o.ctes[n.CTE] = n.Definition
	case *ir.Recursive:
		o.ctes[n.CTE] = n.Anchor
	}
	for _, input := range plan.Children() {
		o.plan(input)
	}
	for _, root := range plan.Exprs() {
		for _, subquery := range tree.Collect[*ir.Subquery](root) {
			o.plan(subquery.Plan)
		}
		for _, let := range tree.Collect[*ir.Let](root) {
			o.combine(let.Var, let.Value)
		}
		for e := range tree.All(root) {
			o.noteParamsOf(e)
		}
	}
	o.noteColumnsOf(plan)
}

func (o origins) noteColumnsOf(plan ir.Plan) {
	switch n := plan.(type) {
	case *ir.Scan:
		o.scan(n)
	case *ir.Project:
		o.define(n.Items)
	case *ir.Aggregate:
		o.define(n.Keys)
		o.define(n.Calls)
	case *ir.Window:
		o.define(n.Calls)
	case *ir.Generate:
		if call, ok := n.Array.(*ir.Call); ok && call.Func.Has(ir.YieldsRows) {
			o.columns[n.Element] = o.of(call)
		}
	case *ir.CTERef:
		for i, column := range n.Columns {
			o.combine(column, o.ctes[n.CTE].Output()[n.Positions[i]])
		}
	case *ir.Union, *ir.Recursive:
		for i, column := range plan.Output() {
			var sources []ir.Expr
			for _, input := range plan.Children() {
				sources = append(sources, input.Output()[i])
			}
			o.combine(column, sources...)
		}
	case *ir.Values:
		o.combineRows(n.Columns, n.Rows)
	case *ir.Expand:
		o.combineRows(n.Columns, n.Projections)
		for _, column := range n.Columns {
			o.columns[column] = o.columns[column].picked()
		}
	}
}

func (o origins) scan(n *ir.Scan) {
	t := o.tables[n.Table.Name]
	if t == nil {
		return
	}
	for i, column := range n.Columns { // an analysed scan has all of them
		from := origin{override: t.overrides[i], table: t, index: i, isHidden: t.JSONNames[i] == hidden}
		if row := t.existingStruct(); row != nil {
			from.shape = row.Fields[i].Shape
		}
		o.columns[column] = from
	}
}

func (o origins) define(items []ir.Named) {
	for _, item := range items {
		if item.Computes() {
			o.columns[item.Column] = o.of(item.Expr)
			o.definitions[item.Column] = []ir.Expr{item.Expr}
		}
	}
}

func (o origins) combineRows(columns []*ir.Column, rows [][]ir.Expr) {
	for i, column := range columns {
		var sources []ir.Expr
		for _, row := range rows {
			sources = append(sources, row[i])
		}
		o.combine(column, sources...)
	}
}

// combine defines a column that has the values of all the sources.
func (o origins) combine(column *ir.Column, sources ...ir.Expr) {
	o.columns[column] = o.ofAny(sources)
	o.definitions[column] = sources
}

// ofAny returns the origin of a value that is one of several. Any type holds a NULL, and a parameter takes the others' type.
func (o origins) ofAny(exprs []ir.Expr) origin {
	sources := slices.DeleteFunc(slices.Clone(exprs), o.fitsAnyType)
	if len(sources) == 0 {
		return origin{}
	}
	common := o.of(sources[0]).indirect()
	for _, source := range sources[1:] {
		common = either(common, o.of(source))
	}
	if len(sources) < len(exprs) {
		return common.picked()
	}
	return common
}

func (o origins) fitsAnyType(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Param:
		return true
	case *ir.Cast:
		return o.fitsAnyType(e.Input)
	case *ir.Column:
		return len(o.definitions[e]) == 1 && o.fitsAnyType(o.definitions[e][0])
	default:
		return ir.IsNullLiteral(e)
	}
}

// pickers are the aggregates whose result is one of the values of their first argument.
var pickers = []string{"min", "max", "first", "last", "$first_not_null", "$last_not_null", "min_by", "max_by", "$mode"}

func (o origins) of(e ir.Expr) origin {
	if same := sameValue(e); same != nil {
		return o.of(same).indirect()
	}
	if branches := branchesOf(e); branches != nil {
		return o.ofAny(branches).picked()
	}
	switch e := e.(type) {
	case *ir.Column:
		return o.columns[e]
	case *ir.GetField:
		if owner := stripNull(o.of(e.Input).shape); owner != nil && owner.Form == gotype.Struct {
			return origin{shape: owner.Fields[e.Index].Shape}
		}
	case *ir.Call:
		if a := o.adapters[e.Func.Go]; a != nil {
			return origin{shape: a.user.Result}
		}
	case *ir.AggregateCall:
		if a := o.adapters[e.Func.Go]; a != nil {
			return origin{shape: a.user.Result}
		}
		if slices.Contains(pickers, e.Func.Name) && e.T.SameShape(e.Args[0].Type()) {
			return o.of(e.Args[0]).picked()
		}
	}
	return origin{}
}

// sameValue returns the operand of an expression that only casts it to its own type or pads it as a CHAR, and else nil.
func sameValue(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Cast:
		if e.T.Equal(e.Input.Type()) {
			return e.Input
		}
	case *ir.Call:
		// The length to which a CHAR is padded is never less than its own.
		if e.Func.Name == "rpad" && tree.Exists(e.Args[1], func(part ir.Expr) bool { return part == e.Args[0] }) {
			return e.Args[0]
		}
	}
	return nil
}

// branchesOf returns the expressions among whose values that of e is, or nil if it computes another.
func branchesOf(e ir.Expr) (branches []ir.Expr) {
	switch e := e.(type) {
	case *ir.Coalesce:
		return e.Args
	case *ir.Case:
		for _, when := range e.Whens {
			branches = append(branches, when.Then)
		}
		return append(branches, e.Else)
	case *ir.Let:
		return []ir.Expr{e.Body}
	case *ir.Subquery:
		if e.Kind == ir.ScalarSubquery {
			return []ir.Expr{e.Plan.Output()[0]}
		}
	case *ir.WindowCall:
		switch e.Func {
		case ir.Lead:
			return []ir.Expr{e.Args[0], e.Args[2]}
		case ir.NthValue, ir.OverFrame:
			return e.Args[:1]
		default:
		}
	}
	return nil
}

// stripNull returns what a pointer or the like stands for.
func stripNull(shape *gotype.Shape) *gotype.Shape {
	for shape != nil && (shape.Form == gotype.Pointer || shape.Form == gotype.Optional) {
		shape = shape.Elem
	}
	return shape
}

// isOwn reports whether a shape is, or is made of, a type of the user's.
func isOwn(shape *gotype.Shape) bool {
	shape = stripNull(shape)
	if shape == nil {
		return false
	}
	switch path, _ := shape.Go.Name(); shape.Form {
	case gotype.Time, gotype.Duration, gotype.Decimal, gotype.YearMonth, gotype.Calendar:
		return false
	case gotype.Struct, gotype.ByteArray:
		return true
	default:
		return path != "" || isOwn(shape.Elem) || isOwn(shape.Key)
	}
}
