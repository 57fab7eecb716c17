package arrowio

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Query is what [Export] needs of a *sqlcgo.DataFrame. Naming that type would link the compiler.
type Query interface {
	Err() error
	Schema() []types.Field
	Print(ctx context.Context, w io.Writer, format output.Format) error
}

// Export starts a query, and returns the reader of its rows. The query runs one record ahead of the reader, and stops when
// that is released, as it must be. Once Next has returned false, Err says whether all the rows were read.
func Export(ctx context.Context, allocator memory.Allocator, query Query) (array.RecordReader, error) {
	if err := query.Err(); err != nil {
		return nil, err
	}
	r := &resultReader{pending: newRecordBuilder(allocator, query.Schema()), arrived: make(chan struct{}, 1), full: make(chan arrow.RecordBatch)}
	r.references.Store(1)
	ctx, r.stop = context.WithCancel(ctx)
	go func() {
		defer close(r.full)
		format := func(io.Writer, []types.Field, *time.Location) output.Writer { return resultWriter{r} }
		r.failure = sqlerr.Guard(func() error { return query.Print(ctx, io.Discard, format) })
	}()
	return r, nil
}

// maxDelay is how long rows wait for more to fill their record, while the reader is waiting for them.
const maxDelay = 10 * time.Millisecond

type resultReader struct {
	references atomic.Int64
	stop       context.CancelFunc
	current    arrow.RecordBatch
	err        error // failure, once the reader has come to it

	mutex   sync.Mutex // held while a record is handed over, so that later rows cannot overtake it
	pending *recordBuilder

	arrived chan struct{}          // says that rows were added
	full    chan arrow.RecordBatch // closed when the query has ended
	failure error                  // the query's, once it has
}

// resultWriter is the query's end of a reader.
type resultWriter struct{ *resultReader }

func (w resultWriter) Write(columns []*vector.Vector, rows []vector.Row) error {
	defer w.announce()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	size := sizeOf(columns, rows)
	if !w.pending.hasRoom(len(rows), size) {
		w.handOver()
	}
	return w.pending.add(columns, rows, size)
}

func (w resultWriter) Finish() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.handOver()
	return nil
}

func (w resultWriter) announce() {
	select {
	case w.arrived <- struct{}{}:
	default:
	}
}

func (w resultWriter) handOver() {
	if record := w.pending.take(); record != nil {
		w.full <- record
	}
}

func (r *resultReader) Next() bool {
	r.releaseCurrent()
	var overdue <-chan time.Time
	for r.current == nil {
		select {
		case record, running := <-r.full:
			if !running {
				r.err = r.failure
				return false
			}
			r.current = record
		case <-r.arrived:
			if overdue == nil {
				overdue = time.After(maxDelay)
			}
		case <-overdue:
			overdue = nil
			r.current = r.takeEarly()
		}
	}
	return true
}

// takeEarly returns nil if the query is at work on the record. That ends with a word on one of the channels.
func (r *resultReader) takeEarly() arrow.RecordBatch {
	if !r.mutex.TryLock() {
		return nil
	}
	defer r.mutex.Unlock()
	return r.pending.take()
}

func (r *resultReader) releaseCurrent() {
	if r.current != nil {
		r.current.Release()
		r.current = nil
	}
}

func (r *resultReader) Schema() *arrow.Schema          { return r.pending.schema }
func (r *resultReader) RecordBatch() arrow.RecordBatch { return r.current }
func (r *resultReader) Record() arrow.RecordBatch      { return r.current }
func (r *resultReader) Err() error                     { return r.err }
func (r *resultReader) Retain()                        { r.references.Add(1) }

func (r *resultReader) Release() {
	if r.references.Add(-1) != 0 {
		return
	}
	r.stop()
	for record := range r.full {
		record.Release()
	}
	r.releaseCurrent()
	r.pending.release()
}
