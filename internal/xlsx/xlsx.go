// Package xlsx writes a result as an Excel workbook of one sheet. Only the command links it, since its library is large.
package xlsx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Provider can only encode. It is for --output, and opens no tables.
var Provider = source.Provider{Name: "xlsx", Encode: newEncoder}

const sheetName = "Sheet1"

// encoder holds the sheet, in a temporary file once it is large, until it is finished.
type encoder struct {
	to      io.Writer
	book    *excelize.File
	sheet   *excelize.StreamWriter
	columns []column
	rows    int // with the header
	cells   []any
}

func newEncoder(_ context.Context, to io.Writer, schema []types.Field, zone *time.Location) (source.Encoder, error) {
	if len(schema) > excelize.MaxColumns {
		return nil, fmt.Errorf("a sheet holds at most %d columns", excelize.MaxColumns)
	}
	e := &encoder{to: to, book: excelize.NewFile(), cells: make([]any, len(schema))}
	if err := e.start(schema, cmp.Or(zone, time.UTC)); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// start sets up the columns, and writes a header that stays in view.
func (e *encoder) start(schema []types.Field, zone *time.Location) (err error) {
	if e.sheet, err = e.book.NewStreamWriter(sheetName); err != nil {
		return err
	}
	bold, err := e.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	for i, field := range schema {
		c, err := newColumn(e.book, field, zone)
		if err != nil {
			return err
		}
		if err := e.sheet.SetColWidth(i+1, i+1, c.width()); err != nil {
			return err
		}
		if err := checkText(field.Name); err != nil {
			return fmt.Errorf("the name of column %d %w", i+1, err)
		}
		e.columns = append(e.columns, c)
		e.cells[i] = excelize.Cell{Value: field.Name, StyleID: bold}
	}
	if err := e.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	return e.addRow()
}

func (e *encoder) Write(columns []*vector.Vector, rows []vector.Row) (err error) {
	for _, row := range rows {
		for i, c := range e.columns {
			if e.cells[i], err = c.cellOf(columns[i].Cell(row)); err != nil {
				return fmt.Errorf("in row %d, the value of %s %w", e.rows, types.QuoteName(c.Name), err)
			}
		}
		if err := e.addRow(); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) addRow() error {
	if e.rows == excelize.TotalRows {
		return fmt.Errorf("a sheet holds at most %d rows below its header; add a LIMIT, or write CSV or Parquet", excelize.TotalRows-1)
	}
	e.rows++
	return e.sheet.SetRow("A"+strconv.Itoa(e.rows), e.cells)
}

func (e *encoder) Finish() error {
	if err := e.sheet.Flush(); err != nil {
		return err
	}
	return e.book.Write(e.to)
}

// Close removes the temporary file, whether or not the workbook was finished.
func (e *encoder) Close() error { return e.book.Close() }
