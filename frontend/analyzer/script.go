package analyzer

import (
	"regexp"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolveScript writes each row as a line, hands all the lines to one run of the command, and splits those it prints.
func resolveScript(e env, node *syntax.Script) *relation {
	at, run := node.Span, e.Binder.Functions.Overloads("$script")
	if !e.AllowScripts || len(run) == 0 {
		check(sqlerr.New(unsupported, "TRANSFORM runs a command, which this program does not allow").At(at))
	}
	input := e.plan(node.Input)
	cells := mapSlice(input.fields, func(f field) ir.Expr {
		return e.call(at, "coalesce", e.scriptText(f.column, at), ir.String(node.In.Null))
	})
	line := e.call(at, "concat_ws", append([]ir.Expr{ir.String(node.In.Fields)}, cells...)...)
	lines := ir.Define("lines", e.call(at, "collect_list", line))
	printed := &ir.Generate{
		Input: &ir.Aggregate{Input: input.plan, Calls: []ir.Named{lines}},
		Array: &ir.Call{
			Span: at, Func: run[0], T: types.Array(types.String, false),
			Args: []ir.Expr{ir.String(node.Command), lines.Column},
		},
		Position: ir.NewColumn("position", types.Int), Element: ir.NewColumn("line", types.String),
	}
	split := ir.Define("cells", e.call(at, "split", printed.Element, ir.String(regexp.QuoteMeta(node.Out.Fields))))
	columns := node.Columns
	if columns == nil {
		columns = []types.Field{{Name: "key", Type: types.String}, {Name: "value", Type: types.String}}
	}
	var items []ir.Named
	for i, column := range columns {
		cell := e.call(at, "get", split.Column, ir.Int(int32(i)))
		if node.Columns != nil {
			cell = e.call(at, "nullif", cell, ir.String(node.Out.Null))
		}
		items = append(items, ir.Define(column.Name, e.scriptValue(cell, column.Type, at)))
	}
	return newRelation(project(extend(printed, split), items))
}

// scriptText and scriptValue pass nested values as JSON. Text that does not fit its type is NULL.
func (e env) scriptText(v ir.Expr, at ir.Span) ir.Expr {
	if v.Type().IsNested() {
		return e.call(at, "to_json", v)
	}
	return e.coercion().To(v, types.String)
}

func (e env) scriptValue(text ir.Expr, t *types.Type, at ir.Span) ir.Expr {
	if t.IsNested() {
		return e.call(at, "from_json", text, ir.String(t.SQL()))
	}
	return must(coerce.TryCast(at, text, t))
}
