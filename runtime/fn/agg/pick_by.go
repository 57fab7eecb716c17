package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// FirstNotNull returns the first value that is not NULL.
//
//sql:aggregate $first_not_null(value T) T +ordered +total
type FirstNotNull struct{ First }

func (s *FirstNotNull) Add(cx *fn.Context, v value.Packed) { s.First.Add(cx, value.Some(v)) }
func (s *FirstNotNull) Merge(cx *fn.Context, later *FirstNotNull) error {
	return s.First.Merge(cx, &later.First)
}

// LastNotNull returns the last value that is not NULL.
//
//sql:aggregate $last_not_null(value T) T +ordered +total
type LastNotNull struct{ Last }

func (s *LastNotNull) Add(cx *fn.Context, v value.Packed) { s.keep(cx, value.Some(v)) }
func (s *LastNotNull) Merge(cx *fn.Context, later *LastNotNull) error {
	return s.Last.Merge(cx, &later.Last)
}

// extremeBy keeps the value of the last row whose key compares to all others with the given sign, or is equal.
type extremeBy struct {
	Kept
	key Kept
	of  *types.Type
}

func (s *extremeBy) add(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type, sign int) {
	if !s.Seen || value.Compare(key, s.key.Cell().V, t)*sign >= 0 {
		s.keep(cx, v)
		s.key.keep(cx, value.Some(key))
		s.of = t
	}
}

func (s *extremeBy) merge(later *extremeBy, sign int) error {
	if later.Seen {
		s.add(nil, later.Cell(), later.key.Cell().V, later.of, sign)
	}
	return nil
}

// MinBy returns value in the row that has the least key.
//
//sql:aggregate min_by(value V, key K) V where K: orderable +ordered
type MinBy struct{ extremeBy }

func (s *MinBy) Add(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type) {
	s.add(cx, v, key, t, -1)
}
func (s *MinBy) Merge(_ *fn.Context, later *MinBy) error { return s.merge(&later.extremeBy, -1) }

// MaxBy returns value in the row that has the greatest key.
//
//sql:aggregate max_by(value V, key K) V where K: orderable +ordered
type MaxBy struct{ extremeBy }

func (s *MaxBy) Add(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type) {
	s.add(cx, v, key, t, 1)
}
func (s *MaxBy) Merge(_ *fn.Context, later *MaxBy) error { return s.merge(&later.extremeBy, 1) }
