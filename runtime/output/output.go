// Package output writes a query's result as text.
package output

import (
	"io"
	"maps"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Writer writes one result, a batch at a time. It writes only whole lines.
type Writer interface {
	Write(columns []*vector.Vector, rows []vector.Row) error
	// Finish ends a result that is complete.
	Finish() error
}

// Format starts a result with these columns. Timestamps are shown in zone.
type Format func(w io.Writer, schema []types.Field, zone *time.Location) Writer

var formats = map[string]Format{"table": Table, "csv": CSV, "tsv": TSV, "json": JSON, "spark": Spark}

// Named returns the format of that name, or nil.
func Named(name string) Format { return formats[name] }

var fileFormats = map[string]Format{"csv": CSVFile, "tsv": TSVFile, "json": jsonFile}

// NamedForFile is [Named] for a result that is saved to be read again.
func NamedForFile(name string) Format {
	if format, ok := fileFormats[name]; ok {
		return format
	}
	return Named(name)
}

// Names returns the names of the formats, sorted.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// lineFormat is a format with a line for each row.
type lineFormat struct {
	w           io.Writer
	buf         []byte // not yet written; at first the header
	open, close string
	// nullRow, if set, starts a row in which every cell is NULL.
	nullRow string
	// marksLoneEmpty says that a row which would look like that one ends in CRLF.
	marksLoneEmpty bool
	separator      byte
	appendCell     func(buf []byte, column int, c value.Cell) []byte
}

func (l *lineFormat) Write(columns []*vector.Vector, rows []vector.Row) error {
	l.buf, _ = l.spell(l.buf, columns, rows)
	return l.Finish()
}

// spell is a [lines.Spell] that cannot fail.
func (l *lineFormat) spell(buf []byte, columns []*vector.Vector, rows []vector.Row) ([]byte, error) {
	cells := vector.AppendCells(nil, columns, rows)
	for _, row := range rows {
		buf = append(buf, l.open...)
		if l.nullRow != "" && !slices.ContainsFunc(columns, func(v *vector.Vector) bool { return !v.Nulls()[row] }) {
			buf = append(buf, l.nullRow...)
		}
		start := len(buf)
		for i := range cells {
			if i > 0 {
				buf = append(buf, l.separator)
			}
			buf = l.appendCell(buf, i, cells[i].At(row))
		}
		if l.marksLoneEmpty && csv.IsLoneEmpty(value.View(buf[start:]), string(l.separator)) {
			buf = append(buf, '\r')
		}
		buf = append(append(buf, l.close...), '\n')
	}
	return buf, nil
}

func (l *lineFormat) Finish() error {
	_, err := l.w.Write(l.buf)
	l.buf = l.buf[:0]
	return err
}

// Spark is what the spark-sql command prints: cells joined by tabs, with no header and nothing escaped.
func Spark(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return &lineFormat{w: w, separator: '\t', appendCell: func(buf []byte, column int, c value.Cell) []byte {
		return cast.AppendOutput(buf, c, schema[column].Type, zone)
	}}
}
