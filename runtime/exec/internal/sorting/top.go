package sorting

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// cutoff is the last of the top rows that some worker holds. A row that does not sort before it is not wanted.
type cutoff struct {
	key   string       // normalized
	cells []value.Cell // one for each of the sorter's keys
}

// leastPruned is the fewest rows that are worth sorting in the middle of a split.
const leastPruned = order.Few

// prune cuts a worker's rows, which are at least as many, down to the top ones. It shares their cutoff if that is the best.
func (s *Sorter) prune(w *run.Worker) error {
	all, err := s.sortOwn(w)
	if err != nil {
		return err
	}
	top := s.Open(w)
	all.appendTo(top, 0, len(all.Order))
	s.workers[w.Index].pruned = top.Len
	if len(s.Keys) == 0 {
		return nil
	}
	found := &cutoff{key: strings.Clone(s.keysOf(top).String(top.Len - 1))}
	for _, key := range s.Keys {
		found.cells = append(found.cells, batch.CloneCell(top.Columns[key.Column].Cell(top.Len-1)))
	}
	for {
		known := s.cutoff.Load()
		if known != nil && known.key <= found.key || s.cutoff.CompareAndSwap(known, found) {
			return nil
		}
	}
}

// tighten brings the cutoff up to date with a worker's rows. Many top rows are sorted only for the first cutoff.
func (s *Sorter) tighten(w *run.Worker) error {
	rows := s.CountOf(w)
	if rows < s.top || rows == s.workers[w.Index].pruned || s.top > vector.Size && s.cutoff.Load() != nil {
		return nil
	}
	return s.prune(w)
}

// cutoffTest is one worker's test of rows against a sorter's cutoff, before their other columns are loaded.
type cutoffTest struct {
	sorter *Sorter
	keys   []program.Slot // of some leading keys
	// final says that the keys are all of them, and that the rows go straight to the sorter. A tie then loses.
	final bool
	signs order.Signs
	tied  [vector.Size]vector.Row
}

// dropLosers drops the rows that sort after the cutoff. A key is loaded only if some row ties on those before it.
func (c *cutoffTest) dropLosers(b *batch.Batch) error {
	last := c.sorter.cutoff.Load()
	if last == nil {
		return nil
	}
	var tied []vector.Row
	for k, slot := range c.keys {
		column, err := b.Load(slot)
		if err != nil {
			return err
		}
		if k == 0 {
			b.Rows = order.Prefilter(&b.Kept, column, b.Rows, c.sorter.Keys[k], last.cells[k])
			tied = b.Rows
		}
		c.signs.Set(column, tied, c.sorter.Keys[k], last.cells[k])
		tied = c.signs.Tied(&c.tied, tied)
		if c.final && k == len(c.keys)-1 {
			for _, i := range tied {
				c.signs[i&vector.Mask] = 1
			}
		}
		b.Rows = c.signs.NotAfter(&b.Kept, b.Rows)
		if len(tied) == 0 {
			break
		}
	}
	return nil
}

// dropOvertaken drops the rows that lose to all of the last top rows of their batch. Where rows come in the reverse of
// the order that is wanted, each beats the cutoff, and this leaves only a few.
func (c *cutoffTest) dropOvertaken(b *batch.Batch) error {
	top := c.sorter.top
	if top == 0 || len(b.Rows)/4 < top || len(c.keys) == 0 {
		return nil
	}
	column, err := b.Load(c.keys[0])
	if err != nil {
		return err
	}
	key := c.sorter.Keys[0]
	latest := b.Rows[len(b.Rows)-top:]
	worst := column.Cell(latest[0])
	for _, i := range latest[1:] {
		if cell := column.Cell(i); order.Compare(cell, worst, column.Type, key) > 0 {
			worst = cell
		}
	}
	c.signs.Set(column, b.Rows, key, worst)
	b.Rows = c.signs.NotAfter(&b.Kept, b.Rows)
	return nil
}

// AppendTop is the Append step of a sorter that wants only its top rows.
func AppendTop(to *Sorter, step program.Append) run.Recipe {
	return func(w *run.Worker, _ batch.Operator) batch.Operator {
		into := to.target()
		test := reuse.New[cutoffTest](&w.Run.Store)
		test.sorter, test.final = into, true
		test.keys = reuse.Make[program.Slot](&w.Run.Store, len(into.Keys))
		for k, key := range into.Keys {
			test.keys[k] = step.Columns[key.Column]
		}
		columns := w.Vectors(len(step.Columns))
		for _, c := range into.omitted {
			columns[c] = vector.New(placeholder)
		}
		return func(b *batch.Batch) error {
			if err := test.dropLosers(b); err != nil {
				return err
			}
			if err := test.dropOvertaken(b); err != nil || len(b.Rows) == 0 {
				return err
			}
			for c, slot := range step.Columns {
				if slices.Contains(into.omitted, c) {
					continue
				}
				var err error
				columns[c], err = b.Load(slot)
				if err != nil {
					return err
				}
			}
			return b.InPieces(columns, func(rows []vector.Row) error { return into.Append(w, columns, rows) })
		}
	}
}

// target returns the sorter to which rows go for now.
func (s *Sorter) target() *Sorter {
	if s.narrow != nil {
		return s.narrow
	}
	return s
}

// LeadingKeys returns the slots of the first keys of this run that the scan of a top-k's pipeline gives.
func (s *Sorter) LeadingKeys(id program.PipelineID, top *program.TopK) []program.Slot {
	columns := lastAppend(&s.Run.Program.Pipelines[id]).Columns
	slots := reuse.Make[program.Slot](&s.Run.Store, len(s.Keys))[:0]
	for _, key := range s.Keys {
		if !slices.Contains(top.Keys, columns[key.Column]) {
			break
		}
		slots = append(slots, columns[key.Column])
	}
	return slots
}

// CutoffFilter returns one worker's filter of the rows that cannot be among the top ones, by some leading keys.
func (s *Sorter) CutoffFilter(keys []program.Slot) batch.Operator {
	test := &cutoffTest{sorter: s.target(), keys: keys}
	return test.dropLosers
}
