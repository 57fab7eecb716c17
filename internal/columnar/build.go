package columnar

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A block ends when it has this many rows, or its plain form this many bytes.
const (
	blockRows  = 16 * vector.Size
	blockBytes = 8 << 20
)

// Build returns the table of the rows that produce gives to its sink, in that order. The names in schema are distinct.
func Build(schema []types.Field, options Options, produce func(source.Sink) error) (*Table, error) {
	t := (&Table{schema: schema, store: newStore(options)}).Retain()
	b := &builder{Table: t, idle: make(chan *worker, max(options.Threads, 1)+1)}
	for _, field := range schema {
		b.shared = append(b.shared, newColumn(field.Type, t.store))
	}
	for range cap(b.idle) {
		b.idle <- newWorker(schema)
	}
	b.filling = <-b.idle
	err := sqlerr.Guard(func() error { return produce(b.add) })
	if err == nil {
		b.flush()
	}
	b.running.Wait()
	if err == nil {
		err = b.err()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	for i, field := range schema {
		t.columns = append(t.columns, b.shared[i].summary(t.rows, field.Type.Layout().IsInteger()))
	}
	return t, nil
}

// builder gathers one block's rows while other goroutines encode those before.
type builder struct {
	*Table
	shared []*column

	filling *worker
	idle    chan *worker
	running sync.WaitGroup
	failure atomic.Pointer[error]
}

type worker struct {
	*encoder
	rows *vector.Table
}

// newWorker leaves strings that arrive as codes so, which spares copying and hashing each.
func newWorker(schema []types.Field) *worker {
	w := &worker{newEncoder(), vector.TableOf(schema)}
	for i, field := range schema {
		if !field.Type.IsNested() {
			w.rows.Columns[i] = vector.NewCodedColumn(field.Type)
		}
	}
	return w
}

func (w *worker) restart() {
	for _, c := range w.rows.Columns {
		c.Restart()
	}
	w.rows.Len = 0
}

func (b *builder) err() error {
	if failure := b.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (b *builder) add(columns []*vector.Vector, rows []vector.Row) error {
	for len(rows) > 0 {
		gathered := b.filling.rows
		n := min(len(rows), blockRows-gathered.Len)
		gathered.Append(columns, rows[:n])
		rows = rows[n:]
		if gathered.Len == blockRows || plainSize(gathered) >= blockBytes {
			b.flush()
		}
	}
	return b.err()
}

func plainSize(rows *vector.Table) (size int) {
	for _, c := range rows.Columns {
		size += c.DataSize()
	}
	return size
}

// flush starts encoding the rows that have been gathered, and waits for a worker to gather more.
func (b *builder) flush() {
	w := b.filling
	if w.rows.Len == 0 {
		return
	}
	next := &block{w.rows.Len, make([]chunk, len(b.schema))}
	b.blocks = append(b.blocks, next)
	b.rows += int64(next.rows)
	b.running.Go(func() {
		if err := sqlerr.Guard(func() error { return b.encode(w, next) }); err != nil {
			b.failure.CompareAndSwap(nil, &err)
		}
		w.restart()
		b.idle <- w
	})
	b.filling = <-b.idle
}

func (b *builder) encode(w *worker, into *block) error {
	for i, c := range w.rows.Columns {
		k, err := b.encodeColumn(w.encoder, c, b.shared[i])
		if err != nil {
			return err
		}
		into.chunks[i] = k
		b.shared[i].observe(c.Type, w.hashesOf(c), k.Bounds)
	}
	return nil
}

// WithDistinctNames returns the columns of a result under names by which a table's columns can be told apart.
func WithDistinctNames(schema []types.Field) []types.Field {
	schema = slices.Clone(schema)
	taken := map[string]bool{}
	for i := range schema {
		for taken[strings.ToLower(schema[i].Name)] {
			schema[i].Name += "_"
		}
		taken[strings.ToLower(schema[i].Name)] = true
	}
	return schema
}
