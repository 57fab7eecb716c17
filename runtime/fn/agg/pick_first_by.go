package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// firstExtremeBy is extremeBy that keeps the first of the rows whose keys are equal, as min and max do in Spark.
type firstExtremeBy struct{ extremeBy }

func (s *firstExtremeBy) addFirst(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type, sign int) {
	if !s.Seen || value.Compare(key, s.key.Cell().V, t) != 0 {
		s.add(cx, v, key, t, sign)
	}
}

func (s *firstExtremeBy) mergeFirst(later *firstExtremeBy, sign int) error {
	if later.Seen {
		s.addFirst(nil, later.Cell(), later.key.Cell().V, later.of, sign)
	}
	return nil
}

// FirstMinBy is what the compiler makes of the min of collated strings.
//
//sql:aggregate $first_min_by(value V, key K) V +ordered
type FirstMinBy struct{ firstExtremeBy }

func (s *FirstMinBy) Add(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type) {
	s.addFirst(cx, v, key, t, -1)
}

func (s *FirstMinBy) Merge(_ *fn.Context, later *FirstMinBy) error {
	return s.mergeFirst(&later.firstExtremeBy, -1)
}

// FirstMaxBy is what the compiler makes of the max of collated strings.
//
//sql:aggregate $first_max_by(value V, key K) V +ordered
type FirstMaxBy struct{ firstExtremeBy }

func (s *FirstMaxBy) Add(cx *fn.Context, v value.Cell, key value.Packed, t *types.Type) {
	s.addFirst(cx, v, key, t, 1)
}

func (s *FirstMaxBy) Merge(_ *fn.Context, later *FirstMaxBy) error {
	return s.mergeFirst(&later.firstExtremeBy, 1)
}
