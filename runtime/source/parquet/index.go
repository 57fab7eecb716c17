package parquet

import (
	"errors"
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
)

// span is the rows of a group from start up to end.
type span struct{ start, end int64 }

// candidates returns the rows of the group that its Bloom filters and page indexes do not rule out.
func (s split) candidates(in *input, request source.Request) ([]span, error) {
	rows := []span{{0, s.group.NumRows}}
	for _, filter := range request.AllFilters() {
		b := s.columns[filter.Column]
		if !b.isFlat() || len(rows) == 0 {
			continue
		}
		var err error
		if rows, err = s.narrow(rows, in, b, filter); err != nil {
			return nil, s.columnError(request.ColumnOf(filter.Column).Name, err)
		}
	}
	return rows, nil
}

func (s split) narrow(rows []span, in *input, b *binding, filter source.Filter) ([]span, error) {
	chunk := s.group.Columns[b.stored.index]
	if chunk.MetaData == nil || chunk.CryptoMetadata != nil {
		return rows, nil
	}
	if filter.Op == source.In && format.OrZero(chunk.MetaData.BloomFilterOffset) > 0 {
		switch found, err := bloomMayHold(in, *chunk.MetaData.BloomFilterOffset, b, filter.Values); {
		case err != nil:
			return nil, fmt.Errorf("its Bloom filter is damaged: %w", err)
		case !found:
			return nil, nil
		}
	}
	pages, err := s.indexedPages(in, b)
	if pages == nil {
		return rows, err
	}
	var passing []span
	for _, page := range pages {
		switch last := len(passing) - 1; {
		case !page.MayPass(filter, b.want):
		case last >= 0 && passing[last].end == page.Start:
			passing[last].end = page.End
		default:
			passing = append(passing, span{page.Start, page.End})
		}
	}
	return intersect(rows, passing), nil
}

// Pages is [source.Paged.Pages].
func (r *reader) Pages(column int) (given []source.Page, _ error) {
	pages, err := r.split.indexedPages(r.input, r.split.columns[column])
	if err != nil {
		return nil, r.split.columnError(r.request.ColumnOf(column).Name, err)
	}
	var rows int64
	for _, page := range pages {
		start := rows
		for _, some := range intersect(r.unread, []span{{page.Start, page.End}}) {
			rows += some.end - some.start
		}
		if rows > start {
			given = append(given, source.Page{Start: start, End: rows, Bounds: page.Bounds})
		}
	}
	return given, nil
}

// indexedPages returns the pages of a column, whose rows count from the start of the group, or nil if it has no index.
func (s split) indexedPages(in *input, b *binding) ([]source.Page, error) {
	if !b.isFlat() || !s.hasTypeOrder(b.stored) || !s.writer.describes(b.stored.element) {
		return nil, nil
	}
	chunk := s.group.Columns[b.stored.index]
	if chunk.MetaData == nil || chunk.CryptoMetadata != nil || format.OrZero(chunk.ColumnIndexOffset) <= 0 || format.OrZero(chunk.OffsetIndexOffset) <= 0 {
		return nil, nil
	}
	pages, err := s.readIndex(in, chunk, b)
	if err != nil {
		return nil, fmt.Errorf("its page index is damaged: %w", err)
	}
	return pages, nil
}

var errIndex = errors.New("it does not match the pages")

func (s split) readIndex(in *input, chunk *format.ColumnChunk, b *binding) (indexed []source.Page, _ error) {
	var index format.ColumnIndex
	var offsets format.OffsetIndex
	if _, err := in.parse(&index, *chunk.ColumnIndexOffset, format.OrZero(chunk.ColumnIndexLength)); err != nil {
		return nil, err
	}
	if _, err := in.parse(&offsets, *chunk.OffsetIndexOffset, format.OrZero(chunk.OffsetIndexLength)); err != nil {
		return nil, err
	}
	pages := offsets.PageLocations
	described := min(len(index.NullPages), len(index.MinValues), len(index.MaxValues))
	if described == 0 || described != len(pages) || pages[0].FirstRowIndex != 0 {
		return nil, errIndex
	}
	for i, location := range pages {
		rows := span{location.FirstRowIndex, s.group.NumRows}
		if i+1 < len(pages) {
			rows.end = pages[i+1].FirstRowIndex
		}
		var known source.Bounds
		if !index.NullPages[i] {
			known = s.rangeOf(b, index.MinValues[i], index.MaxValues[i])
		}
		if len(index.NullCounts) == len(pages) {
			s.addNulls(&known, b, index.NullCounts[i], rows.end-rows.start)
		}
		if rows.end < rows.start {
			return nil, errIndex
		}
		indexed = append(indexed, source.Page{Start: rows.start, End: rows.end, Bounds: known})
	}
	return indexed, nil
}

// intersect returns the rows, none of whose spans is empty, that are in both of two ascending lists.
func intersect(a, b []span) (both []span) {
	for len(a) > 0 && len(b) > 0 {
		if common := (span{max(a[0].start, b[0].start), min(a[0].end, b[0].end)}); common.start < common.end {
			both = append(both, common)
		}
		if a[0].end < b[0].end {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}
