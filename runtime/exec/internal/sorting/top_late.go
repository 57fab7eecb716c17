package sorting

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The columns of a scan that a top-k only carries are late: the rows compete without them in a narrow sorter,
// and the splits of the winners are then opened again. So only the pages that hold a winner are read.

// maxLateRows bounds the top rows for which that is done. More would be on nearly every page.
const maxLateRows = 64 * vector.Size

// lastAppend returns the step by which a top-k's pipeline ends.
func lastAppend(p *program.Pipeline) program.Append { return p.Steps[len(p.Steps)-1].(program.Append) }

// lateColumns returns the sorter's columns that come from the scan, and that nothing has to load before.
func lateColumns(p *program.Pipeline, from program.Scan, sorter program.Sorter) (late []int) {
	before := program.Pipeline{Slots: p.Slots, Steps: p.Steps[:len(p.Steps)-1]}
	loaded, _ := before.Carried(0)
	for c, slot := range lastAppend(p).Columns {
		isKey := slices.ContainsFunc(sorter.Keys, func(key program.SortKey) bool { return key.Column == c })
		if from.Gives(slot) && !isKey && !slices.Contains(loaded, slot) {
			late = append(late, c)
		}
	}
	return late
}

// fetchLate gives the top sorter the winners of its narrow one, with all their columns.
func fetchLate(drive run.Driver, id program.PipelineID, top *Sorter, from *topScan) error {
	narrow := top.narrow
	step := lastAppend(&top.Run.Program.Pipelines[id])
	top.narrow = nil
	defer narrow.Release()
	enter := func(w *run.Worker) (*batch.Batch, batch.Operator) { return w.Batch(id), AppendTop(top, step)(w, nil) }
	return narrow.eachPiece(func(rows *vector.Table) error {
		won := newWinners(rows, step.Columns, narrow.omitted, from.position)
		return drive(run.Input{Splits: len(won.splits), NewReader: func(*run.Worker) source.Reader {
			loaded := make([]*vector.Vector, len(top.Columns))
			for _, c := range won.late {
				loaded[c] = vector.New(top.Columns[c])
			}
			return &winnerReader{Reader: from.scan.NewReader(), winners: won, loaded: loaded}
		}}, enter)
	})
}

// eachPiece passes on the top rows in order, in tables of about batch.PieceSize bytes.
func (s *Sorter) eachPiece(visit func(*vector.Table) error) error {
	in, err := s.Read()
	if err != nil {
		return err
	}
	stored := s.Types[:len(s.Columns)]
	columns := make([]*vector.Vector, len(stored))
	for c, t := range stored {
		columns[c] = vector.New(t)
	}
	reader := in.NewReader(nil)
	piece := vector.NewTable(stored)
	wanted := s.top
	for split := range in.Splits {
		if err := reader.Open(split); err != nil {
			return err
		}
		for wanted > 0 {
			n, err := reader.Next()
			if err := run.FirstError(err, s.Run.Err()); err != nil {
				return err
			}
			if n == 0 {
				break
			}
			rows := vector.First(min(n, wanted))
			wanted -= len(rows)
			for c, column := range columns {
				if err := reader.Load(c, rows, column); err != nil {
					return err
				}
			}
			piece.Append(columns, rows)
			if piece.Used() < batch.PieceSize {
				continue
			}
			if err := visit(piece); err != nil {
				return err
			}
			piece.Reset()
		}
	}
	if piece.Len == 0 {
		return nil
	}
	return visit(piece)
}

// winners is rows of a narrow sorter, in the order of the scan.
type winners struct {
	rows      *vector.Table
	slots     []program.Slot // of the columns
	late      []int
	positions []int64   // of the rows
	splits    [][]int32 // the rows, for each split that has any
}

func newWinners(rows *vector.Table, slots []program.Slot, late []int, position program.Slot) *winners {
	w := &winners{rows: rows, slots: slots, late: late, positions: vector.Slice[int64](rows.Columns[slices.Index(slots, position)])}
	ordered := make([]int32, rows.Len)
	for i := range ordered {
		ordered[i] = int32(i)
	}
	slices.SortStableFunc(ordered, func(a, b int32) int { return cmp.Compare(w.positions[a], w.positions[b]) })
	start := 0
	for i, row := range ordered {
		if i+1 == len(ordered) || w.positions[ordered[i+1]]>>rowBits != w.positions[row]>>rowBits {
			w.splits = append(w.splits, ordered[start:i+1])
			start = i + 1
		}
	}
	return w
}

// winnerReader gives winners in the slots that they came from. A join may have made several of one row of the scan.
type winnerReader struct {
	source.Reader
	*winners
	rest []int32 // of the split

	// The scan's batch has the positions from start up to end, and the winners are among its rows in wanted.
	start, end int64
	wanted     []vector.Row
	loaded     []*vector.Vector // by column, for those that are late

	// Each row of the current batch is this winner, and this row of the scan's batch.
	winner  keys.IDs
	scanned [vector.Size]vector.Row
}

func (r *winnerReader) Open(split int) error {
	r.rest = r.splits[split]
	own := int(r.positions[r.rest[0]] >> rowBits)
	r.start, r.end = positionOf(own, 0), positionOf(own, 0)
	return r.Reader.Open(own)
}

func (r *winnerReader) Next() (n int, _ error) {
	if len(r.rest) == 0 {
		return 0, nil
	}
	if r.positions[r.rest[0]] >= r.end {
		if err := r.advance(); err != nil {
			return 0, err
		}
	}
	for ; n < min(len(r.rest), vector.Size) && r.positions[r.rest[n]] < r.end; n++ {
		r.winner[n] = r.rest[n]
		r.scanned[n] = vector.Row(r.positions[r.rest[n]] - r.start)
	}
	r.rest = r.rest[n:]
	return n, nil
}

// advance moves the scan to the batch of the next winner, and loads the late columns of all the winners in it.
func (r *winnerReader) advance() error {
	for r.positions[r.rest[0]] >= r.end {
		n, err := r.Reader.Next()
		if err != nil {
			return err
		}
		if n == 0 {
			return sqlerr.New("FAILED_READ_FILE", "a table had fewer rows when it was read again for the same query")
		}
		r.start = r.end
		r.end += int64(n)
	}
	r.wanted = r.wanted[:0]
	for _, row := range r.rest {
		if r.positions[row] >= r.end {
			break
		}
		r.wanted = append(r.wanted, vector.Row(r.positions[row]-r.start))
	}
	r.wanted = slices.Compact(r.wanted)
	for _, c := range r.late {
		if err := r.Reader.Load(int(r.slots[c]), r.wanted, r.loaded[c]); err != nil {
			return err
		}
	}
	return nil
}

func (r *winnerReader) Load(slot int, rows []vector.Row, into *vector.Vector) error {
	if c := slices.Index(r.slots, program.Slot(slot)); slices.Contains(r.late, c) {
		into.Gather(rows, r.loaded[c], &r.scanned)
	} else {
		r.rows.Columns[c].Gather(into, rows, &r.winner, nil)
	}
	return nil
}
