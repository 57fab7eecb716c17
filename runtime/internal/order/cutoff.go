package order

import (
	"math"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

type selection = [vector.Size]vector.Row

// Signs has, for each row of a batch, -1 if it sorts before some value, 0 if it ties and 1 if it sorts after.
type Signs [vector.Size]int8

// Compare returns the sign of one cell against another, in the order of a key of type t.
func Compare(a, b value.Cell, t *types.Type, key program.SortKey) int {
	sign := value.CompareCells(a, b, t)
	if hasNull := a.Null || b.Null; hasNull && !key.NullsFirst || !hasNull && key.Descending {
		return -sign
	}
	return sign
}

// Set compares the rows of a column with a cell, in the order of a key.
func (s *Signs) Set(column *vector.Vector, rows []vector.Row, key program.SortKey, to value.Cell) {
	direction, nullSign := int8(1), int8(1)
	if key.Descending {
		direction = -1
	}
	if key.NullsFirst {
		nullSign = -1
	}
	switch layout := column.Type.Layout(); {
	case to.Null:
		for _, i := range rows {
			s[i&vector.Mask] = -nullSign
		}
		nullSign = 0
	case layout == types.Int32Layout:
		setIntegers(s, vector.Values[int32](column), rows, value.Unpack[int32](to.V), direction)
	case layout == types.Int64Layout:
		setIntegers(s, vector.Values[int64](column), rows, value.Unpack[int64](to.V), direction)
	case layout == types.Float64Layout:
		values := vector.Values[float64](column)
		last := value.FloatKey(to.V.Float64())
		for _, i := range rows {
			s[i&vector.Mask] = direction * signOf(value.FloatKey(values[i&vector.Mask]), last)
		}
	case layout == types.StringLayout && !column.Type.IsNested():
		s.setStrings(column, rows, string(to.V), direction)
	default:
		for _, i := range rows {
			s[i&vector.Mask] = int8(Compare(column.Cell(i), to, column.Type, key))
		}
	}
	if !column.HasNulls {
		return
	}
	nulls := column.Nulls()
	for _, i := range rows {
		null := -int8(vector.Count(nulls[i&vector.Mask]))
		s[i&vector.Mask] = nullSign&null | s[i&vector.Mask]&^null
	}
}

func signOf[T int32 | int64 | uint64](a, b T) int8 {
	return int8(vector.Count(a > b) - vector.Count(a < b))
}

func setIntegers[T int32 | int64](s *Signs, values *[vector.Size]T, rows []vector.Row, to T, direction int8) {
	for _, i := range rows {
		s[i&vector.Mask] = direction * signOf(values[i&vector.Mask], to)
	}
}

func (s *Signs) setStrings(column *vector.Vector, rows []vector.Row, to string, direction int8) {
	if column.Dictionary != nil && column.Dictionary.Entries.Len() < len(rows) {
		var ofEntry Signs
		entries := column.Dictionary.Entries
		codes := column.Codes()
		for code := range entries.Len() {
			ofEntry[code] = direction * int8(strings.Compare(entries.String(code), to))
		}
		for _, i := range rows {
			s[i&vector.Mask] = ofEntry[codes[i&vector.Mask]&vector.Mask]
		}
		return
	}
	column.Decode(rows)
	values := vector.Values[string](column)
	nulls := column.Nulls()
	for _, i := range rows {
		if !nulls[i&vector.Mask] {
			s[i&vector.Mask] = direction * int8(strings.Compare(values[i&vector.Mask], to))
		}
	}
}

// NotAfter puts in kept, which may hold rows, those rows whose sign is not 1.
func (s *Signs) NotAfter(kept *selection, rows []vector.Row) []vector.Row {
	n := 0
	for _, i := range rows {
		kept[n&vector.Mask] = i
		n += vector.Count(s[i&vector.Mask] <= 0)
	}
	return kept[:n]
}

// Tied is NotAfter for the rows whose sign is 0.
func (s *Signs) Tied(kept *selection, rows []vector.Row) []vector.Row {
	n := 0
	for _, i := range rows {
		kept[n&vector.Mask] = i
		n += vector.Count(s[i&vector.Mask] == 0)
	}
	return kept[:n]
}

// Prefilter is a faster first pass than Signs for numbers. It puts in kept, which may hold rows, at least
// those rows that do not sort after last.
func Prefilter(kept *selection, column *vector.Vector, rows []vector.Row, key program.SortKey, last value.Cell) []vector.Row {
	switch layout := column.Type.Layout(); {
	case last.Null || column.HasNulls && key.NullsFirst:
		return rows
	case layout == types.Int32Layout && key.Descending:
		return sieve.InRange(kept, vector.Values[int32](column), rows, last.V.Int64(), math.MaxInt32)
	case layout == types.Int32Layout:
		return sieve.InRange(kept, vector.Values[int32](column), rows, math.MinInt32, last.V.Int64())
	case layout == types.Int64Layout && key.Descending:
		return sieve.InRange(kept, vector.Values[int64](column), rows, last.V.Int64(), math.MaxInt64)
	case layout == types.Int64Layout:
		return sieve.InRange(kept, vector.Values[int64](column), rows, math.MinInt64, last.V.Int64())
	case layout == types.Float64Layout:
		return screenFloats(kept, vector.Values[float64](column), rows, key, last.V.Float64())
	default:
		return rows
	}
}

// screenFloats keeps a NaN, and any row if last is one, since they compare false.
func screenFloats(kept *selection, values *[vector.Size]float64, rows []vector.Row, key program.SortKey, last float64) []vector.Row {
	direction, n := 1.0, 0
	if key.Descending {
		direction = -1
	}
	last *= direction
	for _, i := range rows {
		if values[i&vector.Mask]*direction > last {
			continue
		}
		kept[n&vector.Mask] = i
		n++
	}
	return kept[:n]
}
