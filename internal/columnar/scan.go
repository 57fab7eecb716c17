package columnar

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Scan has a split for each block whose bounds allow for a row that passes the filters.
func (t *Table) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	columns, err := source.FitColumns(t.schema, request.Columns, func(i int) bool { return t.columns[i].Nulls > 0 })
	if err != nil {
		return nil, err
	}
	filters := request.AllFilters()
	s := &scan{store: t.store, warden: memory.WardenOf(ctx), members: request.AllMembers(), filters: filters}
	for _, m := range s.members {
		s.targets = append(s.targets, newTarget(columns[m.Column], t.schema[columns[m.Column]].Type, m.Path))
	}
	for _, b := range t.blocks {
		if !slices.ContainsFunc(filters, func(f source.Filter) bool { return !s.bounds(b, f.Column).MayPass(f, s.targets[f.Column].t) }) {
			s.blocks = append(s.blocks, b)
		}
	}
	return s, nil
}

type scan struct {
	store   *store
	warden  *memory.Warden
	members []source.Member
	targets []target // of those
	blocks  []*block
	filters []source.Filter
	tests   []columnTest // by which its readers sift
}

func (s *scan) Splits() int  { return len(s.blocks) }
func (s *scan) Close() error { return nil }

func (s *scan) Rows(split int) int64 { return int64(s.blocks[split].rows) }

func (s *scan) Bounds(split, column int) source.Bounds { return s.bounds(s.blocks[split], column) }

func (s *scan) bounds(b *block, column int) source.Bounds {
	if s.members[column].Form != source.Values {
		return source.Bounds{}
	}
	return s.chunkOf(b, column).Bounds
}

func (s *scan) chunkOf(b *block, column int) *chunk {
	target := s.targets[column]
	return target.within(&b.chunks[target.column])
}

// ServesMembers is false for the parts of a VARIANT, which is kept whole.
func (s *scan) ServesMembers() bool {
	return !slices.ContainsFunc(s.members, func(m source.Member) bool { return m.Form == source.VariantPart })
}

func (s *scan) NewReader() source.Reader {
	r := &reader{scan: s, fetched: make([]fetched, len(s.targets)), nested: make([]*nestedReader, len(s.targets))}
	if len(s.tests) == 0 {
		return r
	}
	return newSiftingReader(r)
}

type reader struct {
	*scan
	block   *block
	start   int
	fetched []fetched
	nested  []*nestedReader

	narrow    [vector.Size]int32
	low, high [vector.Size]int64
}

// fetched is the data of the chunk that was last read from the file.
type fetched struct {
	chunk *chunk
	data  []byte
}

func (r *reader) Open(split int) error {
	r.block = r.blocks[split]
	r.start = -vector.Size
	return nil
}

func (r *reader) Next() (int, error) {
	r.start += vector.Size
	return max(0, min(vector.Size, r.block.rows-r.start)), nil
}

func (r *reader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	target := r.targets[column]
	k := r.chunkOf(r.block, column)
	if !target.t.IsNested() || r.members[column].Form == source.Lengths {
		return r.loadChunk(k, &r.fetched[column], r.start, rows, into)
	}
	if r.nested[column] == nil {
		r.nested[column] = &nestedReader{childReader: r.newChildReader(target), shaper: source.NewShaper(r.members[column], r.warden)}
	}
	return r.nested[column].load(k, r.start, rows, into)
}

// loadChunk loads rows of the batch that begins at the chunk's row start.
func (r *reader) loadChunk(k *chunk, last *fetched, start int, rows []vector.Row, into *vector.Vector) (err error) {
	w := window{start: start, rows: rows}
	w.data, err = r.dataOf(k, last)
	if err != nil {
		return err
	}
	into.Reset()
	into.Magnitude = k.magnitude
	if !k.NoNulls {
		loadNulls(into, w.data, w.start)
	}
	switch width := into.Type.Layout().Width(); {
	case k.dictionary != nil:
		into.Dictionary = k.dictionary
		decode(into.SignedCodes(), &k.values, w)
	case width == 0:
		r.loadStrings(vector.Values[string](into), k.values.values, w)
	case width == types.Int128Layout.Width():
		r.loadWide(vector.Values[decimal.Int128](into), k, w)
	default:
		r.loadFixed(into, width, &k.values, w)
	}
	return nil
}

func (r *reader) dataOf(k *chunk, last *fetched) ([]byte, error) {
	if k.data != nil {
		return k.data, nil
	}
	if last.chunk != k {
		last.chunk = nil
		data, err := r.store.file.ReadBytes(k.spilled, last.data)
		if err != nil {
			return nil, err
		}
		*last = fetched{k, data}
	}
	return last.data, nil
}

func (r *reader) loadFixed(into *vector.Vector, width int, c *integers, w window) {
	switch {
	case c.encoding == plain && (width != 8 || !w.sparse()):
		copy(into.Bytes()[:w.span()*width], w.data[c.values.at+w.start*width:])
	case width == 8:
		decode(vector.Values[int64](into), c, w)
	case width == 4:
		decode(vector.Values[int32](into), c, w)
	case width == 2:
		decode(&r.narrow, c, w)
		narrow(vector.Values[int16](into), &r.narrow, w.rows)
	default:
		decode(&r.narrow, c, w)
		narrow(vector.Values[int8](into), &r.narrow, w.rows)
	}
}

func (r *reader) loadWide(dst *[vector.Size]decimal.Int128, k *chunk, w window) {
	decode(&r.low, &k.values, w)
	decode(&r.high, &k.high, w)
	for _, i := range w.rows {
		low := r.low[i&vector.Mask]
		dst[i&vector.Mask] = decimal.Int128{Lo: uint64(low), Hi: r.high[i&vector.Mask] + low>>63}
	}
}

func (r *reader) loadStrings(dst *[vector.Size]string, offsets packed, w window) {
	text := value.View(w.data)
	rows := w.rows
	if !w.sparse() {
		last := len(rows) - 1 // it may end beyond the batch's offsets
		unpack(&r.low, offsets, w)
		for _, i := range rows[:last] {
			dst[i&vector.Mask] = text[r.low[i&vector.Mask]:r.low[(i+1)&vector.Mask]]
		}
		rows = rows[last:]
	}
	for _, i := range rows {
		row := w.start + int(i)
		dst[i&vector.Mask] = text[offsets.get(w.data, row):offsets.get(w.data, row+1)]
	}
}
