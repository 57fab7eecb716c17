package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// WideSum returns the sum of the values as the nearest double, so that their mean cannot overflow.
//
//sql:aggregate $wide_sum(value bigint) double +total
type WideSum struct{ Sum }

func (s *WideSum) Add(v int64) { s.Sum.Add(v) }

func (s *WideSum) Merge(cx *fn.Context, later *WideSum) error { return s.Sum.Merge(cx, &later.Sum) }

func (s *WideSum) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.total().Scaled(0).Float64(), s.seen(), nil
}

// SumIntervals returns the sum of the values.
//
//sql:aggregate sum(value T) T where T: year_month|day_time +total
//sql:aggregate try_sum(value T) T where T: year_month|day_time +try
type SumIntervals[T int32 | int64] struct{ Sum }

func (s *SumIntervals[T]) Add(v T) { s.Sum.Add(int64(v)) }

func (s *SumIntervals[T]) Merge(cx *fn.Context, later *SumIntervals[T]) error {
	return s.Sum.Merge(cx, &later.Sum)
}

func (s *SumIntervals[T]) Result(_ *fn.Context, t *types.Type) (T, bool, error) {
	total := s.total().Int64()
	if !s.total().IsInt64() || int64(T(total)) != total {
		return 0, false, sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION", "the sum does not fit %s", t.SQL()).
			Suggest("use try_sum to get NULL")
	}
	return T(total), s.seen(), nil
}
