package arrowio

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const incompatible = "INCOMPATIBLE_DATA_FOR_TABLE"

// binding says where records have the columns that a query wants.
type binding struct {
	schema    *arrow.Schema
	wanted    []types.Field
	positions []int
}

func bind(schema *arrow.Schema, wanted []types.Field) (binding, error) {
	own, err := columnsOf(schema)
	if err != nil {
		return binding{}, err
	}
	b := binding{schema: schema, wanted: wanted}
	for _, want := range wanted {
		at := source.FindColumn(own, want.Name)
		if at < 0 {
			return b, sqlerr.New(incompatible, "the Arrow records have no column %s", types.QuoteName(want.Name))
		}
		if !own[at].Type.SameShape(want.Type) || !sameFieldNames(own[at].Type, want.Type) {
			return b, sqlerr.New(incompatible, "the Arrow column %s is %s, not %s", types.QuoteName(want.Name), own[at].Type.SQL(), want.Type.SQL())
		}
		b.positions = append(b.positions, at)
	}
	return b, nil
}

// sameFieldNames takes two types of one shape.
func sameFieldNames(a, b *types.Type) bool {
	return a == nil || sameFieldNames(a.Key, b.Key) && sameFieldNames(a.Elem, b.Elem) &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b types.Field) bool {
			return strings.EqualFold(a.Name, b.Name) && sameFieldNames(a.Type, b.Type)
		})
}

func (b binding) check(record arrow.RecordBatch, rowsBefore int64) error {
	alike := func(a, b arrow.Field) bool { return a.Name == b.Name && arrow.TypeEqual(a.Type, b.Type) }
	if record.Schema() != b.schema && !slices.EqualFunc(record.Schema().Fields(), b.schema.Fields(), alike) {
		return sqlerr.New(incompatible, "the Arrow record that starts at row %d has other columns than the table", rowsBefore+1)
	}
	return nil
}

// split is some rows of a record.
type split struct {
	record     arrow.RecordBatch
	start, end int
	rowsBefore int64 // in earlier records
}

const rowsPerSplit = 64 * vector.Size

// scan retains a record once for each of its splits.
type scan struct {
	binding
	splits []split
}

func newScan(columns binding, records []arrow.RecordBatch, rowsBefore int64) (source.Scan, error) {
	s := &scan{binding: columns}
	for _, record := range records {
		if err := columns.check(record, rowsBefore); err != nil {
			return nil, err
		}
		rows := int(record.NumRows())
		for start := 0; start < rows; start += rowsPerSplit {
			s.splits = append(s.splits, split{record, start, min(start+rowsPerSplit, rows), rowsBefore})
		}
		rowsBefore += record.NumRows()
	}
	for _, part := range s.splits {
		part.record.Retain()
	}
	return s, nil
}

func (s *scan) Splits() int              { return len(s.splits) }
func (s *scan) NewReader() source.Reader { return &splitReader{scan: s} }

func (s *scan) Close() error {
	for _, part := range s.splits {
		part.record.Release()
	}
	s.splits = nil
	return nil
}

type splitReader struct {
	scan *scan
	split
	size  int // of the batch, which begins at start
	arena value.Arena
}

func (r *splitReader) Open(number int) error {
	r.split = r.scan.splits[number]
	r.size = 0
	return nil
}

func (r *splitReader) Next() (int, error) {
	r.arena.Reset()
	r.start += r.size
	r.size = min(vector.Size, r.end-r.start)
	return r.size, nil
}

func (r *splitReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	from, want := r.record.Column(r.scan.positions[column]), r.scan.wanted[column]
	if hasOurLayout(from.DataType()) && (want.Nullable || !mayHaveNulls(from)) {
		r.copyValues(from, rows, into)
		return nil
	}
	read := newCellReader(&r.arena, from, want.Type, want.Nullable)
	for _, i := range rows {
		row := r.start + int(i)
		cell, err := read(row)
		if err != nil {
			return sqlerr.New(incompatible, "row %d of the Arrow column %s: %v", r.rowsBefore+int64(row)+1, types.QuoteName(want.Name), err)
		}
		into.SetCell(i, cell)
	}
	return nil
}

func (r *splitReader) copyValues(from arrow.Array, rows []vector.Row, into *vector.Vector) {
	width := into.Type.Layout().Width()
	copy(into.Bytes(), valueBytes(from, width)[r.start*width:][:r.size*width])
	if !mayHaveNulls(from) {
		return
	}
	nulls := into.WriteNulls()
	for _, i := range rows {
		nulls[i] = from.IsNull(r.start + int(i))
	}
}

// mayHaveNulls does not ask the array, which would count them and store that while other workers read it.
func mayHaveNulls(from arrow.Array) bool { return from.Data().NullN() != 0 }

func (*splitReader) Close() error { return nil }
