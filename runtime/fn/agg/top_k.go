package agg

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// TopK returns the k most frequent values, NULL among them, with their counts. Of equally frequent ones the least come first.
//
//sql:aggregate $top_k(value T, k int) array<struct<item:T,count:bigint>> +notnull
type TopK struct {
	counts Mode
	nulls  uint64
	k      int32
}

func (s *TopK) Add(cx *fn.Context, v value.Cell, t *types.Type, k int32) {
	s.k = k
	if v.Null {
		s.nulls++
	} else {
		s.counts.Add(cx, v.V, t, false)
	}
}

func (s *TopK) Merge(cx *fn.Context, later *TopK) error {
	s.k = max(s.k, later.k)
	s.nulls += later.nulls
	return s.counts.Merge(cx, &later.counts)
}

// Owned returns the bytes of the counted values.
func (s *TopK) Owned() int { return s.counts.Owned() }

type frequency struct {
	item  value.Cell
	count uint64
}

func (s *TopK) Result(cx *fn.Context, t *types.Type) (value.List, bool, error) {
	itemType := t.Elem.Fields[0].Type
	compare := func(a, b frequency) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return value.CompareCells(a.item, b.item, itemType)
	}
	var top []frequency
	if s.nulls > 0 {
		top = append(top, frequency{value.Null, s.nulls})
	}
	trim := func() {
		slices.SortFunc(top, compare)
		top = top[:min(len(top), int(s.k))]
	}
	for i, place := 0, 0; place < len(s.counts.entries); i++ {
		cx.Progress(i)
		v, payload := s.counts.at(place)
		top = append(top, frequency{value.Some(v), s.counts.countAt(payload)})
		if len(top)/2 > int(s.k) {
			trim()
		}
		place = payload + countSize
	}
	trim()
	items := cx.NewList()
	for _, f := range top {
		items.Add(value.Some(cx.ListOf([]value.Cell{f.item, value.Some(value.PackIn(&cx.Arena, int64(f.count)))})))
	}
	return cx.KeepList(&items), true, nil
}
