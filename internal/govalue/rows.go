package govalue

import (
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

// Append adds the selected rows of a batch.
func (d RowDecoder[Row]) Append(cx *fn.Context, rows []Row, columns []*vector.Vector, selected []vector.Row) (_ []Row, err error) {
	for _, at := range selected {
		row := make(Row, len(columns))
		for i, column := range columns {
			row[i], err = d.columns[i].Decode(cx, column.Cell(at))
			if err != nil {
				return rows, gotype.Explain(err, "column %s", types.QuoteName(d.Schema[i].Name))
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}
