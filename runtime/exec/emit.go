package exec

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// maxBuffered is how many bytes of results a worker may be ahead of the split whose turn it is, if the limit allows it.
const maxBuffered = 24 << 20

// orderedSink gives the sink its rows in the order of the splits, so that a file's rows come out in the file's order.
// The methods that the scheduler calls do nothing on a nil *turns.
type orderedSink struct {
	scheduler *scheduler
	workers   []emitter

	mutex     sync.Mutex
	changed   sync.Cond
	current   int  // the split whose rows the sink is getting
	abandoned bool // a worker has left in the middle of a split, so later ones never get their turn
}

type emitter struct {
	split    int
	busy     bool
	buffered backlog
}

func (f *flow) emit(step program.Emit) run.Recipe {
	t := reuse.New[orderedSink](&f.Store)
	t.scheduler = f.scheduler
	t.workers = reuse.Make[emitter](&f.Store, f.Threads())
	t.changed.L = &t.mutex
	f.output = t
	return func(w *run.Worker, _ batch.Operator) batch.Operator {
		columns := w.Vectors(len(step.Columns))
		plain := reuse.Make[vector.Vector](&f.Store, len(step.Columns))
		return func(b *batch.Batch) error {
			if err := b.LoadInto(columns, step.Columns); err != nil {
				return err
			}
			for i, column := range columns {
				column.Decode(b.Rows)
				// A sink may keep a dictionary, and this one's entries may be in a table that the next run fills again.
				if column.Dictionary != nil && f.Store.Keeping() {
					plain[i] = *column
					plain[i].Dictionary = nil
					columns[i] = &plain[i]
				}
			}
			return b.InPieces(columns, func(rows []vector.Row) error { return t.emit(&t.workers[w.Index], columns, rows) })
		}
	}
}

func (t *orderedSink) emit(e *emitter, columns []*vector.Vector, rows []vector.Row) error {
	mine, abandoned := t.await(e, t.isFull(&e.buffered))
	switch {
	case abandoned:
		return nil
	case mine:
		if err := t.flush(e); err != nil {
			return err
		}
		return t.scheduler.deliver(columns, rows)
	default:
		e.buffered.add(columns, rows)
		return nil
	}
}

func (t *orderedSink) isFull(held *backlog) bool {
	return !held.isEmpty() && (held.size() > maxBuffered || t.exceedsLimit(held))
}

func (t *orderedSink) exceedsLimit(held *backlog) bool {
	all := int64(held.size()) * int64(len(t.workers))
	return t.scheduler.Memory.Cap(all) < all
}

// await reports whether it is e's turn, after waiting for that if asked to.
func (t *orderedSink) await(e *emitter, wait bool) (mine, abandoned bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for wait && t.current != e.split && !t.abandoned {
		t.changed.Wait()
	}
	return t.current == e.split, t.abandoned
}

func (t *orderedSink) flush(e *emitter) error {
	if e.buffered.isEmpty() {
		return nil
	}
	keepsMemory := !t.exceedsLimit(&e.buffered) // so that the next split needs none
	err := e.buffered.drain(func(columns []*vector.Vector, rows []vector.Row) error {
		if err := t.scheduler.Err(); err != nil {
			return err
		}
		return t.scheduler.deliver(columns, rows)
	})
	if !keepsMemory {
		e.buffered = backlog{}
	}
	return err
}

// deliver passes rows to the sink. Only the worker whose turn it is may call it.
func (s *scheduler) deliver(columns []*vector.Vector, rows []vector.Row) error {
	err := s.sink(columns, rows)
	if err != nil {
		s.sinkFailed = true
	}
	return err
}

func (t *orderedSink) restart() {
	if t != nil {
		t.current = 0
		t.abandoned = false
		clear(t.workers)
	}
}

func (t *orderedSink) begin(w *run.Worker, split int) {
	if t != nil {
		t.workers[w.Index].split, t.workers[w.Index].busy = split, true
	}
}

func (t *orderedSink) end(w *run.Worker) error {
	if t == nil {
		return nil
	}
	e := &t.workers[w.Index]
	if _, abandoned := t.await(e, true); abandoned {
		return nil
	}
	if err := t.flush(e); err != nil {
		return err
	}
	e.busy = false
	t.announce(func() { t.current++ })
	return nil
}

func (t *orderedSink) leave(w *run.Worker) {
	if t != nil && t.workers[w.Index].busy {
		t.announce(func() { t.abandoned = true })
	}
}

func (t *orderedSink) announce(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
	t.changed.Broadcast()
}
