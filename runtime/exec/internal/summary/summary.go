// Package summary answers counts and extremes from a source's statistics, in place of its rows.
package summary

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/group"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// summaryScan is a scan whose rows go straight to an aggregation. Where a split's summary has all that the query can
// tell of a column, a stand-in is made of it: the greatest value, then the least again and again, then the NULLs.
// The steps cannot tell it from the column, so they need no second form.
type summaryScan struct {
	*program.Aggregation
	summary source.Summarized
	request source.Request
	// omitted has, for each of the Counts, the rows that abridged splits have kept from it.
	omitted []atomic.Int64
}

// abridgedRows is how many rows stand in for a split that is only counted and searched for extremes.
const abridgedRows = 2

// Input returns the rows of such a scan. counted is the aggregation, if it has counts that the summaries may add to.
func Input(from program.Scan, request source.Request, scan source.Scan, counted *group.Table) run.Input {
	s := &summaryScan{Aggregation: from.Aggregation, summary: source.SummaryOf(scan), request: request}
	s.omitted = make([]atomic.Int64, len(s.Counts))
	in := run.InputOf(scan)
	in.NewReader = func(*run.Worker) source.Reader { return s.newReader(scan.NewReader()) }
	if len(s.Counts) > 0 {
		in.Finish = func(run.Driver) error { return s.countOmitted(counted) }
	}
	return in
}

func (s *summaryScan) newReader(rows source.Reader) *summaryReader {
	columns := len(s.request.Columns)
	return &summaryReader{Reader: rows, summaryScan: s, bounds: make([]source.Bounds, columns), standsIn: make([]bool, columns)}
}

// SurvivesCutting returns the test of whether a split must be read, and its pieces would need no more of its columns.
func SurvivesCutting(from program.Scan, request source.Request, scan source.Scan) func(split int) bool {
	r := (&summaryScan{Aggregation: from.Aggregation, summary: source.SummaryOf(scan), request: request}).newReader(nil)
	return func(split int) bool {
		r.describe(split)
		for c, bounds := range r.bounds {
			if r.standsIn[c] && (r.Uses[c] == program.UsesExtremes || !bounds.NoNulls) {
				return false
			}
		}
		return !r.unopened
	}
}

func (s *summaryScan) countOmitted(table *group.Table) error {
	states, err := table.OnlyStates()
	if err != nil {
		return err
	}
	for i, count := range s.Counts {
		kernel.StatesIn[agg.CountRows](states[count.Call])[0].AddRows(s.omitted[i].Load())
	}
	return nil
}

type summaryReader struct {
	source.Reader
	*summaryScan

	// These describe each column of the split.
	bounds   []source.Bounds
	standsIn []bool
	unopened bool // every column stands in, so the table is not read

	rows       int64 // of the split, or of what stands in for it
	start, end int64 // of the batch
}

func (r *summaryReader) Open(split int) error {
	allPass := r.describe(split)
	if !r.unopened {
		return r.Reader.Open(split)
	}
	if allPass && r.Abridgeable {
		r.abridge()
	}
	return nil
}

// describe finds what can stand in for the columns of a split, and reports whether all its rows pass the filters.
func (r *summaryReader) describe(split int) (allPass bool) {
	r.rows = r.summary.Rows(split)
	r.start = 0
	r.end = 0
	r.unopened = false
	clear(r.standsIn)
	if r.rows == 0 {
		return false
	}
	for c := range r.bounds {
		r.bounds[c] = r.summary.Bounds(split, c)
	}
	if r.AllPushed && len(r.bounds) == 1 && r.Uses[0] != program.UsesValues {
		r.applyNullTests()
	}
	allPass = r.AllPushed && !slices.ContainsFunc(r.request.Filters, r.mayFail)
	whole := allPass && !slices.ContainsFunc(r.GroupBy, r.varies)
	for c := range r.standsIn {
		r.standsIn[c] = r.canStandIn(c, whole)
	}
	r.unopened = !slices.Contains(r.standsIn, false)
	return allPass
}

