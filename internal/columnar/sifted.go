package columnar

import (
	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// siftingReader gives, of a block in which few rows pass the scan's tests, only those.
type siftingReader struct {
	*reader
	sifter

	sifted      bool
	batch, rest []uint16 // rows of the block

	spares []*vector.Vector // by column
	wanted [vector.Size]vector.Row
	from   [vector.Size]vector.Row
}

func newSiftingReader(r *reader) *siftingReader {
	s := &siftingReader{reader: r, spares: make([]*vector.Vector, len(r.targets))}
	for _, test := range r.tests {
		s.tests = append(s.tests, ratedTest{columnTest: test})
	}
	return s
}

func (r *siftingReader) Open(split int) error {
	err := r.reader.Open(split)
	r.rest, r.sifted = r.sift(r.reader)
	return err
}

func (r *siftingReader) Next() (int, error) {
	if !r.sifted {
		return r.reader.Next()
	}
	n := min(len(r.rest), vector.Size)
	r.batch, r.rest = r.rest[:n], r.rest[n:]
	return n, nil
}

func (r *siftingReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if !r.sifted {
		return r.reader.Load(column, rows, into)
	}
	k := r.chunkOf(r.block, column)
	layout := into.Type.Layout()
	if !k.isBitPacked() || layout == types.Int128Layout {
		return r.loadByBatches(column, rows, into)
	}
	into.Reset()
	into.Magnitude = k.magnitude
	if !k.NoNulls {
		r.pickNulls(into, k.data, rows)
	}
	switch width := layout.Width(); {
	case k.dictionary != nil:
		into.Dictionary = k.dictionary
		pick(into.SignedCodes(), k, r.batch, rows)
	case width == 0:
		r.pickStrings(vector.Values[string](into), k, rows)
	case width == 8:
		pick(vector.Values[int64](into), k, r.batch, rows)
	case width == 4:
		pick(vector.Values[int32](into), k, r.batch, rows)
	case width == 2:
		pick(vector.Values[int16](into), k, r.batch, rows)
	default:
		pick(vector.Values[int8](into), k, r.batch, rows)
	}
	return nil
}

// pick sets each of the given rows i of dst to value batch[i] of a chunk that is bit-packed.
func pick[T value.Integer](dst *[vector.Size]T, k *chunk, batch []uint16, rows []vector.Row) {
	p := k.values.values
	if vector.IsDense(rows) {
		bitpack.AddAt(dst[:], batch[:len(rows)], k.data[p.at:], p.width, p.base)
		return
	}
	data := k.data[p.at:]
	for _, i := range rows {
		dst[i&vector.Mask] = T(p.base + bitpack.At(data, int(batch[i]), p.width))
	}
}

func (r *siftingReader) pickNulls(into *vector.Vector, bitmap []byte, rows []vector.Row) {
	nulls := into.WriteNulls()
	for _, i := range rows {
		nulls[i&vector.Mask] = bitmap[r.batch[i]/8]>>(r.batch[i]%8)&1 != 0
	}
}

func (r *siftingReader) pickStrings(dst *[vector.Size]string, k *chunk, rows []vector.Row) {
	text := value.View(k.data)
	offsets := k.values.values
	for _, i := range rows {
		row := int(r.batch[i])
		dst[i&vector.Mask] = text[offsets.get(k.data, row):offsets.get(k.data, row+1)]
	}
}

// loadByBatches serves any encoding. It loads the rows from each of the block's own batches in turn.
func (r *siftingReader) loadByBatches(column int, rows []vector.Row, into *vector.Vector) error {
	if r.spares[column] == nil {
		r.spares[column] = vector.New(into.Type)
	}
	spare := r.spares[column]
	k := r.chunkOf(r.block, column)
	into.Reset()
	for len(rows) > 0 {
		start := r.batch[rows[0]] &^ vector.Mask
		n := 0
		for ; n < len(rows) && r.batch[rows[n]]-start < vector.Size; n++ {
			r.wanted[n] = r.batch[rows[n]] - start
			r.from[rows[n]] = r.wanted[n]
		}
		if err := r.loadChunk(k, &r.fetched[column], int(start), r.wanted[:n], spare); err != nil {
			return err
		}
		into.GatherMore(rows[:n], spare, &r.from)
		rows = rows[n:]
	}
	return nil
}
