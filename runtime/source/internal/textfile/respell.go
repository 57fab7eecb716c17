package textfile

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// LoneYearsIn says which numbers are years in a column of dates or timestamps. A table with Spark's defaults takes all that Spark does.
func LoneYearsIn(data files.Data, detect bool) textfmt.LoneYears {
	switch {
	case data.Respellings != nil:
		return textfmt.NoLoneYears
	case detect:
		return textfmt.FourDigitYears
	default:
		return textfmt.AllLoneYears
	}
}

// FieldParser is a parser that knows where each value is.
type FieldParser interface {
	Parser
	// StartOf returns the offset in the block of a row's value, or of its record if that has none.
	StartOf(column int, row vector.Row) int
}

// Respelled returns a parser that passes the values of the requested columns through [files.Data.Respellings].
func Respelled(p FieldParser, b *Batch, data files.Data, columns []types.Field) Parser {
	if data.Respellings == nil {
		return p
	}
	r := &respeller{FieldParser: p, batch: b, columns: make([]*respelledColumn, len(columns))}
	for i, column := range columns {
		if respelling := data.Respellings(column); respelling != nil {
			r.columns[i] = &respelledColumn{respelling, column.Name, vector.New(respelling.From)}
		}
	}
	return r
}

type respeller struct {
	FieldParser
	batch   *Batch
	columns []*respelledColumn // nil for one that stays as it is
}

type respelledColumn struct {
	*gotype.Respelling
	name string
	read *vector.Vector
}

func (r *respeller) Load(column int, rows []vector.Row, into *vector.Vector) error {
	c := r.columns[column]
	if c == nil {
		return r.FieldParser.Load(column, rows, into)
	}
	c.read.Reset()
	if err := r.FieldParser.Load(column, rows, c.read); err != nil {
		return err
	}
	for _, i := range rows {
		cell := c.read.Cell(i)
		var fault error
		if !cell.Null {
			cell, fault = c.Apply(&r.batch.Context, cell.V)
		}
		if fault != nil {
			cell = value.Null
			if err := r.batch.Reject(i, r.StartOf(column, i), refusal{c.name, fault}); err != nil {
				return err
			}
		}
		into.SetCell(i, cell)
	}
	return nil
}

// refusal is the error of a field's method, to stand within that of its record.
type refusal struct {
	column string
	cause  error
}

func (r refusal) Error() string {
	return fmt.Sprintf("in column %s, %s", types.QuoteName(r.column), sqlerr.From(r.cause, "").Message)
}

func (r refusal) Unwrap() error { return r.cause }
