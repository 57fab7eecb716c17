package csv

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Infer widens the types of columns to hold one more line, and adds those that are missing.
// The NULL type stands for a column that has had no value.
func (d *Decoder) Infer(cx *fn.Context, columns []*types.Type, line string) []*types.Type {
	for i, field := range d.split(line) {
		if i == len(columns) {
			columns = append(columns, types.Null)
		}
		if !field.Null && field.V != "" && columns[i].Kind != types.StringKind {
			columns[i] = textfmt.Widen(columns[i], d.TypeOf(cx, field.V))
		}
	}
	return columns
}

// TypeOf returns the narrowest type that holds the text of one field.
func (d *Decoder) TypeOf(cx *fn.Context, text string) *types.Type {
	reads := func(t *types.Type) bool {
		_, ok := d.Read(cx, text, t)
		return ok
	}
	switch exact := textfmt.DecimalTypeOf(text); {
	case reads(types.Int):
		return types.Int
	case reads(types.BigInt):
		return types.BigInt
	case exact != nil && exact.Scale == 0:
		return exact
	case reads(types.Double):
		return types.Double
	case d.inferDates && reads(types.Date) && (d.times.HasPattern(types.Date) || isWholeDate(text)):
		return types.Date
	case reads(types.Timestamp):
		return types.Timestamp
	case reads(types.Boolean):
		return types.Boolean
	default:
		return types.String
	}
}

// isWholeDate reports whether text is a date and no more. Reading is more lenient, and would drop a time of day.
func isWholeDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}
