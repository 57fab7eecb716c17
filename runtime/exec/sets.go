package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// sortSets puts each array that IN searches in the form that op.InSet wants.
func (r *run) sortSets() {
	var arena value.Arena
	for _, arg := range r.Program.Sets {
		members := r.filterValues([]program.Arg{arg})
		for i := range members {
			if !members[i].Null {
				members[i].V = value.Normalize(&arena, members[i].V, r.Program.Params[arg].Type.Elem)
			}
		}
		slices.SortFunc(members, func(a, b value.Cell) int { return value.CompareCells(a, b, types.Binary) })
		r.args[arg] = value.Some(value.ListOf(members...))
	}
}

// filterValues returns the values of the arguments, with a set's members in place of the set.
func (r *run) filterValues(args []program.Arg) (cells []value.Cell) {
	for _, arg := range args {
		if !slices.Contains(r.Program.Sets, arg) {
			cells = append(cells, r.args[arg])
			continue
		}
		for _, member := range value.List(r.args[arg].V).All() {
			cells = append(cells, member)
		}
	}
	return cells
}
