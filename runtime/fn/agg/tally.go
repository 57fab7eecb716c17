package agg

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// tally counts how often each value occurs.
type tally struct {
	places map[value.Packed]int // in counts
	counts []int64
	bytes  int // of the values
}

func (s *tally) add(cx *fn.Context, v value.Packed, n int64) {
	if place, ok := s.places[v]; ok {
		s.counts[place] += n
		return
	}
	if s.bytes += len(v); cx != nil {
		cx.Retain(len(v))
	}
	if s.places == nil {
		s.places = map[value.Packed]int{}
	}
	s.places[value.Packed(strings.Clone(string(v)))] = len(s.counts)
	s.counts = append(s.counts, n)
}

// Owned returns about how many bytes the values and their map take.
func (s *tally) Owned() int { return s.bytes + 2*value.CellSize*len(s.counts) }

func (s *tally) merge(cx *fn.Context, later *tally) error {
	for v, place := range later.places {
		cx.Progress(place)
		s.add(nil, v, later.counts[place])
	}
	return nil
}

func (s *tally) sorted(cx *fn.Context, t *types.Type) []value.Packed {
	values, compared := make([]value.Packed, len(s.counts)), 0
	for v, place := range s.places {
		cx.Progress(place)
		values[place] = v
	}
	slices.SortFunc(values, func(a, b value.Packed) int {
		compared++
		cx.Progress(compared)
		return value.Compare(a, b, t)
	})
	return values
}

// CollectSet returns the distinct values that are not NULL, as an array in ascending order.
//
//sql:aggregate collect_set(value T) array<T not null> +idempotent +notnull
type CollectSet struct{ tally }

func (s *CollectSet) Add(cx *fn.Context, v value.Packed, t *types.Type) {
	s.add(cx, value.Normalize(&cx.Arena, v, t), 1)
}

func (s *CollectSet) Merge(cx *fn.Context, later *CollectSet) error { return s.merge(cx, &later.tally) }

func (s *CollectSet) Result(cx *fn.Context, t *types.Type) (value.List, bool, error) {
	set := cx.NewList()
	for i, v := range s.sorted(cx, t.Elem) {
		cx.Progress(i)
		set.Add(value.Some(v))
	}
	return cx.KeepList(&set), true, nil
}

// Tally returns a map from each value, in ascending order, to how often it occurs.
//
//sql:aggregate $tally(value T) map<T,bigint not null> +notnull
type Tally struct{ tally }

func (s *Tally) Add(cx *fn.Context, v value.Packed, t *types.Type) {
	s.add(cx, value.Normalize(&cx.Arena, v, t), 1)
}

func (s *Tally) Merge(cx *fn.Context, later *Tally) error { return s.merge(cx, &later.tally) }

func (s *Tally) Result(cx *fn.Context, t *types.Type) (value.List, bool, error) {
	entries := cx.NewList()
	for i, v := range s.sorted(cx, t.Key) {
		cx.Progress(i)
		entries.Add(value.Some(v))
		entries.Add(value.Some(value.PackIn(&cx.Arena, s.counts[s.places[v]])))
	}
	return cx.KeepList(&entries), true, nil
}
