package agg

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// CollectSet returns the distinct values that are not NULL, as an array in ascending order.
//
//sql:aggregate collect_set(value T) array<T not null> +idempotent +notnull
type CollectSet struct{ distinct }

func (s *CollectSet) Add(cx *fn.Context, v value.Packed, t *types.Type) {
	if _, isNew := s.add(cx, value.Normalize(&cx.Arena, v, t), 0); isNew {
		cx.Retain(len(v))
	}
}

func (s *CollectSet) Merge(cx *fn.Context, later *CollectSet) error {
	place := 0
	for i := range later.count {
		cx.Progress(i)
		v, end := later.at(place)
		s.add(cx, v, 0)
		place = end
	}
	return nil
}

func (s *CollectSet) Result(cx *fn.Context, t *types.Type) (value.List, bool, error) {
	var space [fewKeys]placed
	set := cx.NewList()
	for i, entry := range s.sorted(cx, t.Elem, 0, space[:]) {
		cx.Progress(i)
		v, _ := s.at(entry.place)
		set.Add(value.Some(v))
	}
	return cx.KeepList(&set), true, nil
}

// Tally returns a map from each value, in ascending order, to how often it occurs.
//
//sql:aggregate $tally(value T) map<T,bigint not null> +notnull
type Tally struct{ distinct }

// countSize is the payload of a tally's entry: its count, as a packed BIGINT.
const countSize = 8

func (s *Tally) countAt(payload int) []byte { return s.entries[payload : payload+countSize] }

func (s *Tally) increase(cx *fn.Context, v value.Packed, n uint64) (isNew bool) {
	payload, isNew := s.add(cx, v, countSize)
	count := s.countAt(payload)
	binary.LittleEndian.PutUint64(count, binary.LittleEndian.Uint64(count)+n)
	return isNew
}

func (s *Tally) Add(cx *fn.Context, v value.Packed, t *types.Type) {
	if s.increase(cx, value.Normalize(&cx.Arena, v, t), 1) {
		cx.Retain(len(v))
	}
}

func (s *Tally) Merge(cx *fn.Context, later *Tally) error {
	place := 0
	for i := range later.count {
		cx.Progress(i)
		v, payload := later.at(place)
		s.increase(cx, v, binary.LittleEndian.Uint64(later.countAt(payload)))
		place = payload + countSize
	}
	return nil
}

func (s *Tally) Result(cx *fn.Context, t *types.Type) (value.List, bool, error) {
	var space [fewKeys]placed
	entries := cx.NewList()
	for i, entry := range s.sorted(cx, t.Key, countSize, space[:]) {
		cx.Progress(i)
		v, payload := s.at(entry.place)
		entries.Add(value.Some(v))
		entries.Add(value.Some(value.View(s.countAt(payload))))
	}
	return cx.KeepList(&entries), true, nil
}
