// Package window computes window functions over the rows of a sorter.
package window

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// rowsPerWindowSplit is the least size of a split, which holds whole partitions.
const rowsPerWindowSplit = 8 * maxPageSize

// split gives the rows of a split: some of all the sorted rows, or all of some that it sorts.
type split func(r *reader) (*pagedRows, span, error)

// Input returns the rows of a sorter, with a column for each call. If there are aggregates, leaves gives a worker
// the operator that adds rows to states of their own.
func Input(rows *sorting.Sorter, from program.Window, leaves func(*run.Worker) batch.Operator) (run.Input, error) {
	splits, err := splitsOf(rows)
	if err != nil {
		return run.Input{}, err
	}
	return run.Input{Splits: len(splits), NewReader: func(w *run.Worker) source.Reader {
		r := &reader{Window: from, worker: w, splits: splits, leaves: leaves, ranked: slices.ContainsFunc(from.Calls, needsPeers)}
		w.Run.BeginContext(&r.context)
		return r
	}}, nil
}

func splitsOf(s *sorting.Sorter) (splits []split, _ error) {
	ranges, err := s.BucketRanges()
	if err != nil {
		return nil, err
	}
	if ranges != nil {
		return bucketSplits(s, ranges), nil
	}
	rows, err := sortIntoPages(s)
	if err != nil {
		return nil, err
	}
	all := pager{pagedRows: rows}
	for start := 0; start < rows.count; {
		some := span{start, all.partitionEnd(min(start+rowsPerWindowSplit, rows.count) - 1)}
		splits = append(splits, func(*reader) (*pagedRows, span, error) { return rows, some, nil })
		start = some.end
	}
	return splits, nil
}

func needsPeers(call program.WindowCall) bool {
	switch call.Func {
	case program.Rank, program.DenseRank, program.PercentRank, program.CumeDist:
		return true
	default:
		return call.Start.Kind == program.Peers || call.End.Kind == program.Peers
	}
}

// reader gives the sorted rows, and computes a call for those rows of a batch that turn out to need it.
type reader struct {
	program.Window
	pager
	worker  *run.Worker
	splits  []split
	ranked  bool // whether some call needs to know a row's peers
	buckets *bucketSorter
	leaves  func(*run.Worker) batch.Operator
	context fn.Context

	// sizer is that of the batches, and leafSizer that of the rows that are given states.
	sizer, leafSizer batch.Sizer
	trees            []*stateTrees // the latest first

	calls     []*windowCall
	batch     span
	end       int // of the split
	last      place
	places    places
	frames    spans // of the call that is being computed
	batchPage *page // kept, so that the batch's strings outlive the cache
}

func (r *reader) Open(split int) error {
	rows, own, err := r.splits[split](r)
	if err != nil {
		return err
	}
	r.pager = pager{pagedRows: rows}
	r.batch = span{own.start, own.start}
	r.end = own.end
	r.last = place{}
	r.calls = r.calls[:0]
	r.trees = nil
	for _, call := range r.Calls {
		r.calls = append(r.calls, newWindowCall(r, call, own.start))
	}
	return nil
}

func (r *reader) Next() (int, error) {
	start := r.batch.end
	if start > r.batch.start {
		r.sizer.Learn(start-r.batch.start, batch.MadeIn(&r.context))
	}
	if start == r.end {
		return 0, nil
	}
	last := start | min(vector.Mask, r.pageSize()-1)
	r.batch = span{start, min(last+1, start+r.sizer.Rows(), r.end)}
	r.batchPage = r.page(start)
	r.context.Reset()
	r.findPlaces()
	return r.batch.end - start, nil
}

func (r *reader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if call := column - len(r.sorter.Columns); call >= 0 {
		into.Reset()
		return r.calls[call].compute(rows, into)
	}
	return r.batchPage.Load(column, r.inPage(r.batch.start), rows, into)
}

func (r *reader) Close() error { return nil }
