package xlsx

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// column turns values into cells. One that Excel would change as a number or a date becomes text.
type column struct {
	types.Field
	zone *time.Location
	// style shows the column's numbers or dates. textStyle keeps a text from becoming a formula when its cell is edited.
	style, textStyle int
}

func newColumn(book *excelize.File, field types.Field, zone *time.Location) (c column, err error) {
	c = column{Field: field, zone: zone}
	if c.style, err = book.NewStyle(&excelize.Style{CustomNumFmt: new(numberFormat(field.Type))}); err != nil {
		return c, err
	}
	const textFormat = 49 // the built-in @
	c.textStyle, err = book.NewStyle(&excelize.Style{NumFmt: textFormat})
	return c, err
}

func numberFormat(t *types.Type) string {
	const mostDecimalsShown = 30
	switch {
	case t.Kind == types.DateKind:
		return "yyyy-mm-dd"
	case t.Kind == types.TimestampKind, t.Kind == types.TimestampNTZKind:
		return "yyyy-mm-dd hh:mm:ss"
	case t.Kind == types.TimeKind:
		return "hh:mm:ss"
	case t.Kind == types.DecimalKind && t.Scale > 0:
		return "0." + strings.Repeat("0", min(t.Scale, mostDecimalsShown))
	case t.Kind == types.DecimalKind, t.IsIntegral():
		return "0"
	default:
		return "General"
	}
}

// width is in characters. Excel shows a number or a date that is wider than its column as ####.
func (c column) width() float64 {
	const least, most, margin = 12, 50, 2
	width := max(least, utf8.RuneCountInString(c.Name), len(numberFormat(c.Type)))
	if c.Type.Kind == types.BigIntKind || c.Type.Kind == types.DecimalKind {
		width = max(width, min(max(c.Type.Precision, exactDigits), exactDigits+c.Type.Scale)+len("-."))
	}
	return float64(min(width, most) + margin)
}

// exactDigits is how many digits of a number Excel keeps.
const exactDigits = 15

// cellOf returns an [excelize.Cell], or nil for NULL.
func (c column) cellOf(cell value.Cell) (any, error) {
	t := c.Type
	switch {
	case cell.Null:
		return nil, nil
	case t.IsNested(), t.Kind == types.VariantKind:
		return c.text(string(json.Print(nil, cell, t, c.zone)))
	case t.Kind == types.BinaryKind:
		return c.text(base64.StdEncoding.EncodeToString(value.Bytes(cell.V)))
	case t.Kind == types.BooleanKind:
		return excelize.Cell{Value: value.Unpack[bool](cell.V)}, nil
	}
	text := string(cast.AppendString(nil, cell.V, t, c.zone))
	number, ok := 0.0, false
	switch {
	case t.IsNumeric():
		number, ok = numberOf(text, t)
	case t.Kind == types.DateKind:
		number, ok = serialOf(text, time.DateOnly)
	case t.Kind == types.TimestampKind, t.Kind == types.TimestampNTZKind:
		number, ok = serialOf(text, time.DateTime)
	case t.Kind == types.TimeKind:
		number, ok = float64(cell.V.Int64())/float64(24*time.Hour), true
	}
	if !ok {
		return c.text(text)
	}
	return excelize.Cell{Value: number, StyleID: c.style}, nil
}

func numberOf(text string, t *types.Type) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	if t.IsFloating() {
		const leastNormal = 0x1p-1022
		return number, err == nil && !math.IsInf(number, 0) && (number == 0 || math.Abs(number) >= leastNormal)
	}
	digits := strings.Trim(strings.Replace(text, ".", "", 1), "-0")
	return number, err == nil && len(digits) <= exactDigits
}

// serialOf returns the days since Excel's epoch. It counts a 29 February 1900, and so is right only after that.
// A time within the last second of 9999 could be rounded past its last date.
func serialOf(text, layout string) (float64, bool) {
	const day, firstRight = 24 * 60 * 60, 61
	moment, err := time.Parse(layout, text)
	seconds := moment.Unix() - time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC).Unix()
	serial := (float64(seconds) + float64(moment.Nanosecond())/1e9) / day
	lastShown := time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC)
	return serial, err == nil && serial >= firstRight && !moment.After(lastShown)
}

func (c column) text(text string) (any, error) {
	return excelize.Cell{Value: text, StyleID: c.textStyle}, checkText(text)
}

// checkText refuses what the library would cut or replace.
func checkText(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("is not valid UTF-8")
	}
	units := 0
	for _, r := range text {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf("has the character %U, which a cell cannot hold", r)
		}
		units += utf16.RuneLen(r)
	}
	if units > excelize.TotalCellChars {
		return fmt.Errorf("is longer than the %d characters that a cell holds", excelize.TotalCellChars)
	}
	return nil
}
