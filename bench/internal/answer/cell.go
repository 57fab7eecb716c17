// Package answer holds query results in a form that does not depend on the engine, and says when two agree.
package answer

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Cell is a value. Its zero value is NULL.
type Cell struct {
	Kind Kind
	Text string
}

// Kind says how a cell is compared.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Exact
	Approximate
	Other
)

// Row is a row of a result.
type Row []Cell

func (c Cell) String() string {
	if c.Kind == Null {
		return "NULL"
	}
	return c.Text
}

// Bool returns the cell of a boolean.
func Bool(b bool) Cell { return Cell{Other, strconv.FormatBool(b)} }

// Float returns the cell of a floating-point number.
func Float(f float64) Cell { return Cell{Approximate, strconv.FormatFloat(f, 'g', -1, 64)} }

// Decimal returns the cell of an integer or decimal.
func Decimal(unscaled *big.Int, scale int) Cell {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return Cell{Exact, new(big.Rat).SetFrac(unscaled, unit).FloatString(scale)}
}

// Text returns the cell of a string or bytes.
func Text(s string) Cell { return Cell{Other, strconv.Quote(s)} }

// Time returns the cell of a date or timestamp.
func Time(t time.Time) Cell { return Cell{Other, t.UTC().Format("2006-01-02 15:04:05.999999")} }

// List returns the cell of an array, or of a map given its keys and values in turn.
func List(members []string) Cell { return Cell{Other, "[" + strings.Join(members, ", ") + "]"} }

// Struct returns the cell of a struct.
func Struct(fields map[string]Cell) Cell {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		members = append(members, name+": "+fields[name].String())
	}
	return List(members)
}

// Of converts one of sqlc-go's values.
func Of(c value.Cell, t *types.Type) Cell {
	switch {
	case c.Null:
		return Cell{}
	case t.Kind == types.BooleanKind:
		return Bool(value.Unpack[bool](c.V))
	case t.IsFloating():
		return Float(c.V.Float64())
	case t.Kind == types.DateKind:
		return Time(time.Unix(c.V.Int64()*24*60*60, 0))
	case t.Kind == types.TimestampKind || t.Kind == types.TimestampNTZKind:
		return Time(time.UnixMicro(c.V.Int64()))
	case t.Kind == types.StructKind:
		fields := map[string]Cell{}
		for i, member := range value.List(c.V).All() {
			fields[t.Fields[i].Name] = Of(member, t.Member(i))
		}
		return Struct(fields)
	case t.IsNested():
		var members []string
		for i, member := range value.List(c.V).All() {
			members = append(members, Of(member, t.Member(i)).String())
		}
		return List(members)
	case t.Layout() == types.StringLayout:
		return Text(string(c.V))
	default:
		return Decimal(c.V.Int128().Big(), t.Scale)
	}
}
