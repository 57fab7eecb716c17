// Package sieve narrows a selection by the tests that most rows meet first: a range, a bitmap, and a search for a text.
// It uses vector instructions where the processor has them.
package sieve

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Kept takes a selection. It may hold the rows that are tested.
type Kept = [vector.Size]vector.Row

// InRange returns the rows whose values are from least to greatest, which are both values of T and in that order.
func InRange[T value.Integer](kept *Kept, values *[vector.Size]T, rows []vector.Row, least, greatest int64) []vector.Row {
	span := uint64(greatest - least)
	n, done := inRangeFast(kept, wholeGroups(values, rows), least, span)
	return kept[:inRangeGo(kept, n, values, rows[done:], least, span)]
}

func inRangeGo[T value.Integer](kept *Kept, n int, values *[vector.Size]T, rows []vector.Row, least int64, span uint64) int {
	for _, i := range rows {
		kept[n&vector.Mask] = i
		n += vector.Count(uint64(int64(values[i&vector.Mask])-least) <= span)
	}
	return n
}

// MaxBitmapSpan bounds the values of a bitmap.
const MaxBitmapSpan = 1 << 31

// LeastWords is how many words a bitmap needs for the vector kernels.
const LeastWords = 4

// NewBitmap returns an empty bitmap for offsets up to span.
func NewBitmap(span uint64) []uint64 { return make([]uint64, max(span/64+2, LeastWords)) }

// InBitmap returns the rows whose values have their bit set, counting from least. Every bit stands for a value of T.
// The last word must be empty: values outside the bitmap are sent there, which spares the loop a branch.
func InBitmap[T value.Integer](kept *Kept, values *[vector.Size]T, rows []vector.Row, least int64, words []uint64) []vector.Row {
	n, done := inBitmapFast(kept, wholeGroups(values, rows), least, words)
	return kept[:inBitmapGo(kept, n, values, rows[done:], least, words)]
}

func inBitmapGo[T value.Integer](kept *Kept, n int, values *[vector.Size]T, rows []vector.Row, least int64, words []uint64) int {
	last := uint64(len(words) - 1)
	for _, i := range rows {
		offset := uint64(int64(values[i&vector.Mask]) - least)
		over := offset/64 - last // the compiler will not use a conditional move for a value that feeds a load
		kept[n&vector.Mask] = i
		n += vector.Count(words[last+over&uint64(int64(over)>>63)]&(1<<(offset%64)) != 0)
	}
	return n
}

// wholeGroups returns the values of the whole groups of eight in a dense selection, and otherwise none.
func wholeGroups[T value.Integer](values *[vector.Size]T, rows []vector.Row) []T {
	if !vector.IsDense(rows) {
		return nil
	}
	return values[:len(rows)&^7]
}

// MayContain returns the rows whose texts contain needle, which is not empty, and perhaps some others.
func MayContain(kept *Kept, texts *[vector.Size]string, rows []vector.Row, needle string) []vector.Row {
	n, done := mayContainFast(kept, texts, rows, needle)
	for _, i := range rows[done:] {
		kept[n&vector.Mask] = i
		n += vector.Count(strings.Contains(texts[i&vector.Mask], needle))
	}
	return kept[:n]
}
