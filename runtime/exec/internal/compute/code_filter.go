package compute

import (
	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// codeFilter runs a filter once for each entry of a dictionary that rows really use, and then filters by code.
type codeFilter struct {
	slot   program.Slot
	filter batch.Operator

	dictionary *vector.Dictionary
	// A bit for each code, and then one for NULL.
	untried, passes bitmap
	left            int // how many entries are untried

	codes         [vector.Size]int32
	rows, pending sieve.Kept
}

// bitmap ends in an empty word, as sieve.InBitmap needs.
type bitmap []uint64

func (m bitmap) flip(i int32) { m[i>>6] ^= 1 << (i & 63) }

func (m bitmap) has(i int32) bool { return m[i>>6]&(1<<(i&63)) != 0 }

func (v *codeFilter) start(dictionary *vector.Dictionary) {
	v.left = dictionary.Entries.Len()
	v.dictionary = dictionary
	words := max(v.left/64+1, sieve.LeastWords)
	v.passes = append(v.passes[:0], make(bitmap, words+1)...)
	v.untried = v.untried[:0]
	for range words {
		v.untried = append(v.untried, 1<<64-1)
	}
	v.untried = append(v.untried, 0)
}

func (v *codeFilter) apply(b *batch.Batch) error {
	column := b.Vectors[v.slot]
	if column.Dictionary == nil {
		return v.filter(b)
	}
	if column.Dictionary != v.dictionary {
		v.start(column.Dictionary)
	}
	codes := column.SignedCodes()
	null := int32(v.dictionary.Entries.Len())
	if column.HasNulls {
		nulls := column.Nulls()
		for _, i := range b.Rows {
			v.codes[i&vector.Mask] = codes[i&vector.Mask]
			if nulls[i&vector.Mask] {
				v.codes[i&vector.Mask] = null
			}
		}
		codes = &v.codes
	}
	if v.left > 0 || column.HasNulls && v.untried.has(null) {
		if err := v.learn(b, codes, null); err != nil {
			return err
		}
	}
	b.Rows = sieve.InBitmap(&b.Kept, codes, b.Rows, 0, v.passes)
	return nil
}

// learn runs the filter on one row of each code that it has not seen.
func (v *codeFilter) learn(b *batch.Batch, codes *[vector.Size]int32, null int32) error {
	pending := v.pending[:0]
	for _, i := range sieve.InBitmap(&v.pending, codes, b.Rows, 0, v.untried) {
		if v.untried.has(codes[i]) {
			v.untried.flip(codes[i])
			pending = append(pending, i)
			v.left -= vector.Count(codes[i] != null)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	rows := append(v.rows[:0], b.Rows...) // the filter may overwrite the selection
	b.Rows = pending
	if err := v.filter(b); err != nil {
		return err
	}
	for _, i := range b.Rows {
		v.passes.flip(codes[i])
	}
	b.Rows = rows
	return nil
}
