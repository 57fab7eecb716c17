package govalue

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// RowDecoder makes rows of any schema into slices of Go values. It is safe for concurrent use.
type RowDecoder[Row ~[]any] struct {
	Schema  []types.Field
	columns []Decoder
}

// NewRowDecoder returns the decoder for rows of these columns.
func NewRowDecoder[Row ~[]any](schema []types.Field) RowDecoder[Row] {
	columns := make([]Decoder, len(schema))
	for i, column := range schema {
		columns[i] = NewDecoder(column.Type)
	}
	return RowDecoder[Row]{Schema: schema, columns: columns}
}

// Append adds the selected rows of a batch. Each has memory of its own, so that keeping one keeps no other.
func (d RowDecoder[Row]) Append(cx *fn.Context, rows []Row, columns []*vector.Vector, selected []vector.Row) ([]Row, error) {
	rows = slices.Grow(rows, len(selected))
	for _, at := range selected {
		row := make(Row, len(columns))
		if err := d.decode(cx, row, columns, at); err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// Transient returns the selected rows of a batch in one piece of memory, for a caller that keeps only their values.
func (d RowDecoder[Row]) Transient(cx *fn.Context, columns []*vector.Vector, selected []vector.Row) ([]Row, error) {
	rows, values := make([]Row, len(selected)), make(Row, len(selected)*len(columns))
	for i, at := range selected {
		rows[i], values = values[:len(columns)], values[len(columns):]
		if err := d.decode(cx, rows[i], columns, at); err != nil {
			return rows[:i], err
		}
	}
	return rows, nil
}

func (d RowDecoder[Row]) decode(cx *fn.Context, into Row, columns []*vector.Vector, at vector.Row) (err error) {
	for i, column := range columns {
		into[i], err = d.columns[i].Decode(cx, column.Cell(at))
		if err != nil {
			return gotype.Explain(err, "column %s", types.QuoteName(d.Schema[i].Name))
		}
	}
	return nil
}
