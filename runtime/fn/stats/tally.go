// Package stats holds the scalar functions that go with aggregates: they hash values for a sketch, combine sketches,
// and turn what a state collected into the answer.
package stats

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Percentiles returns the value at each percentage of the way through some [agg.Ranks].
// Unless discrete, it interpolates between neighbours.
//
//sql:func $percentiles(ranks binary, percentages array<double>, down boolean, discrete boolean) array<double not null>
func Percentiles(cx *fn.Context, ranks string, percentages value.List, descending, discrete bool) (value.List, bool) {
	if ranks == "" || percentages == "" {
		return "", false
	}
	values, results := ranked{agg.ReadRanks(cx, ranks, 2*percentages.Len()), descending}, cx.NewList()
	total := float64(values.Count())
	for _, percentage := range percentages.All() {
		cx.Checkpoint()
		var result float64
		if p := percentage.V.Float64(); discrete {
			result = values.at(cx, math.Ceil(total*p)-1)
		} else {
			result = values.between(cx, float64((total-1)*p))
		}
		results.Add(value.Some(value.PackIn(&cx.Arena, result)))
	}
	return cx.KeepList(&results), true
}

// ranked is values in ascending or descending order.
type ranked struct {
	agg.Ranks
	descending bool
}

func (r *ranked) at(cx *fn.Context, rank float64) float64 {
	n := r.Count() - 1
	if rank < float64(n) { // as a double, the last may be beyond int64
		n = int64(rank)
	}
	if r.descending {
		n = r.Count() - 1 - n
	}
	return r.At(cx, n)
}

func (r *ranked) between(cx *fn.Context, rank float64) float64 {
	below, above := math.Floor(rank), math.Ceil(rank)
	low := r.at(cx, below)
	if below == above {
		return low
	}
	high := r.at(cx, above)
	if low == high {
		return low
	}
	return float64((above-rank)*low) + float64((rank-below)*high)
}

// AsDouble returns the count of days, months or microseconds that holds a date, a timestamp or an interval.
//
//sql:func $as_double(value any) double
func AsDouble(v value.Packed) float64 { return float64(v.Int64()) }

// FromDouble is the inverse of $as_double, and serves integers too. It drops a fraction.
//
//sql:func $from_double(value double) ?
func FromDouble(cx *fn.Context, t *types.Type, v float64) value.Packed {
	n := int64(math.MaxInt64) // which is rounded up as a double
	if v < math.MaxInt64 {
		n = int64(v)
	}
	return value.PackIn(&cx.Arena, n)[:t.Layout().Width()]
}
