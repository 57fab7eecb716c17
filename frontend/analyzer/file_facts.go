package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// A scan gives facts about its rows' files only where a query asks for them, so that all other plans stay as they are
// and still match those that are cached. This file adds such a column to a plan that has been resolved.

// carrier brings a value that scans compute up to the output of a plan.
type carrier struct {
	// supply returns a scan with the facts that the value needs, and the value. That is nil if the scan has none.
	supply func(*ir.Scan) (*ir.Scan, ir.Expr)
	// absent is the value for rows that come from no such scan.
	absent ir.Expr
	// known, if set, is a column that has the value already, and need not be computed again.
	known *ir.Column
	// name and at say what asks for it.
	name string
	at   ir.Span
	// definitions has those of the enclosing CTEs, to which it may add columns.
	definitions map[*ir.CTE]ir.Plan
}

// carry returns the plan with a further column that has the value. The column is nil if no row of the plan is one row
// of a scan that supplies it, as after an aggregate.
func (c carrier) carry(plan ir.Plan) (ir.Plan, *ir.Column) {
	if c.known != nil && slices.Contains(plan.Output(), c.known) {
		return plan, c.known
	}
	switch n := plan.(type) {
	case *ir.Scan:
		scan, value := c.supply(n)
		if value == nil {
			return plan, nil
		}
		item := ir.Define(c.name, value)
		return project(scan, append(ir.Pass(n.Output()...), item)), item.Column
	case *ir.Filter, *ir.Sort, *ir.Limit, *ir.Window, *ir.Generate, *ir.Hinted:
		return c.carryInputs(plan)
	case *ir.Project:
		input, column := c.carry(n.Input)
		if column == nil {
			return plan, nil
		}
		return &ir.Project{Input: input, Items: slices.Concat(n.Items, ir.Pass(column))}, column
	case *ir.Join:
		return c.carryJoin(n)
	case *ir.Union:
		return c.carryUnion(n)
	case *ir.With:
		var column *ir.Column
		plan = c.within(n, func(body ir.Plan) ir.Plan {
			body, column = c.carry(body)
			return body
		})
		return plan, column
	case *ir.CTERef:
		return c.carryReference(n)
	case *ir.Barrier:
		if c.absent != nil {
			fail(c.at, catalog.Refused, "%s would show where %s has its rows", c.name, n.Name)
		}
	}
	return plan, nil
}

// carryInputs makes the value a column of one of an operator's inputs.
func (c carrier) carryInputs(plan ir.Plan) (ir.Plan, *ir.Column) {
	inputs := slices.Clone(plan.Children())
	var found *ir.Column
	for i, input := range inputs {
		wider, column := c.carry(input)
		if column == nil {
			continue
		}
		if found != nil {
			check(sqlerr.New("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "%s is ambiguous: both sides of the join read files", c.name).
				At(c.at).Suggest("call it in a subquery of one side, or use that table's _metadata"))
		}
		inputs[i], found = wider, column
	}
	if found == nil {
		return plan, nil
	}
	return plan.WithChildren(inputs), found
}

func (c carrier) carryJoin(join *ir.Join) (ir.Plan, *ir.Column) {
	if join.Kind == ir.Semi || join.Kind == ir.Anti {
		left, column := c.carry(join.Left)
		return join.WithChildren([]ir.Plan{left, join.Right}), column
	}
	plan, column := c.carryInputs(join)
	if column == nil || c.absent == nil || join.Kind == ir.Inner {
		return plan, column
	}
	padded := ir.Define(c.name, &ir.Coalesce{Args: []ir.Expr{column, c.absent}})
	return extend(plan, padded), padded.Column
}

func (c carrier) carryUnion(union *ir.Union) (ir.Plan, *ir.Column) {
	inputs := slices.Clone(union.Inputs)
	values := make([]ir.Expr, len(inputs))
	var example *ir.Column
	for i, input := range union.Inputs {
		values[i] = c.absent
		if wider, column := c.carry(input); column != nil {
			inputs[i], values[i], example = wider, column, column
		}
	}
	if example == nil || slices.Contains(values, nil) {
		return union, nil
	}
	for i, input := range union.Inputs {
		inputs[i] = project(inputs[i], append(ir.Pass(input.Output()...), ir.Define(c.name, values[i])))
	}
	column := example.Copy(c.name)
	return &ir.Union{Inputs: inputs, Columns: append(slices.Clip(union.Columns), column)}, column
}

// within rewrites the body of a With, whose references may add columns to its definition.
func (c carrier) within(with *ir.With, rewrite func(body ir.Plan) ir.Plan) ir.Plan {
	c.definitions[with.CTE] = with.Definition
	body := rewrite(with.Body)
	return with.WithChildren([]ir.Plan{c.definitions[with.CTE], body})
}

// carryReference adds the column after all others of the definition, so that the positions of other references hold.
func (c carrier) carryReference(ref *ir.CTERef) (ir.Plan, *ir.Column) {
	definition := c.definitions[ref.CTE]
	if definition == nil { // one round of a recursion
		return ref, nil
	}
	wider, column := c.carry(definition)
	if column == nil {
		return ref, nil
	}
	before := definition.Output()
	c.definitions[ref.CTE] = project(wider, ir.Pass(append(slices.Clip(before), column)...))
	read := column.Copy(c.name)
	return &ir.CTERef{
		CTE: ref.CTE, Columns: append(slices.Clip(ref.Columns), read), Positions: append(slices.Clip(ref.Positions), len(before)),
	}, read
}

// withFact returns a scan that gives a fact, and its column.
func withFact(scan *ir.Scan, fact source.Fact) (*ir.Scan, *ir.Column) {
	field := fact.Column()
	if at := slices.Index(scan.Fields, field); at >= 0 {
		return scan, scan.Columns[at]
	}
	column := ir.NewColumn(fact.String(), field.Type)
	wider := *scan
	wider.Fields = append(slices.Clip(scan.Fields), field)
	wider.Columns = append(slices.Clip(scan.Columns), column)
	return &wider, column
}

func readsFiles(scan *ir.Scan) bool {
	_, ok := scan.Table.Source.(source.FileBacked)
	return ok
}

// checkMayLocate refuses a guest who may not learn where a table's files are.
func (a *Analyzer) checkMayLocate(table *ir.Table, at ir.Span) {
	if a.Guest {
		checkAt(at, a.RequireToLocate(table.Source))
	}
}

// checkOwnColumns refuses a column that would be read as a fact, with no check of the reader's rights.
func checkOwnColumns(table *ir.Table, at ir.Span) {
	if i := slices.IndexFunc(table.Schema, source.IsFact); i >= 0 {
		fail(at, "INVALID_COLUMN_NAME_AS_PATH", "table %s has a column named %q, which is reserved", table.Name, table.Schema[i].Name)
	}
}
