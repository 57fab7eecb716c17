package write

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// addExtremes appends the least and the greatest of some values, of which there is one and none is NULL. A NaN is both.
func addExtremes(to, from *vector.Column) {
	switch from.Type.Layout() {
	case types.BoolLayout, types.Int8Layout:
		addNumbers[int8](to, from)
	case types.Int16Layout:
		addNumbers[int16](to, from)
	case types.Int32Layout:
		addNumbers[int32](to, from)
	case types.Int64Layout:
		addNumbers[int64](to, from)
	case types.Float32Layout:
		addNumbers[float32](to, from)
	case types.Float64Layout:
		addNumbers[float64](to, from)
	case types.Int128Layout:
		addWideDecimals(to, vector.Slice[decimal.Int128](from))
	case types.StringLayout:
		addTexts(to, from)
	}
}

func addNumbers[T value.Integer | value.Float](to, from *vector.Column) {
	numbers := vector.Slice[T](from)
	low, high := numbers[0], numbers[0]
	for _, n := range numbers {
		low = min(low, n)
		high = max(high, n)
	}
	copy(vector.Extend[T](to, 2), []T{low, high})
}

func addWideDecimals(to *vector.Column, numbers []decimal.Int128) {
	low, high := numbers[0], numbers[0]
	for _, n := range numbers {
		if n.Less(low) {
			low = n
		} else if high.Less(n) {
			high = n
		}
	}
	copy(vector.Extend[decimal.Int128](to, 2), []decimal.Int128{low, high})
}

func addTexts(to, from *vector.Column) {
	low, high := from.String(0), from.String(0)
	for i := range from.Len() {
		// The first byte settles most comparisons.
		text := from.String(i)
		if text == "" || low != "" && text[0] <= low[0] {
			low = min(low, text)
		}
		if high == "" || text != "" && text[0] >= high[0] {
			high = max(high, text)
		}
	}
	to.AppendCell(value.Some(low))
	to.AppendCell(value.Some(high))
}

// maxBound keeps long texts out of the footer. They get no bounds, since readers may take a shortened one for a value.
const maxBound = 256

// boundsOf returns the least and the greatest of some values as a footer has them, or nil twice if they cannot be stated.
func boundsOf(candidates *vector.Column, physical format.Type, w *workspace) (least, greatest []byte) {
	if candidates.Len() == 0 || physical == format.Int96 { // for which Parquet defines no order
		return nil, nil
	}
	pair := vector.NewColumn(candidates.Type)
	addExtremes(pair, candidates)
	switch pair.Type.Layout() {
	case types.Float32Layout:
		return floatBounds(vector.Slice[float32](pair))
	case types.Float64Layout:
		return floatBounds(vector.Slice[float64](pair))
	case types.StringLayout:
		if max(len(pair.String(0)), len(pair.String(1))) > maxBound {
			return nil, nil
		}
		return append([]byte{}, pair.String(0)...), append([]byte{}, pair.String(1)...)
	default:
		v := valuesOf(pair, physical, w)
		return v.appendPlain(nil, 0, 1), v.appendPlain(nil, 1, 2)
	}
}

// floatBounds gives none if there is a NaN, on whose place readers disagree. A zero stands for both signs.
func floatBounds[T value.Float](pair []T) (least, greatest []byte) {
	low, high := pair[0], pair[1]
	if math.IsNaN(float64(low)) {
		return nil, nil
	}
	if low == 0 {
		low = T(math.Copysign(0, -1))
	}
	if high == 0 {
		high = 0
	}
	return value.Append(nil, low), value.Append(nil, high)
}
