package keys

import "github.com/sqlc-go/sqlc-go/runtime/vector"

// runFinder is for one integer key that comes in runs, as the hours of a log do. Only the first row of each run need be looked up.
type runFinder struct {
	rest int // batches to pass by before trying again
}

// heads returns the first row of each run, if the runs are long enough to pay.
func (f *runFinder) heads(s *Scratch, keys []*vector.Vector, rows []vector.Row) ([]vector.Row, bool) {
	const leastRows, leastMeanRun = 64, 3
	f.rest = max(f.rest-1, 0)
	if f.rest > 0 || len(rows) < leastRows || len(keys) > 1 || keys[0].HasNulls || !keys[0].Type.Layout().IsInteger() {
		return nil, false
	}
	values := Int64s(keys[0], rows, &s.integers)
	last := ^values[rows[0]&mask]
	n := 0
	for _, i := range rows {
		s.heads[n&mask] = i
		n += vector.Count(values[i&mask] != last)
		last = values[i&mask]
	}
	if n*leastMeanRun > len(rows) {
		f.rest = restBatches
		return nil, false
	}
	return s.heads[:n], true
}

// fillRuns gives each row the id of the head of its run.
func fillRuns(ids *IDs, heads, rows []vector.Row) {
	for n, head := range heads {
		end := int(rows[len(rows)-1]) + 1
		if n+1 < len(heads) {
			end = int(heads[n+1])
		}
		run := ids[head:end]
		id := ids[head]
		for i := range run {
			run[i] = id
		}
	}
}
