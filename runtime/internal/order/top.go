package order

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

type selection = [vector.Size]vector.Row

// NotAfter puts in kept, which may hold rows, at least all those rows whose value does not sort after last.
func NotAfter(kept *selection, column *vector.Vector, rows []vector.Row, key program.SortKey, last value.Cell) []vector.Row {
	switch layout := column.Type.Layout(); {
	case last.Null:
		return rows
	case layout == types.Int32Layout:
		return notAfter(kept, column, rows, key, value.Unpack[int32](last.V))
	case layout == types.Int64Layout:
		return notAfter(kept, column, rows, key, value.Unpack[int64](last.V))
	case layout == types.Float64Layout:
		return notAfter(kept, column, rows, key, value.Unpack[float64](last.V))
	case layout == types.StringLayout && !column.Type.IsNested():
		column.Decode(rows)
		return notAfter(kept, column, rows, key, string(last.V))
	default:
		return rows
	}
}

// notAfter keeps a NaN, and any row if last is one, since they compare false.
func notAfter[T int32 | int64 | float64 | string](kept *selection, column *vector.Vector, rows []vector.Row, key program.SortKey, last T) []vector.Row {
	values, nulls, n := vector.Values[T](column), column.Nulls(), 0
	for _, i := range rows {
		v := values[i&vector.Mask]
		after := vector.Count(v > last)
		if key.Descending {
			after = vector.Count(v < last)
		}
		null := vector.Count(nulls[i&vector.Mask])
		kept[n&vector.Mask] = i
		n += null&vector.Count(key.NullsFirst) | (1^null)&(1^after)
	}
	return kept[:n]
}
