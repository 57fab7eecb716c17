// Package check finds plans that no correct rewrite could have made. Tests run it after every rule.
package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Rewrite checks what a rule made, and that it kept the output. It fits rule.Executor.Observe.
func Rewrite(_ string, before, after ir.Plan) error {
	if !slices.Equal(before.Output(), after.Output()) {
		p := new(ir.Printer)
		return fmt.Errorf("output [%s] became [%s]", ir.List(p, before.Output()), ir.List(p, after.Output()))
	}
	return Plan(after)
}

// Plan checks that each column is defined once, that every reference is bound, and that types agree.
func Plan(plan ir.Plan) error {
	c := checker{defined: ir.ColumnSet{}, ctes: map[*ir.CTE][]*ir.Column{}}
	c.plan(plan, nil)
	if len(c.faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w in\n%s", errors.Join(c.faults...), ir.Explain(plan))
}

type checker struct {
	defined ir.ColumnSet
	ctes    map[*ir.CTE][]*ir.Column
	faults  []error
}

// speller is a plan or an expression.
type speller interface{ Format(*ir.Printer) string }

func (c *checker) require(ok bool, at speller, fault string) {
	if !ok {
		c.faults = append(c.faults, fmt.Errorf("%s: %s", at.Format(new(ir.Printer)), fault))
	}
}

func extend(scope ir.ColumnSet, columns ...*ir.Column) ir.ColumnSet {
	wider := ir.SetOf(columns...)
	maps.Copy(wider, scope)
	return wider
}

func (c *checker) plan(plan ir.Plan, outer ir.ColumnSet) {
	c.inputs(plan, outer)
	scope := extend(outer)
	for _, input := range plan.Children() {
		scope.Add(input.Output()...)
	}
	if scan, ok := plan.(*ir.Scan); ok {
		scope.Add(scan.Output()...)
	}
	for _, column := range ir.Defines(plan) {
		c.require(!c.defined[column], column, "defined twice")
		c.defined.Add(column)
	}
	c.require(len(ir.SetOf(plan.Output()...)) == len(plan.Output()), plan, "gives a column twice")
	for _, e := range plan.Exprs() {
		c.expr(e, scope)
	}
	c.operatorTypes(plan)
}

// inputs checks the children, of which the second may see the first.
func (c *checker) inputs(plan ir.Plan, outer ir.ColumnSet) {
	for _, input := range plan.Children() {
		c.plan(input, outer)
		switch n := plan.(type) {
		case *ir.Join:
			if n.Lateral {
				outer = extend(outer, input.Output()...)
			}
		case *ir.With:
			c.ctes[n.CTE] = n.Definition.Output()
			defer delete(c.ctes, n.CTE)
		case *ir.Recursive:
			c.ctes[n.CTE] = n.Columns
			defer delete(c.ctes, n.CTE)
		}
	}
}

func (c *checker) operatorTypes(plan ir.Plan) {
	switch n := plan.(type) {
	case *ir.Scan:
		c.require(len(n.Fields) == len(n.Columns), n, "fields do not match columns")
		c.conditions(n, n.Filters...)
		for _, item := range n.Members {
			member, ok := ir.MemberOf(item.Expr)
			c.require(ok && slices.Contains(n.Columns, member.Root), item.Column, "is no member of a scanned column")
		}
	case *ir.Filter, *ir.Join:
		c.conditions(n, n.Exprs()...)
	case *physical.Join:
		c.physicalJoin(n)
	case *ir.Project:
		c.rows(n, [][]ir.Expr{n.Exprs()}, n.Output())
	case *ir.Aggregate, *physical.HashAggregate:
		c.rows(n, [][]ir.Expr{n.Exprs()}, n.Output())
	case *ir.Window:
		c.rows(n, [][]ir.Expr{ir.ExprsOf(n.Calls)}, ir.ColumnsOf(n.Calls))
	case *ir.Values:
		c.rows(n, n.Rows, n.Columns)
	case *ir.Expand:
		c.rows(n, n.Projections, n.Columns)
	case *ir.Union, *ir.SetOp, *ir.Recursive:
		for _, input := range n.Children() {
			c.rows(n, [][]ir.Expr{ir.Refs(input.Output())}, n.Output())
		}
	case *ir.CTERef:
		source, bound := c.ctes[n.CTE]
		c.require(bound, n, "reads a CTE that is not in scope")
		for i, at := range n.Positions {
			c.require(at < len(source) && source[at].T.SameShape(n.Columns[i].T), n, "does not match its CTE")
		}
	}
}

func (c *checker) physicalJoin(join *physical.Join) {
	c.conditions(join, join.Residual)
	left, right := ir.SetOf(join.Left.Output()...), ir.SetOf(join.Right.Output()...)
	for _, key := range slices.Concat(join.Keys, join.Wildcards, slices.Concat(join.Branches...)) {
		c.alike(join, key.Left, key.Right)
		c.require(ir.Uses(key.Left).SubsetOf(left) && ir.Uses(key.Right).SubsetOf(right), join, "a key reads the wrong side")
	}
}

func (c *checker) rows(at speller, rows [][]ir.Expr, columns []*ir.Column) {
	for _, row := range rows {
		fits := slices.EqualFunc(row, columns, func(e ir.Expr, column *ir.Column) bool { return column.T.SameShape(e.Type()) })
		c.require(fits, at, "values do not have the types of their columns")
	}
}

func (c *checker) conditions(at speller, conds ...ir.Expr) {
	for _, cond := range conds {
		c.require(types.Boolean.Equal(cond.Type()), at, "a condition is not BOOLEAN")
	}
}

func (c *checker) alike(at speller, exprs ...ir.Expr) {
	for _, e := range exprs[1:] {
		c.require(e.Type().SameShape(exprs[0].Type()), at, "operands differ in type")
	}
}

func (c *checker) expr(e ir.Expr, scope ir.ColumnSet) {
	switch e := e.(type) {
	case *ir.Column:
		c.require(scope[e], e, "is not bound")
	case *ir.Let:
		c.alike(e, e.Var, e.Value)
		scope = extend(scope, e.Var)
	case *ir.Lambda:
		scope = extend(scope, e.Params...)
	case *ir.Subquery:
		// One subquery may stand in several places, and is copied when it becomes a join.
		inner := checker{defined: ir.ColumnSet{}, ctes: c.ctes}
		inner.plan(e.Plan, scope)
		c.faults = append(c.faults, inner.faults...)
	case *ir.And, *ir.Or, *ir.Not:
		c.conditions(e, e.Children()...)
	case *ir.Compare, *ir.In, *ir.Coalesce:
		c.alike(e, e.Children()...)
	case *ir.Case:
		for _, when := range e.Whens {
			c.conditions(e, when.Cond)
			c.alike(e, when.Then, e.Else)
		}
	}
	c.require(e.Type() != nil, e, "is not resolved")
	for _, child := range e.Children() {
		c.expr(child, scope)
	}
}
