package program

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Most types in a program only repeat others: a slot has that of the column that a scan reads into it, and a state's
// column that of the slot that is appended. Generated code leaves those out, and they are put back when it starts.

// InferTypes gives each slot and each state's column that has no type the one that flows into it.
func (p *Program) InferTypes() {
	flows := p.typeFlows()
	for progress := true; progress; {
		progress = false
		for _, flow := range flows {
			if t := flow.source(p); t != nil && p.typeAt(flow.to) == nil {
				p.setTypeAt(flow.to, t)
				progress = progress || p.typeAt(flow.to) != nil // a state of another kind takes none
			}
		}
	}
}

// WithoutInferredTypes returns a program that [Program.InferTypes] makes equal to p. That is p, if no shorter one is found.
func (p *Program) WithoutInferredTypes() *Program {
	short := p.withOwnTypes()
	for _, flow := range p.typeFlows() {
		if reflect.DeepEqual(flow.source(p), p.typeAt(flow.to)) {
			short.setTypeAt(flow.to, nil)
		}
	}
	restored := short.withOwnTypes()
	restored.InferTypes()
	if !reflect.DeepEqual(restored, p) {
		return p
	}
	return short
}

// withOwnTypes returns a copy in which types can be set.
func (p *Program) withOwnTypes() *Program {
	own := *p
	own.Pipelines, own.States = slices.Clone(p.Pipelines), slices.Clone(p.States)
	for id, pipeline := range own.Pipelines {
		own.Pipelines[id].Slots = slices.Clone(pipeline.Slots)
	}
	for id, state := range own.States {
		own.States[id] = withColumns(state, slices.Clone(columnsOf(state)))
	}
	return &own
}

// place is a slot of a pipeline, or a column of a state.
type place struct {
	inState      bool
	owner, index int
}

func slotOf(id PipelineID, slot Slot) place { return place{false, int(id), int(slot)} }
func columnOf(id StateID, column int) place { return place{true, int(id), column} }

// typeFlow says that a place has a given type, or else that of another place.
type typeFlow struct {
	to, from place
	given    *types.Type
}

func (f typeFlow) source(p *Program) *types.Type {
	if f.given != nil {
		return f.given
	}
	return p.typeAt(f.from)
}

// typeFlows reads no type of a slot or of a state's column, so it gives the same with and without them.
func (p *Program) typeFlows() (flows []typeFlow) {
	widths := map[StateID]int{}
	for i, pipeline := range p.Pipelines {
		id := PipelineID(i)
		fill := func(state StateID, slots []Slot) {
			widths[state] = len(slots)
			for column, slot := range slots {
				flows = append(flows, typeFlow{to: columnOf(state, column), from: slotOf(id, slot)})
			}
		}
		for _, step := range pipeline.Steps {
			switch step := step.(type) {
			case Append:
				fill(step.State, step.Columns)
			case Group:
				fill(step.Table, step.Keys)
				flows = append(flows, typeFlow{to: slotOf(id, step.Out), given: types.Int})
			case Feed:
				for to, slot := range step.Columns {
					flows = append(flows, typeFlow{to: slotOf(step.Pipeline, Slot(to)), from: slotOf(id, slot)})
				}
			case Probe:
				for column, slot := range step.Columns {
					flow := typeFlow{to: slotOf(id, slot), from: columnOf(step.Table, column)}
					if column == len(step.Columns)-1 {
						flow.given = types.Int // the number of the matching row
					}
					flows = append(flows, flow)
				}
			default:
			}
		}
	}
	for id := range p.Pipelines {
		flows = append(flows, p.flowsFromSource(PipelineID(id), widths)...)
	}
	return flows
}

func (p *Program) flowsFromSource(id PipelineID, widths map[StateID]int) (flows []typeFlow) {
	next := func(flow typeFlow) {
		flow.to = slotOf(id, Slot(len(flows)))
		flows = append(flows, flow)
	}
	read := func(state StateID) {
		for column := range widths[state] {
			next(typeFlow{from: columnOf(state, column)})
		}
	}
	switch source := p.Pipelines[id].Source.(type) {
	case Scan:
		for _, column := range source.Columns {
			next(typeFlow{given: column.Type})
		}
	case Window:
		read(source.Sorter)
	case Read:
		read(source.State)
		if groups, ok := p.States[source.State].(GroupTable); ok && !groups.Partial {
			for _, call := range groups.Calls {
				next(typeFlow{given: call.Result})
			}
		}
	case Range, Values:
	}
	return flows
}

func (p *Program) typesAround(at place) []*types.Type {
	if at.inState {
		return columnsOf(p.States[at.owner])
	}
	return p.Pipelines[at.owner].Slots
}

func (p *Program) typeAt(at place) *types.Type {
	if list := p.typesAround(at); at.index < len(list) {
		return list[at.index]
	}
	return nil
}

// setTypeAt keeps the list as short as its last type allows.
func (p *Program) setTypeAt(at place, t *types.Type) {
	list := p.typesAround(at)
	for len(list) <= at.index {
		list = append(list, nil)
	}
	list[at.index] = t
	for len(list) > 0 && list[len(list)-1] == nil {
		list = list[:len(list)-1]
	}
	if at.inState {
		p.States[at.owner] = withColumns(p.States[at.owner], list)
	} else {
		p.Pipelines[at.owner].Slots = list
	}
}

// columnsOf returns the types that a state keeps of each row, or of each group's key.
func columnsOf(state State) []*types.Type {
	switch state := state.(type) {
	case Buffer:
		return state.Columns
	case JoinTable:
		return state.Columns
	case GroupTable:
		return state.Keys
	case Sorter:
		return state.Columns
	default:
		return nil
	}
}

func withColumns(state State, columns []*types.Type) State {
	switch state := state.(type) {
	case Buffer:
		state.Columns = columns
		return state
	case JoinTable:
		state.Columns = columns
		return state
	case GroupTable:
		state.Keys = columns
		return state
	case Sorter:
		state.Columns = columns
		return state
	default:
		return state
	}
}
