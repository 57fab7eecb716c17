package output

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	// narrowest is the width below which a cut cell says too little. Columns are left out instead.
	narrowest = 12
	// border is what a column takes besides its cell.
	border = len("|  ")
)

// Fitted is [Table] for a screen: it shows the first rows and counts them all, and cuts lines to the width that
// the screen has once the result is complete.
func Fitted(width func() int, rows int) Format {
	return func(w io.Writer, schema []types.Field, zone *time.Location) Writer {
		return &fitted{table: newTable(w, schema, zone), width: width, shown: rows}
	}
}

type fitted struct {
	*table
	width        func() int
	shown, count int
}

func (f *fitted) Write(columns []*vector.Vector, rows []vector.Row) error {
	f.holdRows(columns, rows[:min(len(rows), max(f.shown-f.count, 0))])
	f.count += len(rows)
	return nil
}

func (f *fitted) Finish() error {
	columns := len(f.schema)
	f.widths = f.share(f.width() - len("|"))
	for i, cells := range f.held {
		f.held[i] = cells[:len(f.widths)]
		for column, width := range f.widths {
			cells[column] = Cut(cells[column], width)
		}
	}
	return f.flush(f.rule() + f.summary(columns))
}

// share returns the widths of the first columns, as many as fit in room. Those that are cut share what is left.
func (f *fitted) share(room int) (widths []int) {
	var wanted []int
	for column := range f.schema {
		least, whole := f.measure(column)
		if column > 0 && least+border > room {
			break
		}
		least = max(min(least, room-border), min(least, 1))
		widths, wanted, room = append(widths, least), append(wanted, whole), room-least-border
	}
	for room > 0 && !slices.Equal(widths, wanted) {
		for column := range widths {
			if room > 0 && widths[column] < wanted[column] {
				widths[column]++
				room--
			}
		}
	}
	return widths
}

// measure returns the widths that a column needs and wants. A number or a time is useless when cut, so it needs all.
func (f *fitted) measure(column int) (least, whole int) {
	values := 0
	for _, cells := range f.held[1:] {
		values = max(values, uniseg.StringWidth(cells[column]))
	}
	whole = max(values, uniseg.StringWidth(f.held[0][column]))
	if t := f.schema[column].Type; t.Layout() == types.StringLayout {
		return min(whole, narrowest), whole
	}
	return max(values, min(whole, narrowest)), whole
}

func (f *fitted) summary(columns int) string {
	text := fmt.Sprintf("%d rows", f.count)
	if f.count == 1 {
		text = "1 row"
	}
	if f.count > f.shown {
		text += fmt.Sprintf(" (%d shown)", f.shown)
	}
	if len(f.widths) < columns {
		text += fmt.Sprintf(", %d columns (%d shown)", columns, len(f.widths))
	}
	return text + "\n"
}

// Cut shortens text to a width on the screen, and marks the cut. It splits no character.
func Cut(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	var kept strings.Builder
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() < width; {
		kept.WriteString(characters.Str())
		width -= characters.Width()
	}
	return kept.String() + "…"
}
