package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const bitmapBytes = 4096

// bitmap is a set of positions. It takes no memory until it is written.
type bitmap struct{ bits []byte }

func (s *bitmap) bytes() []byte {
	if s.bits == nil {
		s.bits = make([]byte, bitmapBytes)
	}
	return s.bits
}

// written is bytes for a row of a batch, which counts new memory.
func (s *bitmap) written(cx *fn.Context) []byte {
	if s.bits == nil {
		cx.Retain(bitmapBytes)
	}
	return s.bytes()
}

// Owned returns the bytes of the bitmap.
func (s *bitmap) Owned() int { return len(s.bits) }

func union(bits, other []byte) error {
	for i, b := range other[:min(len(other), bitmapBytes)] {
		bits[i] |= b
	}
	return nil
}

func (s *bitmap) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	return cx.Copy(value.View(s.bytes())), true, nil
}

// BitmapConstruct returns a bitmap of 4096 bytes that has the positions set.
//
//sql:aggregate bitmap_construct_agg(position bigint) binary +idempotent +notnull
type BitmapConstruct struct{ bitmap }

func (s *BitmapConstruct) Add(cx *fn.Context, position int64) error {
	if position < 0 || position >= 8*bitmapBytes {
		return sqlerr.New("INVALID_BITMAP_POSITION", "a bitmap has positions from 0 to %d, not %d", 8*bitmapBytes-1, position)
	}
	s.written(cx)[position/8] |= 1 << (position % 8)
	return nil
}

func (s *BitmapConstruct) Merge(_ *fn.Context, later *BitmapConstruct) error {
	return union(s.bytes(), later.bits)
}

// BitmapOr returns the union of the bitmaps.
//
//sql:aggregate bitmap_or_agg(bitmap binary) binary +idempotent +notnull
type BitmapOr struct{ bitmap }

func (s *BitmapOr) Add(cx *fn.Context, other string) error {
	return union(s.written(cx), value.Bytes(other))
}
func (s *BitmapOr) Merge(_ *fn.Context, later *BitmapOr) error { return union(s.bytes(), later.bits) }

// BitmapAnd returns the intersection of the bitmaps.
//
//sql:aggregate bitmap_and_agg(bitmap binary) binary +idempotent +notnull
type BitmapAnd struct {
	bitmap // of the positions that are missing
}

func (s *BitmapAnd) Add(cx *fn.Context, other string) {
	missing := s.written(cx)
	for i := range missing {
		if i < len(other) {
			missing[i] |= ^other[i]
		} else {
			missing[i] = 0xff
		}
	}
}

func (s *BitmapAnd) Merge(_ *fn.Context, later *BitmapAnd) error { return union(s.bytes(), later.bits) }

func (s *BitmapAnd) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	present := cx.Buffer()
	for _, b := range s.bytes() {
		present = append(present, ^b)
	}
	return cx.Keep(present), true, nil
}
