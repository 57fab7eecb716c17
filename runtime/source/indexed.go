package source

import "github.com/sqlc-go/sqlc-go/runtime/vector"

// Loader is [Reader.Load] for the batch whose first row is the table's row start. Workers call it at once.
type Loader func(column, start int, rows []vector.Row, into *vector.Vector) error

// Indexed returns the scan of a table of that many rows, any of which can be loaded by its number.
func Indexed(rows int, load Loader) Scan { return &indexedScan{rows, load} }

const rowsPerSplit = 64 * vector.Size

type indexedScan struct {
	rows int
	load Loader
}

func (s *indexedScan) Splits() int { return s.rows/rowsPerSplit + min(s.rows%rowsPerSplit, 1) }

func (s *indexedScan) NewReader() Reader { return &indexedReader{indexedScan: s} }

func (s *indexedScan) Close() error { return nil }

type indexedReader struct {
	*indexedScan
	start, next, end int
}

func (r *indexedReader) Open(split int) error {
	r.next = split * rowsPerSplit
	r.end = r.next + min(rowsPerSplit, r.rows-r.next)
	return nil
}

func (r *indexedReader) Next() (int, error) {
	r.start, r.next = r.next, r.next+min(vector.Size, r.end-r.next)
	return r.next - r.start, nil
}

func (r *indexedReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	return r.load(column, r.start, rows, into)
}
