package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// sortSets puts each array that IN searches in the form that op.InSet wants.
func (s *scheduler) sortSets() {
	for _, arg := range s.Program.Sets {
		var arena value.Arena
		members := appendValues(nil, s.Program, s.Args, []program.Arg{arg})
		for i := range members {
			if !members[i].Null {
				members[i].V = value.Normalize(&arena, members[i].V, s.Program.Params[arg].Type.Elem)
			}
		}
		slices.SortFunc(members, func(a, b value.Cell) int { return value.CompareCells(a, b, types.Binary) })
		s.Args[arg] = value.Some(value.ListOf(members...))
	}
}

// appendValues appends the values of the arguments, with a set's members in place of the set.
func appendValues(cells []value.Cell, p *program.Program, values []value.Cell, args []program.Arg) []value.Cell {
	for _, arg := range args {
		if !slices.Contains(p.Sets, arg) {
			cells = append(cells, values[arg])
			continue
		}
		for _, member := range value.List(values[arg].V).All() {
			cells = append(cells, member)
		}
	}
	return cells
}
