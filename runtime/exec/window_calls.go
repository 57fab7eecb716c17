package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// compute returns a call's value for each row of the split.
func (r *windowReader) compute(call program.WindowCall) (*vector.Column, error) {
	switch call.Func {
	case program.OverFrame:
		r.findFrames(call)
		return r.aggregate(call)
	case program.Lead:
		return r.lead(call), nil
	case program.NthValue:
		r.findFrames(call)
		return r.nthValue(call), nil
	case program.PercentRank:
		return numbers(r, types.Double, func(i int32, p span) float64 {
			return float64(r.peers[i].start-p.start) / float64(max(p.end-p.start-1, 1))
		}), nil
	case program.CumeDist:
		return numbers(r, types.Double, func(i int32, p span) float64 {
			return float64(r.peers[i].end-p.start) / float64(p.end-p.start)
		}), nil
	default:
		return numbers(r, types.Int, r.ranker(call)), nil
	}
}

func numbers[T int32 | float64](r *windowReader, t *types.Type, at func(i int32, partition span) T) *vector.Column {
	column := vector.NewColumn(t)
	values := vector.Extend[T](column, len(r.order))
	for _, partition := range r.partitions {
		for i := partition.start; i < partition.end; i++ {
			values[i] = at(i, partition)
		}
	}
	return column
}

func (r *windowReader) ranker(call program.WindowCall) func(i int32, partition span) int32 {
	switch call.Func {
	case program.RowNumber:
		return func(i int32, p span) int32 { return i - p.start + 1 }
	case program.Rank:
		return func(i int32, p span) int32 { return r.peers[i].start - p.start + 1 }
	case program.DenseRank:
		rank := int32(0)
		return func(i int32, p span) int32 {
			if i == p.start {
				rank = 0
			}
			rank += int32(vector.Count(i == r.peers[i].start))
			return rank
		}
	default:
		return func(i int32, p span) int32 { return ntile(i-p.start, p.end-p.start, int32(call.N)) }
	}
}

// ntile returns the bucket of row i of n. The first n%buckets buckets have one row more than the rest.
func ntile(i, n, buckets int32) int32 {
	small, large := n/buckets, n%buckets
	if i < large*(small+1) {
		return i/(small+1) + 1
	}
	return large + (i-large*(small+1))/small + 1
}

// counted lists the rows that a call counts, and how many of them come before each row.
func (r *windowReader) counted(call program.WindowCall) (rows, before []int32) {
	for i := range r.order {
		before = append(before, int32(len(rows)))
		if !call.IgnoreNulls || !r.cell(call.Value, i).Null {
			rows = append(rows, int32(i))
		}
	}
	return rows, append(before, int32(len(rows)))
}

func (r *windowReader) lead(call program.WindowCall) *vector.Column {
	result := vector.NewColumn(r.sorter.Columns[call.Value])
	rows, before := r.counted(call)
	for _, partition := range r.partitions {
		for i := partition.start; i < partition.end; i++ {
			at := int(before[i]) + call.N
			if call.N > 0 {
				at = int(before[i+1]) + call.N - 1
			}
			switch {
			case call.N == 0:
				result.AppendCell(r.cell(call.Value, int(i)))
			case at >= int(before[partition.start]) && at < int(before[partition.end]):
				result.AppendCell(r.cell(call.Value, int(rows[at])))
			default:
				result.AppendCell(r.cell(call.Default, int(i)))
			}
		}
	}
	return result
}

func (r *windowReader) nthValue(call program.WindowCall) *vector.Column {
	result := vector.NewColumn(r.sorter.Columns[call.Value])
	rows, before := r.counted(call)
	for _, frame := range r.frames {
		if at := int(before[frame.start]) + call.N - 1; at < int(before[frame.end]) {
			result.AppendCell(r.cell(call.Value, int(rows[at])))
		} else {
			result.AppendCell(value.Null)
		}
	}
	return result
}

func (r *windowReader) findFrames(call program.WindowCall) {
	r.frames = r.frames[:0]
	for _, partition := range r.partitions {
		frame := span{partition.start, partition.start}
		for i := partition.start; i < partition.end; i++ {
			frame = span{r.locate(call.Start, i, partition, frame.start).start, r.locate(call.End, i, partition, frame.end).end}
			r.frames = append(r.frames, span{frame.start, max(frame.start, frame.end)})
		}
	}
}

// locate returns the rows that a bound stands for: a frame starts at their start or ends at their end.
// Bounds never move back, so a search starts from where that for the row before ended.
func (r *windowReader) locate(bound program.Bound, i int32, partition span, from int32) span {
	switch bound.Kind {
	case program.Rows:
		within := func(row int) int32 { return int32(min(max(row, int(partition.start)), int(partition.end))) }
		return span{within(int(i) + bound.Offset), within(int(i) + bound.Offset + 1)}
	case program.Peers:
		return r.peers[i]
	case program.Reach:
		edge := r.cell(bound.Edge, int(i))
		start := gallop(int(from), int(partition.end), func(j int) bool { return r.compare(bound, j, edge) >= 0 })
		return span{int32(start), int32(gallop(start, int(partition.end), func(j int) bool { return r.compare(bound, j, edge) > 0 }))}
	default:
		return partition
	}
}

// compare places row i's key before or after edge, in the window's order.
func (r *windowReader) compare(bound program.Bound, i int, edge value.Cell) int {
	key, direction := r.cell(bound.Key, i), r.sorter.Keys[r.sorter.Partitions]
	order := value.CompareCells(key, edge, r.sorter.Columns[bound.Key])
	if hasNull := key.Null || edge.Null; hasNull && !direction.NullsFirst || !hasNull && direction.Descending {
		return -order
	}
	return order
}
