package parquet

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	// leastPiece is the fewest rows that are worth another reader.
	leastPiece = 4 * vector.Size
	// mostPiece lets readers take turns at a result that must come in order, of which each may hold back only so much.
	mostPiece = 256 * vector.Size
	// A row group stays whole if each reader has this many like it. Waiting for the last then costs less than
	// decompressing a second time the pages and dictionaries that its pieces share.
	enoughGroups = 16
	// mostSplits keeps a damaged count of rows from filling the memory with pieces.
	mostSplits = 1 << 16
)

// Divide cuts each row group that is more than a reader's share of the rows that are left by then. The pieces shrink
// towards the end, so that all readers finish together (Polychronopoulos and Kuck, "Guided Self-Scheduling").
func (s *scan) Divide(readers int, mayCut func(split int) bool) {
	var all int64
	for _, whole := range s.splits {
		all += whole.rows.size()
	}
	pieces, left := make([]split, 0, len(s.splits)), all
	for i, whole := range s.splits {
		rows := whole.rows.size()
		matters := rows > left/int64(readers) && rows > all/int64(readers)/enoughGroups
		// In an object store, finding a piece would take a request for each page before it.
		if matters && !whole.InStore() && mayCut(i) {
			pieces = s.appendPieces(pieces, whole, left, int64(readers))
		} else {
			pieces = append(pieces, whole)
		}
		left -= rows
	}
	s.splits = pieces
}

// appendPieces cuts a split, from whose start on the scan has left rows.
func (s *scan) appendPieces(pieces []split, rest split, left, readers int64) []split {
	least, most := min(max(rest.rows.size()/(4*readers), leastPiece), mostPiece), int64(mostPiece)
	// Where the pages are too large for every reader to hold them, there are only as many pieces as readers that may.
	each := max(rest.pageBytes(), 1)
	if fitting := memory.Of(s.ctx).Cap(readers*each) / each; fitting < readers {
		least = max(rest.rows.size()/max(fitting, 1)+vector.Size, leastPiece)
		most = least
	}
	for {
		size := min(max(left/readers, least), most)
		size -= size % vector.Size
		if rest.rows.size()-size < leastPiece || len(pieces) >= mostSplits {
			return append(pieces, rest)
		}
		piece := rest
		piece.rows.end = piece.rows.start + size
		pieces = append(pieces, piece)
		rest.rows.start = piece.rows.end
		left -= size
	}
}

// pageBytes returns about the memory that a reader needs for a page of each column. Some writers put a whole chunk in one.
func (s split) pageBytes() (bytes int64) {
	for _, b := range s.columns {
		for leaf := range b.stored.eachLeaf {
			bytes += meanPageBytes(s.group.Columns[leaf.index].MetaData)
		}
	}
	return bytes
}

// meanPageBytes counts a page both as it is stored and decompressed.
func meanPageBytes(meta *format.ColumnMetaData) int64 {
	if meta == nil {
		return 0
	}
	var pages int64
	for _, stats := range meta.EncodingStats {
		if stats.PageType != format.DictionaryPage {
			pages += int64(stats.Count)
		}
	}
	return (meta.TotalUncompressedSize + meta.TotalCompressedSize) / max(pages, 1)
}

func (s span) size() int64 { return s.end - s.start }
