package stats

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// How a sort key is used, as the bits of a digit.
const (
	descendingBit = 1 << iota
	nullsFirstBit
)

// OrderDigit says to [Join] how one sort key is used.
func OrderDigit(descending, nullsFirst bool) string {
	digit := '0'
	if descending {
		digit |= descendingBit
	}
	if nullsFirst {
		digit |= nullsFirstBit
	}
	return string(digit)
}

// Join sorts rows, which are structs of a text and then its sort keys, and joins the texts that are not NULL.
// The i-th digit of order says how the i-th key is used.
//
//sql:func $listagg(rows any, order string, delimiter T) T where T: string|binary
func Join(cx *fn.Context, rows value.List, t *types.Type, order, delimiter string) (string, bool) {
	var sorted []value.List
	for _, row := range rows.All() {
		if !value.List(row.V).At(0).Null {
			sorted = append(sorted, value.List(row.V))
		}
	}
	fn.SortStable(cx, sorted, func(a, b value.List) int { return compareRows(a, b, t.Elem, order) })
	joined := cx.Buffer()
	for i, row := range sorted {
		if i > 0 {
			joined = append(joined, delimiter...)
		}
		joined = append(joined, row.At(0).V...)
		cx.Fit(len(joined))
	}
	return cx.Keep(joined), len(sorted) > 0
}

func compareRows(a, b value.List, t *types.Type, order string) int {
	for i, how := range []byte(order) {
		x, y := a.At(i+1), b.At(i+1)
		sign := value.CompareCells(x, y, t.Member(i+1))
		reversed := how&descendingBit != 0
		if x.Null || y.Null {
			reversed = how&nullsFirstBit == 0
		}
		if reversed {
			sign = -sign
		}
		if sign != 0 {
			return sign
		}
	}
	return 0
}