// applyNullTests describes only the rows that pass IS NULL or IS NOT NULL. That takes a lone column, since the summary
// does not say what other columns have in those rows.
func (r *summaryReader) applyNullTests() {
	bounds := &r.bounds[0]
	if !bounds.Counted || bounds.NoNulls || bounds.OnlyNulls || !r.request.Columns[0].Nullable {
		return
	}
	tests := func(op source.Op) bool {
		return slices.ContainsFunc(r.request.Filters, func(f source.Filter) bool { return f.Op == op })
	}
	if tests(source.IsNotNull) {
		r.rows -= bounds.Nulls
		bounds.Nulls = 0
		bounds.NoNulls = true
	} else if tests(source.IsNull) {
		r.rows = bounds.Nulls
		*bounds = source.Bounds{OnlyNulls: true, Counted: true, Nulls: r.rows}
	}
}

// mayFail reports whether some row of the split may fail a filter.
func (r *summaryReader) mayFail(f source.Filter) bool {
	bounds := r.bounds[f.Column]
	return !bounds.Counted || !bounds.AllPass(f, r.request.Columns[f.Column].Type)
}

func (r *summaryReader) varies(column int) bool {
	bounds := r.bounds[column]
	constant := bounds.NoNulls && bounds.Exact && bounds.Min == bounds.Max && !r.request.Columns[column].Type.IsFloating()
	return !bounds.Counted || !bounds.OnlyNulls && !constant
}

// canStandIn is told whether the split goes to one group as a whole.
func (r *summaryReader) canStandIn(column int, whole bool) bool {
	bounds := r.bounds[column]
	field := r.request.Columns[column]
	use := r.Uses[column]
	undecided := func(f source.Filter) bool { return f.Column == column && r.mayFail(f) }
	switch {
	case use == program.UsesValues || !bounds.Counted || slices.ContainsFunc(r.request.Filters, undecided):
		return false
	case bounds.Nulls > 0 && !field.Nullable:
		return false // reading it is an error
	case bounds.OnlyNulls:
		return true
	case use == program.UsesExtremes:
		return whole && bounds.Exact && hasOneForm(bounds.Min, field.Type) && hasOneForm(bounds.Max, field.Type)
	default:
		// Without a range, a number may be one that the column's type cannot hold, which is an error too.
		return (whole || bounds.NoNulls) && (bounds.HasRange || field.Type.Layout() == types.StringLayout)
	}
}

// hasOneForm reports whether all that equals v is v, unlike a zero or a NaN of a float.
func hasOneForm(v value.Packed, t *types.Type) bool {
	return !t.IsFloating() || v.Float64() != 0 && !math.IsNaN(v.Float64())
}

// abridge cuts the stand-ins down to their extremes, and notes what the counts miss by that.
func (r *summaryReader) abridge() {
	for i, count := range r.Counts {
		switch {
		case len(count.Column) == 0:
			r.omitted[i].Add(r.rows - abridgedRows)
		case !r.bounds[count.Column[0]].OnlyNulls:
			r.omitted[i].Add(r.rows - r.bounds[count.Column[0]].Nulls - abridgedRows)
		}
	}
	r.rows = abridgedRows
	for c := range r.bounds {
		r.bounds[c].Nulls = abridgedRows * int64(vector.Count(r.bounds[c].OnlyNulls))
	}
}

func (r *summaryReader) Next() (n int, err error) {
	if r.unopened {
		n = int(min(r.rows-r.end, vector.Size))
	} else {
		n, err = r.Reader.Next()
	}
	r.start = r.end
	r.end += int64(n)
	return n, err
}

func (r *summaryReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if !r.standsIn[column] {
		return r.Reader.Load(column, rows, into)
	}
	into.Reset()
	bounds := &r.bounds[column]
	n := int(r.end - r.start)
	values := int(min(max(r.rows-bounds.Nulls-r.start, 0), int64(n)))
	if into.Type.Layout() == types.StringLayout {
		repeat(vector.Values[string](into)[:n], []string{string(bounds.Min)})
	} else {
		repeat(into.Bytes()[:n*len(bounds.Min)], value.Bytes(bounds.Min))
	}
	if r.start == 0 && bounds.Exact {
		into.SetCell(0, value.Some(bounds.Max))
	}
	if values < n {
		repeat(into.WriteNulls()[values:n], []bool{true})
	}
	return nil
}

// repeat fills dst with copies of pattern, which is empty only if dst is.
func repeat[T any](dst, pattern []T) {
	for filled := copy(dst, pattern); filled < len(dst); filled *= 2 {
		copy(dst[filled:], dst[:filled])
	}
}
