package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// partitionConditions returns what a filter says of a scan's partition columns and of its files, as tests for the table to make of each.
func (l *lowerer) partitionConditions(n *ir.Scan, filter ir.Expr) (conditions []program.ScanCondition) {
	partitions := ir.ColumnSet{}
	for i, field := range n.Fields {
		if fact, ok := source.FactOf(field); ok && fact != source.RowIndex {
			partitions[n.Columns[i]] = true
		}
	}
	for _, name := range n.Table.PartitionBy {
		if at := source.FindColumn(n.Fields, name); at >= 0 {
			partitions[n.Columns[at]] = true
		}
	}
	if len(partitions) == 0 {
		return nil
	}
	weakened := ir.Weakened(filter, func(term ir.Expr) bool { return ir.Uses(term).SubsetOf(partitions) && ir.Deterministic(term) })
	for _, test := range ir.Conjuncts(weakened) {
		if len(ir.Uses(test)) > 0 {
			conditions = append(conditions, l.scanCondition(n, test))
		}
	}
	return conditions
}

func (l *lowerer) scanCondition(n *ir.Scan, test ir.Expr) program.ScanCondition {
	s := l.open("partitions of "+n.Table.Name, nil)
	s.note("test " + test.Format(&l.printer))
	condition := program.ScanCondition{Pipeline: s.id}
	for _, column := range ir.Uses(test).Sorted() {
		s.reads(column, true)
		condition.Columns = append(condition.Columns, slices.Index(n.Columns, column))
	}
	condition.Slot = s.slotFor("holds", s.expr(test), types.Boolean)
	s.flush()
	return condition
}
