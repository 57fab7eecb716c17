package golang

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// programNames has an identifier for each thing that a program refers to by number.
type programNames struct {
	*pipeline.Query
	// forKernels has the names that kernels use too, and scope adds the rest.
	forKernels, scope *gosyntax.Names

	args, types, sites, states, pipelines []string
	// rows has the label of each state's rows.
	rows []string
	// stored has the labels of each state's columns, or of its keys if it is a table of groups.
	stored [][]string
}

func nameProgram(q *pipeline.Query, outer *gosyntax.Names) *programNames {
	scope := &gosyntax.Names{Outer: outer}
	n := &programNames{Query: q, forKernels: scope, scope: &gosyntax.Names{Outer: scope}}
	for _, param := range q.Program.Params {
		n.args = append(n.args, scope.Fresh("param "+param.Name))
	}
	for i, cell := range q.Program.Constants {
		label := constantLabel(q.ConstantTypes[i], cell)
		if slices.ContainsFunc(q.Program.Derived, func(d program.Derived) bool { return int(d.Arg) == len(n.args) }) {
			label = "derived " + q.ConstantTypes[i].Kind.String()
		}
		n.args = append(n.args, scope.Fresh(label))
	}
	for _, t := range q.Program.Types {
		n.types = append(n.types, scope.Fresh("type "+t.String()))
	}
	for _, site := range q.Program.Sites {
		n.sites = append(n.sites, scope.Fresh(siteLabel(site)))
	}
	n.nameStates()
	for id := range q.Program.Pipelines {
		n.pipelines = append(n.pipelines, n.scope.Fresh(n.pipelineLabel(program.PipelineID(id))))
	}
	return n
}

// siteLabel returns the first words at a place, short of any quoted text, which may be a password.
func siteLabel(site sqlerr.Span) string {
	if site.Source == nil || site.Source.Opaque {
		return "at query"
	}
	text := site.Text()
	if quote := strings.IndexAny(text, `'"`); quote >= 0 {
		text = text[:quote]
	}
	const mostWords = 3
	words := gosyntax.Words(strings.ToLower(text))
	if len(words) == 0 {
		return "at literal"
	}
	return "at " + strings.Join(words[:min(len(words), mostWords)], " ")
}

// slotLabel returns the query's word for a slot.
func slotLabel(q *pipeline.Query, id program.PipelineID, slot program.Slot) string {
	if labels := q.Labels[id].Slots; int(slot) < len(labels) {
		return labels[slot]
	}
	return "slot " + strconv.Itoa(int(slot))
}

// nameStates names each state after the step that fills it.
func (n *programNames) nameStates() {
	n.rows = make([]string, len(n.Program.States))
	n.stored = make([][]string, len(n.Program.States))
	for id, p := range n.Program.Pipelines {
		fill := func(state program.StateID, slots []program.Slot) {
			n.rows[state] = n.Labels[id].Rows
			n.stored[state] = nil
			for _, slot := range slots {
				n.stored[state] = append(n.stored[state], slotLabel(n.Query, program.PipelineID(id), slot))
			}
		}
		for _, step := range p.Steps {
			switch step := step.(type) {
			case program.Append:
				fill(step.State, step.Columns)
			case program.Group:
				fill(step.Table, step.Keys)
			default:
			}
		}
	}
	for id := range n.Program.States {
		n.states = append(n.states, n.scope.Fresh(n.stateLabel(program.StateID(id))))
	}
}

func (n *programNames) stateLabel(id program.StateID) string {
	rows := n.rows[id]
	by := func(column int) string { return " by " + at(n.stored[id], column) }
	switch state := n.Program.States[id].(type) {
	case program.JoinTable:
		if len(state.Keys) == 0 {
			return "all " + rows
		}
		return rows + by(state.Keys[0].Column)
	case program.GroupTable:
		if len(state.Keys) == 0 {
			return rows + " totals"
		}
		return "groups" + by(0)
	case program.Sorter:
		if len(state.Keys) == 0 {
			return "window rows"
		}
		return "sorted" + by(state.Keys[0].Column)
	default:
		return rows + " " + reflect.TypeOf(state).Name()
	}
}

func (n *programNames) pipelineLabel(id program.PipelineID) string {
	switch source := n.Program.Pipelines[id].Source.(type) {
	case program.Scan:
		return "scan " + n.Labels[id].Rows
	case program.Read:
		return "read " + n.states[source.State]
	case nil:
		return "take " + n.Labels[id].Rows
	default:
		return "read " + n.Labels[id].Rows
	}
}

// nameSlots names a pipeline's slots within a scope.
func (n *programNames) nameSlots(id program.PipelineID, scope *gosyntax.Names) (names []string) {
	for slot := range program.Slot(len(n.Program.Pipelines[id].Slots)) {
		label := n.slotLabelIn(id, slot, scope, "")
		if scope.IsReservedOutside(label) {
			label += " slot"
		}
		names = append(names, scope.Fresh(label))
	}
	return names
}

// slotLabelIn returns a slot's label with a suffix. If the scope has that already, a column of a join's table says whose it is.
func (n *programNames) slotLabelIn(id program.PipelineID, slot program.Slot, scope *gosyntax.Names, suffix string) string {
	label := slotLabel(n.Query, id, slot) + suffix
	if !scope.Taken(gosyntax.Identifier(label)) {
		return label
	}
	for _, step := range n.Program.Pipelines[id].Steps {
		if probe, ok := step.(program.Probe); ok && slices.Contains(probe.Columns, slot) {
			return n.rows[probe.Table] + " " + label
		}
	}
	return label
}

// at returns nothing for an index that has no name.
func at(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return ""
	}
	return names[i]
}
