package sorting

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A window needs its partitions together, but not in order. So many rows are divided into buckets by the hash of their
// partition, and each split sorts a few buckets within the cache. Rows that must spill are sorted all together instead.

// rowsPerBucketSplit is about how many rows are sorted at once, and also the fewest that are worth dividing.
const rowsPerBucketSplit = 16 * vector.Size

func (s *Sorter) scatters(w *run.Worker) bool {
	return s.workers[w.Index].buckets != nil || s.Partitions > 0 && s.CountOf(w) >= rowsPerBucketSplit && !s.whole.Load()
}

// PartitionKeys picks the columns that divide a window's rows.
func (s *Sorter) PartitionKeys(columns []*vector.Vector) (by []*vector.Vector) {
	for _, key := range s.Keys[:s.Partitions] {
		by = append(by, columns[key.Column])
	}
	return by
}

// bucketsOf returns a worker's buckets, having moved to them any rows that it held before.
func (s *Sorter) bucketsOf(w *run.Worker) (*bucket.Rows, error) {
	own := &s.workers[w.Index]
	if own.buckets != nil {
		return own.buckets, nil
	}
	own.buckets = bucket.New(s.Columns)
	return own.buckets, s.Drain(w, func(columns []*vector.Vector, rows []vector.Row) error {
		own.buckets.Add(columns, s.PartitionKeys(columns), rows)
		return nil
	})
}

func (s *Sorter) scatter(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	buckets, err := s.bucketsOf(w)
	if err != nil {
		return err
	}
	// Twice the size leaves room for the rows to be given keys after all.
	buckets.Add(columns, s.PartitionKeys(columns), rows)
	if s.Hold(w, 2*buckets.Size()) && !s.whole.Load() {
		return nil
	}
	return s.unscatter(w)
}

// unscatter moves a worker's rows back from its buckets.
func (s *Sorter) unscatter(w *run.Worker) error {
	s.whole.Store(true)
	buckets := s.workers[w.Index].buckets
	s.workers[w.Index].buckets = nil
	if buckets == nil {
		return nil
	}
	return buckets.Drain(func(some *vector.Table) error {
		return run.FirstError(s.Run.Err(), some.Each(func(columns []*vector.Vector, rows []vector.Row) error { return s.appendKeyed(w, columns, rows) }))
	})
}

// BucketRanges returns the buckets to sort at a time.
// It returns nil if the rows are to be sorted all together, and sees to it that they can be.
func (s *Sorter) BucketRanges() (ranges []bucket.Range, _ error) {
	if !slices.ContainsFunc(s.workers, func(w sortWorker) bool { return w.buckets != nil }) {
		return nil, nil
	}
	if s.whole.Load() || s.Spilled() {
		return nil, s.Run.OnWorkers(len(s.workers), s.unscatter)
	}
	err := s.Run.OnWorkers(len(s.workers), func(w *run.Worker) error {
		buckets, err := s.bucketsOf(w)
		buckets.Flush()
		return err
	})
	if err != nil {
		return nil, err
	}
	most := s.mostPerSplit()
	for start := 0; start < bucket.Count; {
		last := order.Gallop(start, bucket.Count-1, func(n int) bool { return s.rowsIn(bucket.Range{Start: start, End: n + 1}) >= rowsPerBucketSplit })
		some := bucket.Range{Start: start, End: last + 1}
		if s.rowsIn(some) > most {
			return nil, s.Run.OnWorkers(len(s.workers), s.unscatter)
		}
		ranges = append(ranges, some)
		start = some.End
	}
	return ranges, nil
}

// mostPerSplit returns how many rows one worker may copy and sort, without using up the budget or keeping the others waiting.
func (s *Sorter) mostPerSplit() int {
	rows := s.rowsIn(bucket.All)
	bytes := 0
	for _, w := range s.workers {
		bytes += w.buckets.Size()
	}
	affordable := s.Run.Memory.Working() / (3*bytes/rows + 2*sortBytesPerRow)
	return max(min(rows, affordable)/max(len(s.workers), 2), 4*rowsPerBucketSplit)
}

func (s *Sorter) rowsIn(some bucket.Range) (rows int) {
	for _, w := range s.workers {
		rows += w.buckets.Len(some)
	}
	return rows
}

// AppendBuckets copies the rows that all workers have in some buckets.
func (s *Sorter) AppendBuckets(into *vector.Table, some bucket.Range) {
	for _, from := range s.workers {
		from.buckets.AppendTo(into, some)
	}
}
