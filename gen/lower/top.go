package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func (l *lowerer) topK(n *physical.TopK) *stream {
	s := l.produce(n.Input)
	row := s.storeColumns(n.Input.Output())
	sorter := program.Sorter{Keys: s.chosenKeys(row, n.Keys), Top: append(l.optionalArg(n.Count), l.optionalArg(n.Offset)...)}
	id := l.declare(nil)
	if from, ok := s.Source.(program.Scan); ok {
		// With the position as a last key, ties fall to the earlier row, in whatever order the splits are read.
		position := &pipeline.Var{Name: "position", Type: types.BigInt, Slot: pipeline.Local}
		sorter.Keys = append(sorter.Keys, program.SortKey{Column: s.store(row, position.Name, position, position.Type)})
		from.TopK = &program.TopK{Sorter: id, Position: position.Slot}
		if isHarmless(ir.KeyExprs(n.Keys)) && mayLoseRows(n.Input) {
			from.TopK.Keys = scannedKeys(from, sorter.Keys, row)
			s.testCutoff(from.TopK)
		}
		s.Source = from
	}
	return s.sorted(id, sorter, row, n.Keys).limit(n.Count, n.Offset)
}

// scannedKeys returns the slots of the leading keys that the scan itself gives.
func scannedKeys(from program.Scan, keys []program.SortKey, row *storedRow) (slots []program.Slot) {
	for _, key := range keys {
		slot := row.slots[key.Column]
		switch {
		case slices.Contains(slots, slot):
		case from.Gives(slot) || slot == from.TopK.Position:
			slots = append(slots, slot)
		case key.Choice == "": // one that must be chosen may be absent, and those after it then lead
			return slots
		}
	}
	return slots
}

// testCutoff adds the top-k's cutoff to the filters that follow the scan.
func (s *stream) testCutoff(top *program.TopK) {
	if len(top.Keys) == 0 {
		return
	}
	if len(s.steps) > 0 {
		if selection, ok := s.steps[0].Runtime.(program.Select); ok {
			selection.TopK = top
			s.steps[0].Runtime = selection
			return
		}
	}
	if len(s.steps)+len(s.block.stmts) > 0 { // otherwise the sorter's own test comes as soon
		s.steps = slices.Insert(s.steps, 0, pipeline.Step{Runtime: program.Select{TopK: top}})
	}
}

// mayLoseRows reports whether dropping a row of the scan that streams through plan only drops the rows made from it.
// Which rows lose depends on timing, so nothing on their way may fail or have an effect.
func mayLoseRows(plan ir.Plan) bool {
	if scan, ok := plan.(*ir.Scan); ok {
		// A bound that fails does so for every row, and so before there is a cutoff.
		return !slices.ContainsFunc(scan.Filters, func(filter ir.Expr) bool {
			_, _, isBounded := pushable(scan, filter)
			return !isBounded && !isHarmless([]ir.Expr{filter})
		})
	}
	if !isHarmless(plan.Exprs()) {
		return false
	}
	switch n := plan.(type) {
	case *ir.Project, *ir.Filter:
		return mayLoseRows(n.Children()[0])
	case *ir.Generate:
		call, isCall := n.Array.(*ir.Call)
		return (!isCall || !call.Func.Has(ir.YieldsRows)) && mayLoseRows(n.Input)
	case *ir.Barrier:
		return n.Open && mayLoseRows(n.Input)
	case *ir.With:
		return mayLoseRows(n.Body)
	case *physical.Join:
		sides := sidesOf(n)
		return sides.keep != program.OnePair && !sides.revisit && mayLoseRows(sides.probe)
	default:
		return false
	}
}

func isHarmless(exprs []ir.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e ir.Expr) bool { return ir.MayFail(e) || !ir.Deterministic(e) })
}
