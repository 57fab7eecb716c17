// Package estimate guesses how many rows a plan gives and what a join costs. Its guesses steer plans, never answers.
// It assumes, as System R did, that values are spread evenly and that conditions are independent.
package estimate

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// What is assumed where nothing is known.
const (
	unknownRows     = 1e6
	unknownElements = 5
	unknownRounds   = 10
)

// Relation is the estimate for a plan.
type Relation struct {
	Rows    float64
	Columns map[*ir.Column]Column
}

// Estimator estimates the operators of one plan, and plans made of them.
type Estimator struct {
	known map[ir.Plan]Relation
	ctes  map[*ir.CTE]ir.Plan
}

// New returns an estimator that knows the CTEs of root.
func New(root ir.Plan) *Estimator {
	e := &Estimator{known: map[ir.Plan]Relation{}, ctes: map[*ir.CTE]ir.Plan{}}
	for plan := range tree.All(root) {
		switch n := plan.(type) {
		case *ir.With:
			e.Declare(n)
		case *ir.Recursive:
			e.ctes[n.CTE] = n.Anchor
		}
	}
	return e
}

// Declare makes a new CTE known.
func (e *Estimator) Declare(with *ir.With) { e.ctes[with.CTE] = with.Definition }

// Of returns the estimate for a logical plan. The caller must not change it.
func (e *Estimator) Of(plan ir.Plan) Relation {
	r, ok := e.known[plan]
	if !ok {
		r = e.compute(plan)
		r.Rows = min(max(orElse(r.Rows, unknownRows), 1), math.MaxFloat32)
		e.known[plan] = r
	}
	return r
}

func (e *Estimator) compute(plan ir.Plan) Relation {
	switch n := plan.(type) {
	case physical.Operator:
		return e.Of(n.Logical())
	case *ir.Scan:
		return Table(n).Filter(n.Filters).worked(scanCost * Width(n.Columns))
	case *ir.Values:
		return Relation{Rows: float64(len(n.Rows))}
	case *ir.Range:
		return counted(n)
	case *ir.Filter:
		return e.Of(n.Input).Filter(ir.Conjuncts(n.Cond))
	case *ir.Project:
		return e.Of(n.Input).project(n.Items)
	case *ir.Aggregate:
		return e.Of(n.Input).group(n)
	case *ir.Expand:
		return e.Of(n.Input).expand(n)
	case *ir.Generate:
		return Relation{e.Of(n.Input).Rows * unknownElements, e.Of(n.Input).Columns}
	case *ir.Limit:
		return e.Of(n.Input).limit(n.Count)
	case *ir.Window:
		return e.Of(n.Input).materialized()
	case *ir.Sort:
		return e.Of(n.Input)
	case *ir.Barrier:
		return e.Of(n.Input)
	case *ir.Join:
		return e.join(n)
	case *ir.Union:
		return e.union(n)
	case *ir.With:
		return e.Of(n.Body)
	case *ir.Recursive:
		return Relation{Rows: e.Of(n.Anchor).Rows * unknownRounds}
	case *ir.CTERef:
		return e.read(n)
	}
	return Relation{Rows: unknownRows}
}

func counted(n *ir.Range) Relation {
	start, knownStart := derive.Integer(n.Start)
	end, knownEnd := derive.Integer(n.End)
	step, _ := derive.Integer(n.Step)
	if !knownStart || !knownEnd || step == 0 {
		return Relation{Rows: unknownRows}
	}
	first, last := float64(start), float64(end)
	rows := max((last-first)/float64(step), 1)
	c := Column{Distinct: rows, Domain: rows, Min: min(first, last), Max: max(first, last), HasRange: true, origin: &origin{rows}}
	return Relation{rows, map[*ir.Column]Column{n.Column: c}}
}

// mapColumns returns r with the given number of rows and each column changed by f.
func (r Relation) mapColumns(rows float64, f func(*Column)) Relation {
	columns := make(map[*ir.Column]Column, len(r.Columns))
	var c Column
	for column := range r.Columns {
		c = r.Columns[column]
		f(&c)
		columns[column] = c
	}
	return Relation{rows, columns}
}

