package golang

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxSpelledBytes bounds the nested values and the rows that are spelt member by member. Each member is a call, and Go
// takes long to compile thousands of them, whereas a string costs it nothing.
const maxSpelledBytes = 2048

func constructor(name string) phrase { return qualified(gosyntax.Value, name) }

// cellLiteral spells a constant as SQL would, such as value.Date(1994, 1, 1). A spelling is used only if it gives the
// very same bytes; what has none is spelt as those bytes.
func cellLiteral(t *types.Type, cell value.Cell) phrase {
	if cell.Null {
		return constructor("Null")
	}
	if t.IsNested() {
		if members, ok := listMembers(value.List(cell.V), func(i int) *types.Type { return memberType(t, i) }); ok {
			return constructor("Nested").call(members...)
		}
	} else if spelled, gives := scalarLiteral(t, cell.V); gives == cell {
		return spelled
	}
	return constructor("Some").call(quoted(string(cell.V)))
}

func listMembers(list value.List, typeAt func(int) *types.Type) (members []phrase, ok bool) {
	if len(list) > maxSpelledBytes {
		return nil, false
	}
	var cells []value.Cell
	for i, cell := range list.All() {
		if cell.Null {
			cell = value.Null
		}
		cells = append(cells, cell)
		members = append(members, cellLiteral(typeAt(i), cell))
	}
	return members, value.ListOf(cells...) == list
}

func memberType(t *types.Type, i int) *types.Type {
	switch {
	case t.Kind == types.StructKind:
		return t.Fields[i].Type
	case t.Kind == types.MapKind && i%2 == 0:
		return t.Key
	default:
		return t.Elem
	}
}

// scalarLiteral returns a spelling of v and the cell that it gives, which is NULL if there is none.
func scalarLiteral(t *types.Type, v value.Packed) (_ phrase, gives value.Cell) {
	text := scalarText(t, v)
	switch layout := t.Layout(); {
	case text == "" || layout == types.StringLayout:
		return phrase{}, value.Null
	case t.Kind == types.DateKind:
		year, month, day := dateOf(v).Date()
		return constructor("Date").call(number(year), number(int(month)), number(day)), value.Date(year, month, day)
	case t.Kind == types.TimestampKind || t.Kind == types.TimestampNTZKind:
		return constructor("Timestamp").call(quoted(text)), value.Timestamp(text)
	case t.Kind == types.DecimalKind:
		return constructor("Decimal").call(quoted(text), number(t.Precision)), value.Decimal(text, t.Precision)
	case len(v) != layout.Width():
		return phrase{}, value.Null
	case layout == types.BoolLayout:
		return constructor("Of").call(word(text)), value.Of(text == "true")
	default:
		return constructor("Of[" + gosyntax.GoTypes[layout].Name + "]").call(word(text)), value.Some(v)
	}
}

func dateOf(v value.Packed) time.Time { return time.Unix(v.Int64()*value.SecondsPerDay, 0).UTC() }

// scalarText returns a value as a person writes it, or nothing if Go could not read that back.
func scalarText(t *types.Type, v value.Packed) string {
	switch layout := t.Layout(); {
	case t.Kind == types.StringKind:
		return string(v)
	case t.Kind == types.DateKind:
		return dateOf(v).Format(time.DateOnly)
	case t.Kind == types.TimestampKind || t.Kind == types.TimestampNTZKind:
		text, _ := time.UnixMicro(v.Int64()).UTC().MarshalText() // there is none beyond the year 9999
		return string(text)
	case t.Kind == types.DecimalKind:
		return v.Int128().Scaled(t.Scale).String()
	case layout == types.BoolLayout:
		return strconv.FormatBool(value.Unpack[bool](v))
	case layout.IsInteger() && layout != types.Int128Layout:
		return strconv.FormatInt(v.Int64(), 10)
	case t.IsFloating() && hasGoLiteral(v.Float64()):
		return strconv.FormatFloat(v.Float64(), 'g', -1, 8*layout.Width())
	default:
		return ""
	}
}

func hasGoLiteral(f float64) bool {
	isNegativeZero := f == 0 && math.Signbit(f)
	return !math.IsInf(f, 0) && !math.IsNaN(f) && !isNegativeZero
}

// constantLabel returns words for a constant, such as "date 1994_01_01" or "decimal minus 0_05".
func constantLabel(t *types.Type, cell value.Cell) string {
	if cell.Null {
		return "null " + t.Kind.String()
	}
	text := scalarText(t, cell.V)
	if t.Kind == types.StringKind {
		return "text " + strings.ToLower(text)
	}
	if size, isNegative := strings.CutPrefix(text, "-"); isNegative {
		text = "minus " + size
	}
	if text == "" {
		text = "value"
	}
	return t.Kind.String() + " " + text
}
