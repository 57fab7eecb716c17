package typed

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// origins finds the user's own Go types in an analysed plan: that of a column which comes unchanged from a Go table or
// function, and that of a parameter which is compared with such a column or passed to such a function.
type origins struct {
	tables   map[string]*table
	adapters map[*ir.GoFunc]*adapter

	columns map[*ir.Column]*gotype.Shape
	params  map[string]*gotype.Shape
	// elements holds the element types of list parameters.
	elements map[string]*gotype.Shape
}

func originsOf(plan ir.Plan, tables map[string]*table, adapters map[*ir.GoFunc]*adapter) origins {
	o := origins{
		tables:   tables,
		adapters: adapters,
		columns:  map[*ir.Column]*gotype.Shape{},
		params:   map[string]*gotype.Shape{},
		elements: map[string]*gotype.Shape{},
	}
	o.plan(plan)
	return o
}

// plan visits the inputs first, so that each column is known before it is used.
func (o origins) plan(plan ir.Plan) {
	for _, input := range plan.Children() {
		o.plan(input)
	}
	for _, root := range plan.Exprs() {
		for e := range tree.All(root) {
			o.expr(e)
		}
	}
	switch n := plan.(type) {
	case *ir.Scan:
		if t := o.tables[n.Table.Name]; t != nil && t.Go != nil {
			for i, column := range n.Columns {
				o.columns[column] = t.Go.Row.Fields[gotype.FindField(t.Go.Row.Fields, n.Fields[i].Name)].Shape
			}
		}
	case *ir.Project:
		o.define(n.Items)
	case *ir.Aggregate:
		o.define(n.Keys)
		o.define(n.Calls)
	case *ir.Generate:
		if call, ok := n.Array.(*ir.Call); ok && call.Func.Has(ir.YieldsRows) {
			o.columns[n.Element] = o.shapeOf(call)
		}
	}
}

func (o origins) define(items []ir.Named) {
	for _, item := range items {
		o.columns[item.Column] = o.shapeOf(item.Expr)
	}
}

func (o origins) shapeOf(e ir.Expr) *gotype.Shape {
	switch e := e.(type) {
	case *ir.Column:
		return o.columns[e]
	case *ir.GetField:
		if owner := stripNull(o.shapeOf(e.Input)); owner != nil && owner.Form == gotype.Struct {
			return owner.Fields[e.Index].Shape
		}
	case *ir.Call:
		if a := o.adapters[e.Func.Go]; a != nil {
			return a.user.Result
		}
	case *ir.AggregateCall:
		if a := o.adapters[e.Func.Go]; a != nil {
			return a.user.Result
		}
	}
	return nil
}

func (o origins) expr(e ir.Expr) {
	note := func(in map[string]*gotype.Shape, e ir.Expr, shape *gotype.Shape) {
		if param, ok := e.(*ir.Param); ok && in[param.Name] == nil {
			in[param.Name] = shape
		}
	}
	switch e := e.(type) {
	case *ir.Subquery:
		o.plan(e.Plan)
	case *ir.Compare:
		note(o.params, e.Left, o.shapeOf(e.Right))
		note(o.params, e.Right, o.shapeOf(e.Left))
	case *ir.In:
		for _, item := range e.List {
			note(o.params, item, o.shapeOf(e.Input))
		}
	case *ir.Call:
		if e.Func.Name == ir.InSet {
			note(o.elements, e.Args[1], o.shapeOf(e.Args[0]))
		} else if a := o.adapters[e.Func.Go]; a != nil {
			for i, arg := range e.Args {
				note(o.params, arg, a.user.ParamFor(i).Shape)
			}
		}
	}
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
