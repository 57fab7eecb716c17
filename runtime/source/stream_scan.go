package source

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// streamScan is the one split of a stream. The producer starts when that is opened.
type streamScan struct {
	ctx     context.Context
	request Request
	produce Producer
	opened  OneShot
}

func (*streamScan) Splits() int         { return 1 }
func (s *streamScan) NewReader() Reader { return &streamReader{scan: s} }
func (*streamScan) Close() error        { return nil }

// streamReader takes whatever rows have arrived, so a fast producer gives full batches and a slow one single rows.
type streamReader struct {
	spill.Cursor
	scan  *streamScan
	queue *rowQueue // nil until it is opened
	rows  *vector.Table
}

func (r *streamReader) Open(int) error {
	if err := r.scan.opened.Take(); err != nil {
		return err
	}
	r.rows = vector.TableOf(r.scan.request.Columns)
	r.queue = startProducer(r.scan.ctx, r.scan.request, r.scan.produce)
	return nil
}

func (r *streamReader) Next() (int, error) {
	if r.Done() {
		if err := r.queue.take(r.rows); err != nil {
			return 0, err
		}
		r.Reset(r.rows, 0, r.rows.Len)
	}
	return r.Cursor.Next()
}

func (r *streamReader) Close() error {
	if r.queue != nil {
		r.queue.close()
	}
	return nil
}

// rowQueue holds the rows that a producer has given and the query has yet to take.
type rowQueue struct {
	ctx      context.Context // the producer's
	stop     context.CancelFunc
	maxBytes int

	mutex   sync.Mutex
	pending *vector.Table

	arrived, taken chan struct{} // each wakes the other side
	ended          chan struct{} // closed once the producer has returned
	err            error         // the producer's, once it has
}

// maxQueued is the bytes of rows beyond which a producer waits, if it has not filled a batch before.
const maxQueued = 1 << 20

var errProducerExited = errors.New("its goroutine exited before the last row")

func startProducer(ctx context.Context, request Request, produce Producer) *rowQueue {
	q := &rowQueue{
		maxBytes: int(memory.Of(ctx).Cap(maxQueued)),
		pending:  vector.TableOf(request.Columns),
		arrived:  make(chan struct{}, 1),
		taken:    make(chan struct{}, 1),
		ended:    make(chan struct{}),
		err:      errProducerExited, // stays if it calls runtime.Goexit
	}
	q.ctx, q.stop = context.WithCancel(ctx)
	request.Conditions = nil // they cannot be tested any more
	go func() {
		defer close(q.ended)
		q.err = sqlerr.Guard(func() error { return produce(q.ctx, request, q.put) })
	}()
	return q
}

// put is the producer's sink.
func (q *rowQueue) put(columns []*vector.Vector, rows []vector.Row) error {
	for q.ctx.Err() == nil {
		if q.tryPut(columns, rows) {
			return nil
		}
		select {
		case <-q.taken:
		case <-q.ctx.Done():
		}
	}
	return context.Cause(q.ctx)
}

func (q *rowQueue) tryPut(columns []*vector.Vector, rows []vector.Row) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.pending.Len == 0 {
		wake(q.arrived)
	} else if q.pending.Len+len(rows) > vector.Size || q.pending.Used() > q.maxBytes {
		return false
	}
	q.pending.Append(columns, rows)
	return true
}

// take waits for rows, and replaces those of a table by them. It leaves that empty at the end of the stream.
func (q *rowQueue) take(into *vector.Table) error {
	into.Reset()
	for !q.tryTake(into) {
		select {
		case <-q.arrived:
		case <-q.ctx.Done():
			return context.Cause(q.ctx)
		case <-q.ended:
			if q.tryTake(into) {
				return nil
			}
			return q.failure()
		}
	}
	return nil
}

func (q *rowQueue) tryTake(empty *vector.Table) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.pending.Len == 0 {
		return false
	}
	*empty, *q.pending = *q.pending, *empty
	wake(q.taken)
	return true
}

// failure returns why the stream has ended, unless it is complete.
func (q *rowQueue) failure() error {
	if q.ctx.Err() != nil { // a producer may have stopped for that without a word
		return context.Cause(q.ctx)
	}
	if q.err == nil {
		return nil
	}
	return sqlerr.From(q.err, "FAILED_READ_FILE.NO_HINT")
}

// stopTimeout bounds the wait for a producer that is blocked in code that no context interrupts.
const stopTimeout = 100 * time.Millisecond

// close stops the producer, and waits for its deferred calls.
func (q *rowQueue) close() {
	q.stop()
	select {
	case <-q.ended:
	case <-time.After(stopTimeout):
	}
}

func wake(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}
