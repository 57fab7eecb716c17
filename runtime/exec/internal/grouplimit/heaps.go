package grouplimit

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// heaps has the least prefixes of some partitions, which are numbered.
type heaps interface {
	// width returns the bytes that one heap takes.
	width() int
	// grow adds vacant heaps until there are n. reset leaves none.
	grow(n int)
	reset()
	// admit enters rows in their heaps, and appends to kept those that no heap turns away. A row's heap need not exist.
	admit(kept []vector.Row, columns []*vector.Vector, rows []vector.Row, heapOf *keys.IDs) []vector.Row
	// test is admit for rows that are not to be entered.
	test(kept []vector.Row, columns []*vector.Vector, rows []vector.Row, heapOf *keys.IDs) []vector.Row
}

// prefix is the start of a row's sort key. A greater prefix means a greater key.
type prefix interface {
	[1]uint64 | [2]uint64 | [3]uint64
}

func newHeaps(sorter program.Sorter) heaps {
	orderBy := sorter.Keys[sorter.Partitions:]
	var keys *vector.Column
	if !order.AllFitWords(sorter.Columns, orderBy[:min(len(orderBy), 3)]) {
		keys = vector.NewColumn(types.Binary)
	}
	switch {
	case keys == nil && len(orderBy) == 1:
		return &prefixHeaps[[1]uint64]{orderBy: orderBy, top: sorter.Leaders, distinct: sorter.DenseLeaders}
	case keys == nil && len(orderBy) == 2:
		return &prefixHeaps[[2]uint64]{orderBy: orderBy, top: sorter.Leaders, distinct: sorter.DenseLeaders}
	default:
		return &prefixHeaps[[3]uint64]{orderBy: orderBy, top: sorter.Leaders, distinct: sorter.DenseLeaders, keys: keys}
	}
}

type prefixHeaps[P prefix] struct {
	orderBy  []program.SortKey
	top      int
	distinct bool // ties take one place
	// least has top prefixes for each heap, the greatest first.
	least []P

	prefixes [vector.Size]P // of the batch
	keys     *vector.Column // the batch's normalized keys, unless a prefix is a word for each key
	words    [vector.Size]uint64
}

// less does not branch.
func less[P prefix](a, b *P) bool {
	last := len(*a) - 1
	_, borrow := bits.Sub64((*a)[last], (*b)[last], 0)
	if last > 1 {
		_, borrow = bits.Sub64((*a)[last-1], (*b)[last-1], borrow)
	}
	if last > 0 {
		_, borrow = bits.Sub64((*a)[0], (*b)[0], borrow)
	}
	return borrow != 0
}

func (h *prefixHeaps[P]) width() int { return h.top * int(unsafe.Sizeof(h.prefixes[0])) }

func (h *prefixHeaps[P]) reset() { h.least = h.least[:0] }

func (h *prefixHeaps[P]) grow(n int) {
	var vacant P
	for i := range len(vacant) {
		vacant[i] = math.MaxUint64
	}
	for len(h.least) < n*h.top {
		h.least = append(h.least, vacant)
	}
}

func (h *prefixHeaps[P]) setPrefixes(columns []*vector.Vector, rows []vector.Row) {
	if h.keys == nil {
		h.setWords(columns, rows)
		return
	}
	h.keys.Reset()
	order.AppendKeys(h.keys, columns, rows, h.orderBy)
	for n, row := range rows {
		key := h.keys.String(n)
		p := &h.prefixes[row&vector.Mask]
		for i := range len(*p) {
			(*p)[i] = order.WordAt(key, 8*i)
		}
	}
}

// setWords makes prefixes of a word for each key.
func (h *prefixHeaps[P]) setWords(columns []*vector.Vector, rows []vector.Row) {
	keys := h.orderBy[:min(len(h.orderBy), len(h.prefixes[0]))]
	for k, key := range slices.Backward(keys) {
		order.Words(&h.words, columns[key.Column], rows, key)
		for _, row := range rows {
			h.prefixes[row&vector.Mask][k] = h.words[row&vector.Mask]
		}
		if k < len(keys)-1 {
			h.partFromNulls(k, columns[key.Column].Nulls(), rows)
		}
	}
}

// partFromNulls is for a word that others follow, which may decide only if its keys tie. A value that shares the word of
// NULL moves to the next one inwards, and for all values there the words after it say nothing.
func (h *prefixHeaps[P]) partFromNulls(k int, nulls *[vector.Size]bool, rows []vector.Row) {
	for _, row := range rows {
		if word := h.words[row&vector.Mask]; word+2 < 4 && !nulls[row&vector.Mask] {
			p := &h.prefixes[row&vector.Mask]
			(*p)[k] = min(max(word, 1), math.MaxUint64-1)
			for later := k + 1; later < len(*p); later++ {
				(*p)[later] = 0
			}
		}
	}
}

func (h *prefixHeaps[P]) test(kept []vector.Row, columns []*vector.Vector, rows []vector.Row, heapOf *keys.IDs) []vector.Row {
	h.setPrefixes(columns, rows)
	n := len(kept)
	least := h.least
	top := h.top
	kept = slices.Grow(kept, len(rows))[:n+len(rows)]
	// No branch depends on a heap, so the cache misses overlap.
	for _, row := range rows {
		kept[n] = row
		if start := int(heapOf[row&vector.Mask]) * top; start < len(least) {
			n -= vector.Count(less(&least[start], &h.prefixes[row&vector.Mask]))
		}
		n++
	}
	return kept[:n]
}

func (h *prefixHeaps[P]) admit(kept []vector.Row, columns []*vector.Vector, rows []vector.Row, heapOf *keys.IDs) []vector.Row {
	for _, row := range h.test(kept, columns, rows, heapOf)[len(kept):] {
		start := int(heapOf[row&vector.Mask]) * h.top
		if start >= len(h.least) || h.enter(h.least[start:start+h.top], h.prefixes[row&vector.Mask]) {
			kept = append(kept, row)
		}
	}
	return kept
}

// enter reports whether p is no greater than the greatest of a heap, and lets it take that one's place.
func (h *prefixHeaps[P]) enter(heap []P, p P) bool {
	if less(&heap[0], &p) {
		return false
	}
	if h.distinct && slices.Contains(heap, p) {
		return true
	}
	at := 0
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && less(&heap[child], &heap[child+1]) {
			child++
		}
		if !less(&p, &heap[child]) {
			break
		}
		heap[at] = heap[child]
		at = child
	}
	heap[at] = p
	return true
}
