package sorting

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// placeholder is the type that stands in for a column whose values a sorter does not keep.
var placeholder = types.TinyInt

// storedColumns returns the types of the columns that s keeps, with the normalized key last.
func (s *Sorter) storedColumns(r *run.Run) []*types.Type {
	columns := reuse.Make[*types.Type](&r.Store, len(s.Columns)+1)
	copy(columns, s.Columns)
	for _, c := range s.omitted {
		columns[c] = placeholder
	}
	columns[len(s.Columns)] = types.Binary
	return columns
}

// UnreadColumns returns the columns of a sorter that serve only to make its normalized keys.
// One with partitions or a cutoff reads its keys again, and so has none.
func UnreadColumns(p *program.Program, id program.StateID) (unread []int) {
	sorter := p.States[id].(program.Sorter)
	if sorter.Partitions > 0 || len(sorter.Top) > 0 {
		return nil
	}
	var read []program.Slot
	for _, pipeline := range p.Pipelines {
		window, isWindow := pipeline.Source.(program.Window)
		if from, isRead := pipeline.Source.(program.Read); isRead && from.State == id || isWindow && window.Sorter == id {
			slots, _ := pipeline.Carried(0)
			read = slices.Concat(read, slots, callInputs(p, window))
		}
	}
	for _, key := range sorter.Keys {
		if !slices.Contains(read, program.Slot(key.Column)) {
			unread = append(unread, key.Column)
		}
	}
	return unread
}

// callInputs returns the columns that the calls of a window read.
func callInputs(p *program.Program, window program.Window) (read []program.Slot) {
	if len(window.Aggregates) > 0 {
		read, _ = p.Pipelines[window.Leaves].Carried(0)
	}
	for _, call := range window.Calls {
		if call.Func == program.Lead || call.Func == program.NthValue {
			read = append(read, program.Slot(call.Value))
		}
		if call.HasDefault {
			read = append(read, program.Slot(call.Default))
		}
		for _, bound := range []program.Bound{call.Start, call.End} {
			if bound.Kind == program.Reach {
				read = append(read, program.Slot(bound.Key), program.Slot(bound.Edge))
			}
		}
	}
	return read
}
