// Package unnest turns the elements of lists and streams into rows.
package unnest

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

type unnester struct {
	program.Unnest
	*batch.Repeater
	run  *run.Run
	next batch.Operator

	lists        []*vector.Vector
	loadElements batch.Loader
	lengths      [vector.Size]int32 // by the parent's row
	positions    [vector.Size]int32 // -1 for the row of an empty list
	indexes      [vector.Size]int32 // in a child column
	cells        [vector.Size]value.Cell
	// If consecutive is set, the child's rows are the positions of every list's child column from first on.
	consecutive bool
	first       int
}

// Step returns the recipe of a step that gives a row for each element of some lists.
func Step(r *run.Run, id program.PipelineID, step program.Unnest) run.Recipe {
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		child := w.StepBatch(id, run.ListElements, int(step.Position))
		u := &unnester{Unnest: step, Repeater: batch.NewRepeater(child), run: r, next: next, lists: make([]*vector.Vector, len(step.Lists))}
		if step.Streamed {
			u.loadElements = u.loadStreamed
			return u.drain
		}
		u.loadElements = u.loadListed
		return u.unnest
	}
}

// shortList is how many positions are written for a list whatever its length, so that short ones take no loop.
const shortList = 8

var firstPositions = [shortList]int32{0, 1, 2, 3, 4, 5, 6, 7}

func (u *unnester) unnest(b *batch.Batch) error {
	if err := b.LoadInto(u.lists, u.Lists); err != nil {
		return err
	}
	u.consecutive = u.measureConsecutive(b.Rows)
	if !u.consecutive {
		u.measure(b.Rows)
	}
	n := 0
	for _, i := range b.Rows {
		length := int(u.lengths[i&vector.Mask])
		position := 0
		if length == 0 && u.Outer {
			position = -1
		} else if length <= shortList && n+shortList < vector.Size {
			from := (*[shortList]vector.Row)(u.From[n:])
			from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7] = i, i, i, i, i, i, i, i
			*(*[shortList]int32)(u.positions[n:]) = firstPositions
			n += length
			continue
		}
		for ; position < length; position++ {
			u.From[n&vector.Mask] = i
			u.positions[n&vector.Mask] = int32(position)
			n++
			if n == vector.Size {
				if err := u.flush(b, n); err != nil {
					return err
				}
				n = 0
			}
		}
	}
	return u.flush(b, n)
}

// measureConsecutive is measure for child columns with the same spans, each of which starts where the last ends.
// It reports false for any other lists.
func (u *unnester) measureConsecutive(rows []vector.Row) bool {
	lead := u.lists[0]
	if u.Outer || !vector.IsDense(rows) || slices.ContainsFunc(u.lists, func(list *vector.Vector) bool {
		return list.Elements == nil || list != lead && !slices.Equal(list.Spans()[:len(rows)], lead.Spans()[:len(rows)])
	}) {
		return false
	}
	end, gaps := int32(0), int32(0)
	for i, span := range lead.Spans()[:len(rows)] {
		length := int32(span.Len())
		gaps |= (span.Start ^ end) * int32(vector.Count(length > 0))
		u.lengths[i&vector.Mask] = length
		end += length
	}
	u.first = 0
	return gaps == 0
}

// measure finds how many positions each row has.
func (u *unnester) measure(rows []vector.Row) {
	for l, list := range u.lists {
		list.Decode(rows)
		for _, i := range rows {
			length := listLength(list, i&vector.Mask)
			if known := u.lengths[i&vector.Mask]; l > 0 && length >= 0 && (known < 0 || known > length) {
				length = known
			}
			u.lengths[i&vector.Mask] = length
		}
	}
	for _, i := range rows {
		u.lengths[i&vector.Mask] = max(u.lengths[i&vector.Mask], 0)
	}
}

// listLength is negative for a NULL.
func listLength(list *vector.Vector, i vector.Row) int32 {
	switch {
	case list.Elements != nil:
		span := list.Spans()[i]
		return span.End - span.Start
	case list.Nulls()[i]:
		return -1
	default:
		return int32(value.List(vector.Values[string](list)[i]).Len())
	}
}

func (u *unnester) loadListed(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
	list := u.lists[slices.Index(u.Elements, slot)]
	if u.consecutive {
		list.Elements.Load(into, rows, u.first)
		return nil
	}
	if list.Elements != nil && list.Elements.Len() > 0 {
		u.gatherElements(list, rows, into)
		return nil
	}
	n := int(rows[len(rows)-1]) + 1
	for i, position := range u.positions[:n] {
		u.cells[i] = value.Null
		if parent := u.From[i] & vector.Mask; position >= 0 && position < listLength(list, parent) {
			u.cells[i] = value.List(vector.Values[string](list)[parent]).At(int(position))
		}
	}
	into.Reset()
	into.SetCells(u.cells[:n])
	return nil
}

// gatherElements takes values from a child column, where strings may be codes.
func (u *unnester) gatherElements(list *vector.Vector, rows []vector.Row, into *vector.Vector) {
	spans := list.Spans()
	padded := 0
	isPadding := func(i vector.Row) bool {
		return uint32(u.positions[i&vector.Mask]) >= uint32(spans[u.From[i&vector.Mask]&vector.Mask].Len())
	}
	for _, i := range rows {
		padding := vector.Count(isPadding(i))
		u.indexes[i&vector.Mask] = (spans[u.From[i&vector.Mask]&vector.Mask].Start + u.positions[i&vector.Mask]) & int32(padding-1)
		padded += padding
	}
	list.Elements.Gather(into, rows, &u.indexes, nil)
	if padded == 0 {
		return
	}
	nulls := into.WriteNulls()
	for _, i := range rows {
		nulls[i&vector.Mask] = nulls[i&vector.Mask] || isPadding(i)
	}
}

// drain is unnest for streams. It stops one as soon as no more rows are wanted.
func (u *unnester) drain(b *batch.Batch) error {
	handles, err := b.Load(u.Lists[0])
	if err != nil {
		return err
	}
	streams := b.Context.Streams
	n := 0
	b.Context.Streams = nil
	var kept value.Arena
	add := func(i vector.Row, position int32, cell value.Cell) bool {
		cell.V = value.Packed(kept.Copy(string(cell.V)))
		u.From[n] = i
		u.positions[n] = position
		u.cells[n] = cell
		n++
		if n == vector.Size {
			err = u.flush(b, n)
			n = 0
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
			return u.run.ErrorAt(u.Site, failure)
		}
		if err != nil || empty && u.Outer && !add(i, -1, value.Null) {
			return err
		}
	}
	return u.flush(b, n)
}

func (u *unnester) loadStreamed(_ program.Slot, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	into.SetCells(u.cells[:rows[len(rows)-1]+1])
	return nil
}

func (u *unnester) flush(b *batch.Batch, n int) error {
	if err := u.run.Err(); err != nil {
		return err
	}
	child := u.Begin(b, n)
	child.DeferTo(&u.loadElements, u.Elements)
	positions := child.Write(u.Position)
	*vector.Values[int32](positions) = u.positions
	if u.Outer {
		for _, i := range child.Rows {
			if u.positions[i] < 0 {
				positions.SetCell(i, value.Null)
			}
		}
	}
	err := u.next.Then(child)
	u.first += n
	return err
}
