package buffer

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// workerRows is one worker's rows, in tables of bounded size, so that growing never copies more than the first.
type workerRows struct {
	tables []*vector.Table
	// The rows and the bytes of all tables but the last.
	rows, size int
}

// A worker's table is full at this many rows or bytes.
const (
	tableLen   = 64 * vector.Size
	tableBytes = 4 << 20
)

// Rows is the rows that workers have added and still hold.
type Rows struct {
	*Reservation
	Types   []*types.Type
	workers []workerRows // by worker
	sealed  *vector.Table
}

// NewRows returns no rows of these types.
func NewRows(r *run.Run, columns []*types.Type) *Rows {
	return reuse.Copy(&r.Store, Rows{Reservation: NewReservation(r), Types: columns, workers: reuse.Make[workerRows](&r.Store, r.Threads())})
}

// Open returns the table to which a worker adds its next batch.
func (c *Rows) Open(w *run.Worker) *vector.Table {
	p := &c.workers[w.Index]
	if len(p.tables) == 0 {
		p.tables = reuse.Make[*vector.Table](&c.Run.Store, 1)
		p.tables[0] = c.Run.NewTable(c.Types)
	} else if last := p.last(); last.Len > tableLen-vector.Size || last.Used() >= tableBytes {
		p.tables = append(p.tables, last.Successor())
		p.rows += last.Len
		p.size += last.Size()
	}
	return p.last()
}

func (p *workerRows) last() *vector.Table { return p.tables[len(p.tables)-1] }

// CountOf returns how many rows a worker holds.
func (c *Rows) CountOf(w *run.Worker) int {
	if p := &c.workers[w.Index]; len(p.tables) > 0 {
		return p.rows + p.last().Len
	}
	return 0
}

// Fits reports whether a worker may keep its rows, each of which will later need that many bytes more.
// All the rows together must also have numbers that fit 32 bits.
func (c *Rows) Fits(w *run.Worker, perRow int) bool {
	p := &c.workers[w.Index]
	rows := c.CountOf(w)
	return c.Hold(w, p.size+p.last().Size()+perRow*rows) && rows < (math.MaxInt32-vector.Size)/len(c.workers)-vector.Size
}

// take removes a worker's rows.
func (c *Rows) take(w *run.Worker) []*vector.Table {
	tables := c.workers[w.Index].tables
	c.workers[w.Index] = workerRows{}
	c.Hold(w, 0)
	return tables
}

// Drain removes a worker's rows, and passes them on.
func (c *Rows) Drain(w *run.Worker, visit func(columns []*vector.Vector, rows []vector.Row) error) error {
	tables := c.take(w)
	for i, table := range tables {
		tables[i] = nil
		if err := run.FirstError(c.Run.Err(), table.Each(visit)); err != nil {
			return err
		}
	}
	return nil
}

// SpillRest calls spill on each worker that still holds rows.
func (c *Rows) SpillRest(spill func(w *run.Worker) error) error {
	return c.Run.OnWorkers(len(c.workers), func(w *run.Worker) error {
		if c.CountOf(w) == 0 {
			return nil
		}
		return spill(w)
	})
}

// Tables returns the rows that have not been sealed, in the order of the workers that added them.
func (c *Rows) Tables() []*vector.Table {
	if c.workers == nil {
		return nil
	}
	tables := slices.Clip(c.workers[0].tables)
	for _, p := range c.workers[1:] {
		tables = append(tables, p.tables...)
	}
	return tables
}

// Seal returns all rows as one table, in the order of the workers that added them.
func (c *Rows) Seal() (_ *vector.Table, err error) {
	if c.sealed == nil {
		c.sealed, err = c.concat(c.Tables(), c.Run.Tasks)
		c.workers = nil
	}
	return c.sealed, err
}

// TakeOwn removes a worker's rows, and returns them as one table.
func (c *Rows) TakeOwn(w *run.Worker) (*vector.Table, error) {
	return c.concat(c.take(w), c.Run.InTurn)
}

// concat makes one table of several, and uses them up.
func (c *Rows) concat(tables []*vector.Table, tasks func(int, func(int) error) error) (*vector.Table, error) {
	if len(tables) == 1 {
		return tables[0], nil
	}
	if len(tables) > 1 {
		c.Run.Store.Abandon() // it may have one of the tables
	}
	all := vector.NewTable(c.Types)
	for _, table := range tables {
		all.Len += table.Len
	}
	if all.Len == 0 {
		return all, nil
	}
	return all, tasks(len(c.Types), func(column int) error {
		parts := make([]*vector.Column, len(tables))
		for i, table := range tables {
			parts[i] = table.Columns[column]
			table.Columns[column] = nil
		}
		all.Columns[column] = vector.Concat(parts, c.Run.Checkpoint)
		return nil
	})
}
