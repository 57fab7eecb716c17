package window

import (
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// span is the rows from start up to end.
type span struct{ start, end int }

// spans is a span for each row of a batch.
type spans struct{ starts, ends [vector.Size]int }

func (s *spans) at(i vector.Row) span { return span{s.starts[i&vector.Mask], s.ends[i&vector.Mask]} }

// places is where the rows of a batch stand.
type places struct {
	partitions, peers spans
	denseRanks        [vector.Size]int
}

// place is where one row stands.
type place struct {
	partition, peers span
	denseRank        int
}

func (r *reader) findPlaces() {
	partition := r.last.partition
	places := &r.places
	for row, end := r.batch.start, r.batch.end; row < end; {
		if row >= partition.end {
			partition = span{row, r.partitionEnd(row)}
		}
		first := r.batch.start
		stop := min(partition.end, end)
		for ; row < stop; row++ {
			places.partitions.starts[(row-first)&vector.Mask] = partition.start
			places.partitions.ends[(row-first)&vector.Mask] = partition.end
		}
	}
	r.last.partition = partition
	if r.ranked {
		r.findPeers()
	}
}

func (r *reader) findPeers() {
	peers := r.last.peers
	rank := r.last.denseRank
	places := &r.places
	for i := range r.batch.end - r.batch.start {
		row := r.batch.start + i
		partition := places.partitions.at(vector.Row(i))
		if row >= peers.end {
			peers = span{row, row + 1}
			if r.blocks != nil || peers.end < partition.end && r.memory.Ties[peers.end] {
				peers.end = r.peersEnd(row, partition.end)
			}
			rank = rank*vector.Count(row != partition.start) + 1
		}
		places.peers.starts[i&vector.Mask] = peers.start
		places.peers.ends[i&vector.Mask] = peers.end
		places.denseRanks[i&vector.Mask] = rank
	}
	r.last.peers, r.last.denseRank = peers, rank
}

// findFrames sets the frames of some rows of the batch. Bounds never move back, so they are sought from the frame of an earlier row.
func (r *reader) findFrames(call *program.WindowCall, rows []vector.Row, earlier span) *spans {
	frames := &r.frames
	r.locate(&frames.starts, &call.Start, rows, earlier.start, 0)
	r.locate(&frames.ends, &call.End, rows, earlier.end, 1)
	for _, i := range rows {
		frames.ends[i&vector.Mask] = max(frames.starts[i&vector.Mask], frames.ends[i&vector.Mask])
	}
	return frames
}

// locate sets where the rows that a bound stands for start, or with past = 1 where they end.
func (r *reader) locate(into *[vector.Size]int, bound *program.Bound, rows []vector.Row, from, past int) {
	partitions := &r.places.partitions
	switch bound.Kind {
	case program.Rows:
		shift := int64(r.batch.start) + int64(bound.Offset) + int64(past)
		for _, i := range rows {
			i &= vector.Mask
			into[i] = min(max(value.Clamp(int64(i)+shift), partitions.starts[i]), partitions.ends[i])
		}
	case program.Reach:
		for _, i := range rows {
			edge := r.cell(bound.Edge, r.batch.start+int(i))
			from = order.Gallop(max(from, partitions.starts[i]), partitions.ends[i], func(j int) bool { return r.compare(bound, j, edge) >= past })
			into[i] = from
		}
	case program.Peers:
		r.places.peers.copyEdges(into, past, r.batch.end-r.batch.start)
	default:
		partitions.copyEdges(into, past, r.batch.end-r.batch.start)
	}
}

func (s *spans) copyEdges(into *[vector.Size]int, past, n int) {
	if past == 0 {
		copy(into[:n], s.starts[:])
	} else {
		copy(into[:n], s.ends[:])
	}
}

// compare places row i's key before or after edge, in the window's order.
func (r *reader) compare(bound *program.Bound, i int, edge value.Cell) int {
	return order.Compare(r.cell(bound.Key, i), edge, r.sorter.Columns[bound.Key], r.sorter.Keys[r.sorter.Partitions])
}
