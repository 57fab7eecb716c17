package columnar

import (
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// target is a requested column or member.
type target struct {
	column int // of the table
	// fields leads through structs to the chunk that is read, which has values of type t.
	fields []int
	t      *types.Type
	// rest is the path from there, if only a member of its elements is wanted.
	rest []int
}

func newTarget(column int, t *types.Type, path []int) target {
	depth := 0
	for depth < len(path) && t.Kind == types.StructKind {
		t = t.Member(path[depth])
		depth++
	}
	return target{column: column, fields: path[:depth], t: t, rest: path[depth:]}
}

// within returns the target's chunk, given that of the value from which its path starts.
func (t target) within(k *chunk) *chunk {
	for _, field := range t.fields {
		k = &k.children[field]
	}
	return k
}

// childReader reads ranges of a child column, or of a nested one that has children in turn.
type childReader struct {
	target
	own, starts rangeReader // own has the lengths of nested values
	children    []*childReader

	lists  vector.Lists
	ranges []vector.Span // of the children
	packer vector.Packer
}

func (r *reader) newChildReader(of target) *childReader {
	c := &childReader{target: of}
	c.packer.Limits.Warden = r.warden
	if !of.t.IsNested() {
		c.own = r.newRangeReader(of.t)
		return c
	}
	c.own, c.starts = r.newRangeReader(types.Int), r.newRangeReader(types.Int)
	for i, t := range childTypes(of.t) {
		switch {
		case len(of.rest) == 0:
			c.children = append(c.children, r.newChildReader(target{column: i, t: t}))
		case of.rest[0] == i:
			c.children = append(c.children, r.newChildReader(newTarget(i, t, of.rest[1:])))
		}
	}
	return c
}

// nestedReader loads a requested column or member that is nested, or that is found in one that is.
type nestedReader struct {
	*childReader
	shaper *source.Shaper
	runs   []vector.Span
}

func (n *nestedReader) load(k *chunk, start int, rows []vector.Row, into *vector.Vector) error {
	n.runs = n.runs[:0]
	if vector.IsDense(rows) {
		n.runs = addRange(n.runs, int32(start), int32(len(rows)))
	} else {
		for _, i := range rows {
			n.runs = addRange(n.runs, int32(start)+int32(i), 1)
		}
	}
	lists, err := n.read(k, n.runs)
	if err == nil {
		n.shaper.Set(into, rows, lists)
	}
	return err
}

func addRange(ranges []vector.Span, start, length int32) []vector.Span {
	if last := len(ranges) - 1; last >= 0 && ranges[last].End == start {
		ranges[last].End += length
		return ranges
	}
	return append(ranges, vector.Span{Start: start, End: start + length})
}

// read returns the nested values in some ranges of a chunk. They are valid until the next call.
func (c *childReader) read(k *chunk, ranges []vector.Span) (vector.Lists, error) {
	lengths, err := c.own.read(k, ranges)
	if err != nil {
		return c.lists, err
	}
	starts, err := c.starts.read(k.starts, ranges)
	if err != nil {
		return c.lists, err
	}
	c.measure(lengths, vector.Slice[int32](starts))
	c.lists.Children = c.lists.Children[:0]
	for _, child := range c.children {
		values, err := child.values(k, c.ranges)
		if err != nil {
			return c.lists, err
		}
		c.lists.Children = append(c.lists.Children, values)
	}
	return c.lists, nil
}

// measure finds the ranges of the children that some values have, and the span of each once those are put together.
func (c *childReader) measure(lengths *vector.Column, starts []int32) {
	spans := c.lists.Spans[:0]
	ranges := c.ranges[:0]
	end := int32(0)
	for i, length := range vector.Slice[int32](lengths) {
		if lengths.IsNull(i) {
			spans = append(spans, vector.NullSpan)
			continue
		}
		spans = append(spans, vector.Span{Start: end, End: end + length})
		ranges = addRange(ranges, starts[i], length)
		end += length
	}
	c.lists.Spans, c.ranges = spans, ranges
}

// values returns those in some ranges of a child of the given chunk, packed if they are nested.
func (c *childReader) values(parent *chunk, ranges []vector.Span) (*vector.Column, error) {
	var k *chunk
	if len(ranges) > 0 && parent.children[c.column].rows > 0 {
		k = c.within(&parent.children[c.column])
	} else {
		k = &chunk{}
		ranges = nil
	}
	if !c.t.IsNested() {
		return c.own.read(k, ranges)
	}
	lists, err := c.read(k, ranges)
	if err != nil {
		return nil, err
	}
	return c.packer.Pack(lists), nil
}

// rangeReader reads any ranges of a chunk, by way of the whole batches that they lie in.
type rangeReader struct {
	*reader
	fetched  fetched
	batch    *vector.Vector
	of       *chunk // whose batch that is
	first    int    // and its first row
	gathered *vector.Column
}

func (r *reader) newRangeReader(t *types.Type) rangeReader {
	return rangeReader{reader: r, batch: vector.New(t), gathered: vector.NewCodedColumn(t)}
}

// read returns the values in the ranges, which are valid until the next call.
func (r *rangeReader) read(k *chunk, ranges []vector.Span) (*vector.Column, error) {
	r.gathered.Restart()
	for _, span := range ranges {
		for at := int(span.Start); at < int(span.End); {
			first := at &^ vector.Mask
			if err := r.seek(k, first); err != nil {
				return nil, err
			}
			rows := vector.First(min(int(span.End)-first, vector.Size))[at-first:]
			r.warden.Hold(r.gathered.DataSize() + r.gathered.Growth(r.batch, rows))
			r.gathered.Append(r.batch, rows)
			at += len(rows)
		}
	}
	return r.gathered, nil
}

func (r *rangeReader) seek(k *chunk, first int) error {
	if r.of == k && r.first == first {
		return nil
	}
	r.of = nil
	if err := r.loadChunk(k, &r.fetched, first, vector.First(min(k.rows-first, vector.Size)), r.batch); err != nil {
		return err
	}
	r.of, r.first = k, first
	return nil
}
