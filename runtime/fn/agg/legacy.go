package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// WrappingSum returns the low bits of the sum of the values, as sum does in non-ANSI mode.
//
//sql:aggregate $legacy_sum(value bigint) bigint +total
type WrappingSum struct{ Sum }

func (s *WrappingSum) Add(v int64) { s.Sum.Add(v) }

func (s *WrappingSum) Merge(cx *fn.Context, later *WrappingSum) error {
	return s.Sum.Merge(cx, &later.Sum)
}

func (s *WrappingSum) Result(*fn.Context, *types.Type) (int64, bool, error) {
	return int64(s.low), s.seen(), nil
}

// LegacyCorr is [Corr] with NULL where a or b never varies.
//
//sql:aggregate $legacy_corr(a double, b double) double
type LegacyCorr struct{ correlated }

func (s *LegacyCorr) Merge(_ *fn.Context, later *LegacyCorr) error { return s.merge(&later.cospread) }

func (s *LegacyCorr) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.correlation(), s.a.n > 1 && s.a.m2*s.b.m2 != 0, nil
}
