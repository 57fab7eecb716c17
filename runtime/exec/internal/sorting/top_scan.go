package sorting

import (
	"math"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A row's position is the number of its split, and in this many low bits its place among the rows that the split gives.
const rowBits = 36

func positionOf(split int, row int64) int64 { return int64(split)<<rowBits + row }

// topScan is a scan whose rows go to a top-k. It takes the most promising splits first, and skips what cannot beat the cutoff.
type topScan struct {
	position program.Slot
	keys     []program.Slot // see [Sorter.LeadingKeys]
	scan     source.Scan
	summary  source.Summarized
	sorter   *Sorter
	// ranked has the splits in the order in which they are read, or is nil if none may be skipped.
	ranked []rankedSplit
}

type rankedSplit struct {
	split int
	best  string // see bestKey
}

// TopInput returns the rows of a scan whose pipeline ends in the top-k of a sorter.
func TopInput(top *Sorter, id program.PipelineID, from program.Scan, scan source.Scan) run.Input {
	p := &top.Run.Program.Pipelines[id]
	s := &topScan{position: from.TopK.Position, keys: top.LeadingKeys(id, from.TopK), scan: scan, summary: source.SummaryOf(scan), sorter: top}
	in := run.Input{Splits: scan.Splits(), Scan: scan}
	in.NewReader = func(w *run.Worker) source.Reader { return &topReader{Reader: scan.NewReader(), topScan: s, worker: w} }
	rows := s.knownRows()
	if rows == 0 {
		return in
	}
	if late := lateColumns(p, from, top.Sorter); len(late) > 0 && top.top <= maxLateRows && rows > int64(max(top.top, vector.Size)) {
		top.narrow = New(top.Run, top.Sorter, late)
		s.sorter = top.narrow
		in.Finish = func(drive run.Driver) error { return fetchLate(drive, id, top, s) }
	}
	if len(s.keys) > 0 {
		s.rank()
	}
	return in
}

// knownRows returns the number of rows, or 0 unless every split is summarized and each row's position is its own.
func (s *topScan) knownRows() (all int64) {
	if int64(s.scan.Splits()) > math.MaxInt64>>rowBits {
		return 0
	}
	for split := range s.scan.Splits() {
		rows := s.summary.Rows(split)
		if rows == 0 || rows>>rowBits != 0 {
			return 0
		}
		all += rows
	}
	return all
}

func (s *topScan) rank() {
	for split := range s.scan.Splits() {
		best := s.bestKey(split, 0, s.bounds(split, 0, s.keys[0]))
		s.ranked = append(s.ranked, rankedSplit{split, best})
	}
	slices.SortStableFunc(s.ranked, func(a, b rankedSplit) int { return strings.Compare(a.best, b.best) })
}

// bounds describes a slot in the rows of a split from the given one on.
func (s *topScan) bounds(split int, row int64, slot program.Slot) source.Bounds {
	if slot == s.position {
		return source.Bounds{NoNulls: true, HasRange: true, Min: value.Pack(positionOf(split, row)), Max: value.Pack[int64](math.MaxInt64)}
	}
	return s.summary.Bounds(split, int(slot))
}

// bestKey returns as much as is known of a normalized key that no row sorts before. The rows are those of a split
// from the given one on, whose first key is within bounds.
func (s *topScan) bestKey(split int, row int64, first source.Bounds) string {
	var best []byte
	for k, slot := range s.keys {
		key := s.sorter.Keys[k]
		bounds := first
		if k > 0 {
			bounds = s.bounds(split, row, slot)
		}
		cell, known := bestValue(bounds, s.sorter.Columns[key.Column], key)
		if !known {
			break
		}
		best = order.AppendKey(best, cell, s.sorter.Columns[key.Column], key)
	}
	return string(best)
}

// bestValue returns a cell that none within bounds sorts before, if one is known.
func bestValue(bounds source.Bounds, t *types.Type, key program.SortKey) (value.Cell, bool) {
	switch {
	case bounds.OnlyNulls || key.NullsFirst && !bounds.NoNulls:
		return value.Null, true
	case key.Descending:
		ceiling, known := bounds.Ceiling(t)
		return value.Some(ceiling), known
	default:
		return value.Some(bounds.Min), bounds.HasRange
	}
}

// loses reports whether every row sorts after the cutoff, given their best key.
func (s *topScan) loses(best string) bool {
	last := s.sorter.cutoff.Load()
	return last != nil && best > last.key
}

// topReader gives the batches of a topScan that may hold a top row. If the split has pages, it starts with the best,
// and then goes through the split again for the others.
type topReader struct {
	source.Reader
	*topScan
	worker *run.Worker

	split      int
	start, end int64 // of the current batch
	pages      []rankedPage
	page       int // the first that does not end before the batch
	// head is the best page. The batches that overlap it are given while headOnly is set, and not again.
	head     rankedPage
	headOnly bool
	// The rest of the split is skipped once best loses.
	best string
}

type rankedPage struct {
	start, end int64
	best       string
}

func (r *topReader) Open(turn int) error {
	r.split = turn
	r.best = ""
	r.pages = r.pages[:0]
	r.head = rankedPage{}
	r.headOnly = false
	if err := r.sorter.tighten(r.worker); err != nil {
		return err
	}
	if r.ranked != nil {
		r.split, r.best = r.ranked[turn].split, r.ranked[turn].best
	}
	if r.loses(r.best) {
		return nil
	}
	if err := r.rewind(); err != nil || r.ranked == nil || r.keys[0] == r.position {
		return err
	}
	return r.rankPages()
}

func (r *topReader) rewind() error {
	r.start = 0
	r.end = 0
	r.page = 0
	return r.Reader.Open(r.split)
}

func (r *topReader) rankPages() error {
	pages, err := source.PagesOf(r.Reader, int(r.keys[0]))
	if len(pages) == 0 {
		return err
	}
	for _, page := range pages {
		r.pages = append(r.pages, rankedPage{page.Start, page.End, r.bestKey(r.split, page.Start, page.Bounds)})
	}
	head := slices.MinFunc(r.pages, func(a, b rankedPage) int { return strings.Compare(a.best, b.best) })
	if head.start > 0 {
		r.head, r.headOnly = head, true
	}
	return nil
}

func (r *topReader) Next() (int, error) {
	for !r.loses(r.best) {
		n, err := r.Reader.Next()
		if err != nil {
			return 0, err
		}
		r.start = r.end
		r.end += int64(n)
		inHead := r.head.start < r.end && r.start < r.head.end
		switch {
		case r.headOnly && (n == 0 || r.start >= r.head.end):
			r.headOnly = false
			if err := run.FirstError(r.sorter.tighten(r.worker), r.rewind()); err != nil {
				return 0, err
			}
		case n == 0 || inHead == r.headOnly && !r.pagesLose():
			return n, nil
		}
	}
	return 0, nil
}

// pagesLose reports whether the batch lies in pages that all lose.
func (r *topReader) pagesLose() bool {
	for r.page < len(r.pages) && r.pages[r.page].end <= r.start {
		r.page++
	}
	for _, page := range r.pages[r.page:] {
		if !r.loses(page.best) {
			return false
		}
		if page.end >= r.end {
			return true
		}
	}
	return false
}

func (r *topReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if program.Slot(column) != r.position {
		return r.Reader.Load(column, rows, into)
	}
	into.Reset()
	positions := vector.Values[int64](into)
	first := positionOf(r.split, r.start)
	for _, i := range rows {
		positions[i&vector.Mask] = first + int64(i)
	}
	return nil
}
