package order

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// FitsWord reports whether Words takes values of a type.
func FitsWord(t *types.Type) bool {
	return t.Layout().Width() == 4 || t.Layout().Width() == 8
}

// AllFitWords is FitsWord for the columns of some keys.
func AllFitWords(columns []*types.Type, keys []program.SortKey) bool {
	return !slices.ContainsFunc(keys, func(key program.SortKey) bool { return !FitsWord(columns[key.Column]) })
}

// Words sets a word for each row, so that a row with a smaller word sorts earlier. A NULL shares the least or the greatest.
func Words(words *[vector.Size]uint64, column *vector.Vector, rows []vector.Row, key program.SortKey) {
	flip := -uint64(vector.Count(key.Descending))
	switch column.Type.Layout() {
	case types.Int32Layout:
		integerWords(words, vector.Values[int32](column), rows, flip)
	case types.Int64Layout:
		integerWords(words, vector.Values[int64](column), rows, flip)
	case types.Float32Layout:
		floatWords(words, vector.Values[float32](column), rows, flip)
	default:
		floatWords(words, vector.Values[float64](column), rows, flip)
	}
	if !column.HasNulls {
		return
	}
	nulls := column.Nulls()
	ofNull := uint64(math.MaxUint64)
	if key.NullsFirst {
		ofNull = 0
	}
	for _, i := range rows {
		null := -uint64(vector.Count(nulls[i&vector.Mask]))
		words[i&vector.Mask] = ofNull&null | words[i&vector.Mask]&^null
	}
}

func integerWords[T int32 | int64](words *[vector.Size]uint64, values *[vector.Size]T, rows []vector.Row, flip uint64) {
	for _, i := range rows {
		words[i&vector.Mask] = uint64(values[i&vector.Mask]) ^ 1<<63 ^ flip
	}
}

func floatWords[T float32 | float64](words *[vector.Size]uint64, values *[vector.Size]T, rows []vector.Row, flip uint64) {
	for _, i := range rows {
		words[i&vector.Mask] = value.FloatKey(float64(values[i&vector.Mask])) ^ flip
	}
}