// sample keeps a random part of the rows.
func (r Relation) sample(fraction float64) Relation {
	if fraction >= 1 {
		return r
	}
	return r.mapColumns(max(r.Rows*fraction, 1), func(c *Column) {
		c.Distinct = max(c.Distinct*(1-math.Pow(1-fraction, max(r.Rows/c.Distinct, 1))), 1)
	})
}

// worked records that each row has cost some more work, which a run-time filter on any column would save.
func (r Relation) worked(perRow float64) Relation {
	return r.mapColumns(r.Rows, func(c *Column) { c.Work += perRow * r.Rows })
}

// materialized records that no run-time filter reaches below this point.
func (r Relation) materialized() Relation {
	return r.mapColumns(r.Rows, func(c *Column) { c.Work = 0 })
}

func (r Relation) limit(count ir.Expr) Relation {
	if n, ok := derive.Integer(count); ok {
		r = r.sample(float64(n) / r.Rows)
	}
	return r.materialized()
}

func (r Relation) project(items []ir.Named) Relation {
	columns := make(map[*ir.Column]Column, len(items))
	for _, item := range items {
		columns[item.Column] = r.Value(item.Expr)
	}
	return Relation{r.Rows, columns}
}

// Groups estimates how many distinct values the expressions have together.
// Columns of one table cannot have more than it has rows.
func (r Relation) Groups(keys []ir.Expr) float64 {
	var origins []*origin
	product := map[*origin]float64{}
	for _, key := range keys {
		c := r.Value(key)
		if product[c.origin] == 0 {
			origins = append(origins, c.origin)
			product[c.origin] = 1
		}
		product[c.origin] *= c.Distinct
	}
	groups := 1.0
	for _, o := range origins {
		groups *= min(product[o], o.rows)
	}
	return max(min(groups, r.Rows), 1)
}

func (r Relation) group(agg *ir.Aggregate) Relation {
	groups := r.Groups(ir.ExprsOf(agg.Keys))
	out := r.project(agg.Keys).mapColumns(groups, func(c *Column) {
		c.Distinct = min(c.Distinct, groups)
		if c.Work > 0 {
			c.Work += r.Rows * groupCost(agg, groups)
		}
	})
	for _, call := range agg.Calls {
		result := out.unknown()
		result.aggregated = true
		out.Columns[call.Column] = result
	}
	return out
}

func (r Relation) expand(n *ir.Expand) Relation {
	copies := float64(len(n.Projections))
	out := Relation{r.Rows * copies, map[*ir.Column]Column{}}
	for _, row := range n.Projections {
		for i, e := range row {
			if c := r.Value(e); c.Distinct > out.Columns[n.Columns[i]].Distinct {
				c.Distinct = max(c.Distinct, copies)
				c.Work = 0
				out.Columns[n.Columns[i]] = c
			}
		}
	}
	return out
}

// union takes each column to have the values of the input in which it has the most.
func (e *Estimator) union(n *ir.Union) Relation {
	out := Relation{Columns: map[*ir.Column]Column{}}
	for _, input := range n.Inputs {
		r := e.Of(input)
		out.Rows += r.Rows
		for i, source := range input.Output() {
			c := r.Value(source)
			most := out.Columns[n.Columns[i]]
			work := c.Work + most.Work
			if c.Distinct > most.Distinct {
				most = c
			}
			most.Work = work
			if most.Distinct == 1 { // probably a tag that tells the inputs apart
				most.Distinct = float64(len(n.Inputs))
				most.HasRange = false
			}
			out.Columns[n.Columns[i]] = most
		}
	}
	all := &origin{out.Rows}
	return out.mapColumns(out.Rows, func(c *Column) { c.origin = all })
}

func (e *Estimator) read(n *ir.CTERef) Relation {
	definition, ok := e.ctes[n.CTE]
	if !ok {
		return Relation{Rows: unknownRows}
	}
	output := definition.Output()
	items := ir.Pass(n.Columns...)
	for i, at := range n.Positions {
		items[i].Expr = output[at]
	}
	r := e.Of(definition).project(items)
	own := &origin{r.Rows}
	return r.mapColumns(r.Rows, func(c *Column) {
		c.Work = 0
		c.origin = own
	})
}
