package main

import (
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// outcome is one worker's answer to a query, and its costs.
type outcome struct {
	rows        []answer.Row
	first, warm measure.Times
	planning    time.Duration
	peakMemory  int64
}

// outcomes are those of one query.
type outcomes map[*worker]*outcome

// settling lets one worker's collector and threads come to rest before the next is timed.
const settling = 5 * time.Millisecond

// race measures a query on each worker. They take turns, so that a change in the machine's speed falls on all alike.
func (s *suite) race(q job.Query, workers ...*worker) (_ outcomes, err error) {
	all := outcomes{}
	for _, w := range workers {
		all[w] = new(outcome)
	}
	defer func() {
		for _, w := range workers {
			if !w.Cached || err != nil { // cached tables are worth more than a fresh process
				stopAll(w)
			}
		}
	}()
	for _, step := range s.steps() {
		for _, w := range workers {
			if step == job.Plan && !w.plans {
				continue
			}
			time.Sleep(settling)
			reply, err := w.ask(step, q)
			if err != nil {
				return nil, err
			}
			all[w].record(step, reply)
		}
	}
	return all, nil
}

func (s *suite) steps() []job.Step {
	steps := []job.Step{job.Begin}
	for range s.runs {
		steps = append(steps, job.Repeat)
	}
	return append(steps, job.End, job.Plan)
}

func (o *outcome) record(step job.Step, reply job.Reply) {
	switch step {
	case job.Begin:
		o.first = reply.Took
	case job.Repeat:
		o.warm = o.warm.Least(reply.Took)
	case job.End:
		o.rows, o.peakMemory = reply.Rows, reply.PeakMemory
	case job.Plan:
		o.planning = reply.Took.Wall
	}
}

func (s *suite) raceAndCheck(q job.Query, workers ...*worker) (outcomes, error) {
	all, err := s.race(q, workers...)
	if err != nil {
		return nil, err
	}
	return all, s.check(q, all)
}
