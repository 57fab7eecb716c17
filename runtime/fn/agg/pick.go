package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// First returns the value in the first row, even if it is NULL.
//
//sql:aggregate first(value T) T +ordered +total
type First struct{ Kept }

func (s *First) Add(v value.Cell) {
	if !s.Seen {
		s.Set(v)
	}
}

func (s *First) Merge(later *First) error {
	if later.Seen {
		s.Add(later.Cell())
	}
	return nil
}

// Last returns the value in the last row, even if it is NULL.
//
//sql:aggregate last(value T) T +ordered +total
type Last struct{ Kept }

func (s *Last) Add(v value.Cell) { s.Set(v) }

func (s *Last) Merge(later *Last) error {
	if later.Seen {
		s.Set(later.Cell())
	}
	return nil
}

// CollectList returns the values that are not NULL, as an array.
//
//sql:aggregate collect_list(value T) array<T not null> +ordered +notnull
type CollectList struct{ list value.ListBuilder }

func (s *CollectList) Add(v value.Packed) { s.list.Add(value.Some(v)) }

func (s *CollectList) Merge(later *CollectList) error {
	s.list.AddAll(&later.list)
	return nil
}

func (s *CollectList) Result(cx *fn.Context, _ *types.Type) (value.List, bool, error) {
	return value.List(cx.Keep(s.list.AppendTo(cx.Buffer()))), true, nil
}
