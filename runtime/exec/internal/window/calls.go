package window

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// windowCall is a call's progress through a split.
type windowCall struct {
	program.WindowCall
	*reader
	frame span // of the last row computed
	// Two counts of the rows that are not NULL, which both only move forward: up to a row, and up to a number.
	before, target tally
	merger         *frameMerger
}

// tally is how many counted rows come before a row.
type tally struct{ row, count int }

func newWindowCall(r *reader, call program.WindowCall, start int) *windowCall {
	given := func(arg []program.Arg, written int) int {
		return value.Clamp(r.worker.Run.Integer(arg, int64(written)))
	}
	call.N = given(call.GivenN, call.N)
	call.Start.Offset = given(call.Start.GivenOffset, call.Start.Offset)
	call.End.Offset = given(call.End.GivenOffset, call.End.Offset)
	return &windowCall{WindowCall: call, reader: r, frame: span{-1, -1}, before: tally{row: start}, target: tally{row: start}}
}

func (c *windowCall) compute(rows []vector.Row, into *vector.Vector) error {
	switch {
	case c.Func == program.OverFrame:
		return c.aggregate(rows, into)
	case c.Func == program.NthValue:
		frames := c.findFrames(&c.WindowCall, rows, c.frame)
		for _, i := range rows {
			c.frame = frames.at(i)
			into.SetCell(i, c.nthValue())
		}
	case c.Func != program.Lead:
		c.rank(rows, into)
	case c.IgnoreNulls || c.blocks != nil:
		for _, i := range rows {
			into.SetCell(i, c.lead(c.batch.start+int(i), c.places.partitions.at(i)))
		}
	default:
		c.leadAll(rows, into)
	}
	return nil
}

// rank computes the functions of a row's place alone.
func (c *windowCall) rank(rows []vector.Row, into *vector.Vector) {
	partitions := &c.places.partitions
	peers := &c.places.peers
	first := c.batch.start
	size := func(i vector.Row) int { return partitions.ends[i] - partitions.starts[i] }
	switch c.Func {
	case program.RowNumber:
		setEach(vector.Values[int32](into), rows, func(i vector.Row) int32 { return int32(first + int(i) - partitions.starts[i] + 1) })
	case program.Rank:
		setEach(vector.Values[int32](into), rows, func(i vector.Row) int32 { return int32(peers.starts[i] - partitions.starts[i] + 1) })
	case program.DenseRank:
		setEach(vector.Values[int32](into), rows, func(i vector.Row) int32 { return int32(c.places.denseRanks[i]) })
	case program.Ntile:
		setEach(vector.Values[int32](into), rows, func(i vector.Row) int32 { return int32(ntile(first+int(i)-partitions.starts[i], size(i), c.N)) })
	case program.PercentRank:
		setEach(vector.Values[float64](into), rows, func(i vector.Row) float64 {
			return float64(peers.starts[i]-partitions.starts[i]) / float64(max(size(i)-1, 1))
		})
	case program.CumeDist:
		setEach(vector.Values[float64](into), rows, func(i vector.Row) float64 { return float64(peers.ends[i]-partitions.starts[i]) / float64(size(i)) })
	default: // the others read values, and compute takes them
	}
}

func setEach[T int32 | float64](values *[vector.Size]T, rows []vector.Row, of func(i vector.Row) T) {
	for _, i := range rows {
		values[i&vector.Mask] = of(i & vector.Mask)
	}
}

// ntile returns the bucket of row i of n. The first n%buckets buckets have one row more than the rest.
func ntile(i, n, buckets int) int {
	small := n / buckets
	large := n % buckets
	if i < large*(small+1) {
		return i/(small+1) + 1
	}
	return large + (i-large*(small+1))/small + 1
}

// counted returns the n-th counted row from a row on, where 0 is the first and -1 the last before it.
// If the split has none, the result is outside it.
func (c *windowCall) counted(from, n int) int {
	if !c.IgnoreNulls {
		return value.Clamp(int64(from) + int64(n))
	}
	for ; c.before.row < from; c.before.row++ {
		c.before.count += vector.Count(!c.cell(c.Value, c.before.row).Null)
	}
	want := value.Clamp(int64(c.before.count) + int64(n))
	if want < 0 {
		return -1
	}
	for ; c.target.row < c.end; c.target.row++ {
		if !c.cell(c.Value, c.target.row).Null {
			if c.target.count == want {
				break
			}
			c.target.count++
		}
	}
	return c.target.row
}

func (c *windowCall) lead(row int, partition span) value.Cell {
	at := row
	if c.N > 0 {
		at = c.counted(row+1, c.N-1)
	} else if c.N < 0 {
		at = c.counted(row, c.N)
	}
	if at < partition.start || at >= partition.end {
		return c.leadDefault(row)
	}
	return c.cell(c.Value, at)
}

func (c *windowCall) leadDefault(row int) value.Cell {
	if !c.HasDefault {
		return value.Null
	}
	return c.cell(c.Default, row)
}

// leadAll is lead for a batch in memory.
func (c *windowCall) leadAll(rows []vector.Row, into *vector.Vector) {
	var from keys.IDs
	var outside [vector.Size]vector.Row
	n := 0
	for _, i := range rows {
		partition := c.places.partitions.at(i)
		row := c.batch.start + int(i)
		wanted := int64(row) + int64(c.N)
		nearest := min(max(wanted, int64(partition.start)), int64(partition.end-1))
		from[i&vector.Mask] = c.memory.Order[nearest]
		outside[n&vector.Mask] = i
		n += vector.Count(nearest != wanted)
	}
	c.memory.Columns[c.Value].Gather(into, rows, &from, nil)
	if n == 0 {
		return
	}
	if !c.HasDefault {
		nulls := into.WriteNulls()
		for _, i := range outside[:n] {
			nulls[i&vector.Mask] = true
		}
		return
	}
	into.Decode(rows)
	into.Dictionary = nil
	for _, i := range outside[:n] {
		into.SetCell(i, c.cell(c.Default, c.batch.start+int(i)))
	}
}

func (c *windowCall) nthValue() value.Cell {
	if at := c.counted(c.frame.start, c.N-1); at < c.frame.end {
		return c.cell(c.Value, at)
	}
	return value.Null
}
