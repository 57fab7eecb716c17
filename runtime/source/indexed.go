package source

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Loader is [Reader.Load] for the batch whose first row is the table's row start. Workers call it at once.
type Loader[N int | int64] func(column int, start N, rows []vector.Row, into *vector.Vector) error

// Indexed returns the scan of a table of that many rows, any of which can be loaded by its number.
func Indexed[N int | int64](rows N, load Loader[N]) Scan {
	const mostSplits = math.MaxInt / 2
	return &indexedScan[N]{rows: rows, rowsPerSplit: max(64*vector.Size, rows/mostSplits), load: load}
}

type indexedScan[N int | int64] struct {
	rows, rowsPerSplit N
	load               Loader[N]
}

func (s *indexedScan[N]) Splits() int {
	return int(s.rows/s.rowsPerSplit + min(s.rows%s.rowsPerSplit, 1))
}

func (s *indexedScan[N]) NewReader() Reader { return &indexedReader[N]{indexedScan: s} }

func (s *indexedScan[N]) Close() error { return nil }

type indexedReader[N int | int64] struct {
	*indexedScan[N]
	start, next, end N
}

func (r *indexedReader[N]) Open(split int) error {
	r.next = N(split) * r.rowsPerSplit
	r.end = r.next + min(r.rowsPerSplit, r.rows-r.next)
	return nil
}

func (r *indexedReader[N]) Next() (int, error) {
	r.start, r.next = r.next, r.next+min(vector.Size, r.end-r.next)
	return int(r.next - r.start), nil
}

func (r *indexedReader[N]) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	return r.load(column, r.start, rows, into)
}
