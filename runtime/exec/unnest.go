package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

type unnester struct {
	program.Unnest
	*repeater
	run  *run
	next operator

	cells     [vector.Size]value.Cell
	positions [vector.Size]int32 // -1 for the row of an empty list
}

func (f *flow) unnest(id program.PipelineID, step program.Unnest) recipe {
	return func(w *worker, next operator) operator {
		child := w.stepBatch(id, listElements, int(step.Element))
		u := &unnester{Unnest: step, repeater: newRepeater(child), run: f.run, next: next}
		if step.Streamed {
			return u.drain
		}
		return u.unnest
	}
}

func (u *unnester) unnest(b *batch) error {
	lists, err := b.load(u.List)
	if err != nil {
		return err
	}
	n := 0
	for _, i := range b.Rows {
		list, position := value.List(lists.Cell(i).V), 0
		if list.Len() == 0 && u.Outer {
			position = -1
		}
		for ; position < list.Len(); position++ {
			u.from[n], u.positions[n], u.cells[n] = i, int32(position), value.Null
			if position >= 0 {
				u.cells[n] = list.At(position)
			}
			if n++; n == vector.Size {
				if err := u.flush(b, n); err != nil {
					return err
				}
				n = 0
			}
		}
	}
	return u.flush(b, n)
}

// drain is unnest for streams. It stops one as soon as no more rows are wanted.
func (u *unnester) drain(b *batch) error {
	handles, err := b.load(u.List)
	if err != nil {
		return err
	}
	streams, n := b.Context.Streams, 0
	b.Context.Streams = nil
	var kept value.Arena
	add := func(i vector.Row, position int32, cell value.Cell) bool {
		cell.V = value.Packed(kept.Copy(string(cell.V)))
		u.from[n], u.positions[n], u.cells[n] = i, position, cell
		if n++; n == vector.Size {
			n, err = 0, u.flush(b, n)
			kept.Reset()
		}
		return err == nil
	}
	for _, i := range b.Rows {
		var failure error
		empty := true
		if handle := handles.Cell(i); !handle.Null {
			failure = streams.At(handle.V)(func(cell value.Cell) bool {
				empty = false
				return add(i, 0, cell) // no query can name the position
			})
		}
		if failure != nil && err == nil {
			return u.run.errorAt(u.Site, failure)
		}
		if err != nil || empty && u.Outer && !add(i, -1, value.Null) {
			return err
		}
	}
	return u.flush(b, n)
}

func (u *unnester) flush(b *batch, n int) error {
	if err := u.run.err(); err != nil {
		return err
	}
	child := u.begin(b, n)
	positions, elements := child.write(u.Position), child.write(u.Element)
	*vector.Values[int32](positions) = u.positions
	elements.SetCells(u.cells[:n])
	if u.Outer {
		for _, i := range child.Rows {
			if u.positions[i] < 0 {
				positions.SetCell(i, value.Null)
			}
		}
	}
	return u.next.then(child)
}
