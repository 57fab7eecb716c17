package parquet

import "github.com/sqlc-go/sqlc-go/runtime/vector"

// RowIndexes implements files.RowIndexer.
func (r *reader) RowIndexes(rows []vector.Row, into *[vector.Size]int64) {
	first := r.split.rowsBefore + r.start
	for _, i := range rows {
		into[i&vector.Mask] = first + int64(i)
	}
}

// RowIndexes implements files.RowIndexer.
func (r *siftingReader) RowIndexes(rows []vector.Row, into *[vector.Size]int64) {
	if !r.sifted {
		r.reader.RowIndexes(rows, into)
		return
	}
	for _, i := range rows {
		into[i&vector.Mask] = r.split.rowsBefore + r.rows.row(i)
	}
}
