package estimate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// What is assumed of tables without statistics.
const (
	rowsForEachKey    = 10  // in a table that refers to it
	rowsForEachValue  = 100 // of a join column that is the key of no table in the query
	rowsForEachColumn = unknownRows / 10
)

// AssumeStatistics gives each table without statistics those that the query's joins suggest. Among columns that are
// compared for equality, one that stands first in its table is that table's key, and the others refer to it.
// A table is smaller than any that refers to it. Of the rest, the wider is the larger, as tables of facts are wide.
func AssumeStatistics(plan ir.Plan) ir.Plan {
	if derive.All(tree.Collect[*ir.Scan](plan), func(scan *ir.Scan) bool { return scan.Table.Statistics != nil }) {
		return plan
	}
	s := schemaGraph{
		tables: map[string]*assumedTable{}, sources: map[*ir.Column][]*field{}, ctes: map[*ir.CTE]ir.Plan{},
	}
	s.visit(plan)
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		scan, ok := node.(*ir.Scan)
		if !ok || scan.Table.Statistics != nil {
			return node
		}
		described := *scan
		table := *scan.Table
		table.Statistics = s.tables[table.Name].statistics()
		described.Table = &table
		return &described
	})
}

// schemaGraph is the tables of a query, and which of their fields it equates.
type schemaGraph struct {
	tables  map[string]*assumedTable
	sources map[*ir.Column][]*field // more than one above a union
	ctes    map[*ir.CTE]ir.Plan
}

type assumedTable struct {
	*ir.Table
	fields []*field
	size   float64 // 0 until it is asked for
}

type field struct {
	table *assumedTable
	name  string
	// equals are the fields that share its values, itself included.
	equals []*field
}

func (s schemaGraph) visit(plan ir.Plan) {
	if with, ok := plan.(*ir.With); ok {
		s.ctes[with.CTE] = with.Definition
	}
	for _, child := range plan.Children() {
		s.visit(child)
	}
	switch n := plan.(type) {
	case *ir.Scan:
		s.addScan(n)
	case *ir.Project:
		s.rename(n.Items)
	case *ir.Aggregate:
		s.rename(n.Keys)
	case *ir.Union:
		for _, input := range n.Inputs {
			for i, column := range input.Output() {
				s.sources[n.Columns[i]] = including(s.sources[n.Columns[i]], s.sources[column])
			}
		}
	case *ir.CTERef:
		if definition := s.ctes[n.CTE]; definition != nil {
			for i, at := range n.Positions {
				s.sources[n.Columns[i]] = s.sources[definition.Output()[at]]
			}
		}
	case *ir.Join:
		keys, _ := derive.JoinKeys(n)
		for _, key := range keys {
			equate(s.fieldsOf(key.Left), s.fieldsOf(key.Right))
		}
	}
}

func (s schemaGraph) addScan(scan *ir.Scan) {
	t := cmp.Or(s.tables[scan.Table.Name], &assumedTable{Table: scan.Table})
	s.tables[t.Name] = t
	for i, column := range scan.Columns {
		at := slices.IndexFunc(t.fields, func(f *field) bool { return f.name == scan.Fields[i].Name })
		if at < 0 {
			f := &field{table: t, name: scan.Fields[i].Name}
			at = len(t.fields)
			t.fields = append(t.fields, f)
			f.equals = []*field{f}
		}
		s.sources[column] = []*field{t.fields[at]}
	}
}

func (s schemaGraph) rename(items []ir.Named) {
	for _, item := range items {
		s.sources[item.Column] = s.fieldsOf(item.Expr)
	}
}

func (s schemaGraph) fieldsOf(e ir.Expr) []*field {
	switch e := e.(type) {
	case *ir.Cast:
		return s.fieldsOf(e.Input)
	case *ir.Column:
		return s.sources[e]
	}
	return nil
}

func including(fields, more []*field) []*field {
	for _, f := range more {
		if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

func equate(left, right []*field) {
	if len(left) == 0 || len(right) == 0 {
		return
	}
	var all []*field
	for _, f := range slices.Concat(left, right) {
		if !slices.Contains(all, f) {
			all = append(all, f.equals...)
		}
	}
	for _, f := range all {
		f.equals = all
	}
}

// key returns the one of f's equals that the others refer to, or nil.
func (f *field) key() *field {
	firsts := build.Select(f.equals, func(f *field) bool { return f.name == f.table.Schema[0].Name })
	if len(firsts) == 0 {
		return nil
	}
	return slices.MaxFunc(firsts, func(a, b *field) int {
		return cmp.Or(cmp.Compare(a.likeness(), b.likeness()), len(b.table.Schema)-len(a.table.Schema))
	})
}

// likeness says how much of its table's name a field's name has, which tells orders.order_id from lines.order_id.
func (f *field) likeness() float64 {
	name := strings.ToLower(f.name)
	table := strings.ToLower(f.table.Name[strings.LastIndex(f.table.Name, ".")+1:])
	if name == "id" {
		return 1
	}
	const fewestLetters = 3
	for shared := len(table); shared >= fewestLetters; shared-- {
		if strings.Contains(name, table[:shared]) {
			return float64(shared) / float64(len(table)+1)
		}
	}
	return 0
}

func (t *assumedTable) rows() float64 {
	if t.Statistics != nil {
		return float64(t.Statistics.Rows)
	}
	if t.size > 0 {
		return t.size
	}
	t.size = rowsForEachColumn * float64(max(len(t.Schema), 1)) // set first, since references may form a cycle
	for _, f := range t.fields {
		if f.key() != f {
			continue
		}
		for _, other := range f.equals {
			if other.table != t {
				t.size = max(min(t.size, other.table.rows()/rowsForEachKey), 1)
			}
		}
	}
	return t.size
}

func (t *assumedTable) statistics() *source.Statistics {
	statistics := &source.Statistics{Rows: int64(t.rows()), Columns: map[string]source.ColumnStatistics{}}
	for _, f := range t.fields {
		if len(f.equals) > 1 {
			statistics.Columns[f.name] = source.ColumnStatistics{Distinct: int64(f.distinct())}
		}
	}
	return statistics
}

func (f *field) distinct() float64 {
	if key := f.key(); key != nil {
		return key.table.rows()
	}
	fewest := f.table.rows()
	for _, other := range f.equals {
		fewest = min(fewest, other.table.rows())
	}
	return max(fewest/rowsForEachValue, 1)
}
