package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// mostTogether bounds the scans that are open at once.
const mostTogether = 8

// overlap lets a scan start while those before it are still under way, if they share no state.
func overlap(q *pipeline.Query) {
	var busy []program.StateID // the states of the stages under way
	underWay := 0
	for i, stage := range q.Program.Stages {
		run, ok := stage.(program.Run)
		var use stateUse
		if !ok || !use.scan(q.Program, run.Pipeline) {
			underWay = 0
			continue
		}
		isBusy := func(state program.StateID) bool { return slices.Contains(busy, state) }
		run.Overlaps = underWay > 0 && !slices.ContainsFunc(use.states, isBusy)
		q.Program.Stages[i] = run
		if !run.Overlaps {
			busy = nil
			underWay = 0
		}
		busy = append(busy, use.states...)
		underWay++
		// What a stage frees must not stay in memory while the next fills its own states.
		if len(run.Frees) > 0 || underWay == mostTogether {
			underWay = 0
		}
	}
}

// stateUse collects the states that a pipeline reads or writes. Its methods report false for a pipeline whose place
// among the others matters for another reason: it is part of the result, it may stop early, or it has one worker.
type stateUse struct{ states []program.StateID }

func (u *stateUse) scan(p *program.Program, id program.PipelineID) bool {
	scan, ok := p.Pipelines[id].Source.(program.Scan)
	if !ok || scan.TopK != nil || p.Pipelines[id].Serial {
		return false
	}
	u.keyFilters(scan.Keys)
	return u.steps(p, id)
}

func (u *stateUse) steps(p *program.Program, id program.PipelineID) bool {
	for _, step := range p.Pipelines[id].Steps {
		switch step := step.(type) {
		case program.Compute, program.Lanewise, program.Unnest, program.Count:
		case program.Select:
			u.keyFilters(step.Keys)
		case program.Probe:
			u.states = append(u.states, step.Table)
		case program.Group:
			u.states = append(u.states, step.Table)
		case program.Append:
			u.states = append(u.states, step.State)
		case program.Feed:
			if !u.steps(p, step.Pipeline) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (u *stateUse) keyFilters(filters []program.KeyFilter) {
	for _, filter := range filters {
		u.states = append(u.states, filter.Table)
	}
}
