package output

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	// pageRows is how many rows are held back to measure the columns. A later page may widen them.
	pageRows = 4096
	// widest bounds the padding, so that one huge cell does not make every line huge. No cell is cut.
	widest = 200
)

// Table is aligned columns for people to read. Characters that could steer a terminal are escaped.
func Table(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return newTable(w, schema, zone)
}

func newTable(w io.Writer, schema []types.Field, zone *time.Location) *table {
	t := &table{w: w, schema: schema, zone: zone, widths: make([]int, len(schema))}
	t.hold(func(column int) string { return schema[column].Name })
	return t
}

type table struct {
	w       io.Writer
	schema  []types.Field
	zone    *time.Location
	widths  []int
	held    [][]string // at first, starts with the header
	started bool
}

func (t *table) Write(columns []*vector.Vector, rows []vector.Row) error {
	t.holdRows(columns, rows)
	if len(t.held) < pageRows {
		return nil
	}
	return t.flush("")
}

func (t *table) Finish() error { return t.flush(t.rule()) }

func (t *table) text(c value.Cell, of *types.Type) string {
	switch {
	case c.Null:
		return "NULL"
	case of.Kind == types.BinaryKind:
		return fmt.Sprintf("[% X]", string(c.V))
	default:
		return value.View(cast.AppendString(nil, c.V, of, t.zone))
	}
}

func (t *table) holdRows(columns []*vector.Vector, rows []vector.Row) {
	for _, row := range rows {
		t.hold(func(column int) string { return t.text(columns[column].Cell(row), t.schema[column].Type) })
	}
}

func (t *table) hold(text func(column int) string) {
	cells := make([]string, len(t.schema))
	for i := range cells {
		cells[i] = sqlerr.Printable(text(i))
		t.widths[i] = max(t.widths[i], min(uniseg.StringWidth(cells[i]), widest))
	}
	t.held = append(t.held, cells)
}

func (t *table) flush(last string) error {
	var out strings.Builder
	for _, cells := range t.held {
		if t.started {
			out.WriteString(t.line(cells))
		} else {
			out.WriteString(t.rule() + t.line(cells) + t.rule())
			t.started = true
		}
	}
	t.held = t.held[:0]
	_, err := io.WriteString(t.w, out.String()+last)
	return err
}

func (t *table) rule() string {
	var out strings.Builder
	for _, width := range t.widths {
		out.WriteString("+" + strings.Repeat("-", width+2))
	}
	return out.String() + "+\n"
}

func (t *table) line(cells []string) string {
	var out strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(t.widths[i]-uniseg.StringWidth(cell), 0))
		if t.schema[i].Type.IsNumeric() {
			out.WriteString("| " + padding + cell + " ")
		} else {
			out.WriteString("| " + cell + padding + " ")
		}
	}
	return out.String() + "|\n"
}
