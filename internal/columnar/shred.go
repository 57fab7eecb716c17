package columnar

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A nested column is kept as child columns, each with the encoding that suits it. Its own chunk has the lengths of its values.
// A struct's fields have a value for every struct, so that one can be read with no regard to the others.

// childTypes returns the types of the child columns of a type, if it is nested.
func childTypes(t *types.Type) (children []*types.Type) {
	count := len(t.Fields)
	switch t.Kind {
	case types.ArrayKind:
		count = 1
	case types.MapKind:
		count = 2
	default:
	}
	for i := range count {
		children = append(children, t.Member(i))
	}
	return children
}

// shredded is the child columns of some nested values.
type shredded struct {
	lengths, starts *part
	children        []*part
}

// part is one of those columns. It takes its values a batch at a time, which costs far less than one by one.
type part struct {
	*vector.Column
	batch *vector.Vector
	count int // of the values in the batch

	// These are the batch's: its strings, or else its bytes, of which a value has width.
	texts *[vector.Size]string
	bytes []byte
	width int
}

func newPart(t *types.Type) *part {
	p := &part{Column: vector.NewColumn(t), batch: vector.New(t), width: t.Layout().Width()}
	if p.width == 0 {
		p.texts = vector.Values[string](p.batch)
	} else {
		p.bytes = p.batch.Bytes()
	}
	return p
}

// add keeps a view of a string until the next flush.
func (p *part) add(cell value.Cell) {
	at := p.count & vector.Mask
	switch {
	case cell.Null:
		p.batch.SetCell(vector.Row(at), cell)
	case p.width == 0:
		p.texts[at] = string(cell.V)
	case p.width == 8 && len(cell.V) == 8:
		*(*[8]byte)(p.bytes[8*at:]) = [8]byte(value.Bytes(string(cell.V)))
	default:
		place := p.bytes[at*p.width:][:p.width]
		clear(place[copy(place, cell.V):])
	}
	p.count++
	if p.count == vector.Size {
		p.flush()
	}
}

func (p *part) addInt(n int) {
	vector.Values[int32](p.batch)[p.count&vector.Mask] = int32(n)
	p.count++
	if p.count == vector.Size {
		p.flush()
	}
}

func (p *part) flush() {
	p.Append(p.batch, vector.First(p.count))
	p.batch.Reset()
	p.count = 0
}

func (s shredded) parts() []*part { return append([]*part{s.lengths, s.starts}, s.children...) }

// emptyParts returns the same columns for each block of a whole, so that they need not grow again.
func (e *encoder) emptyParts(t *types.Type, whole *column) shredded {
	s, known := e.shredded[whole]
	if !known {
		s = shredded{lengths: newPart(types.Int), starts: newPart(types.Int)}
		for _, child := range childTypes(t) {
			s.children = append(s.children, newPart(child))
		}
		e.shredded[whole] = s
	}
	for _, p := range s.parts() {
		p.Reset()
		p.batch.Reset()
		p.count = 0
	}
	return s
}

func (e *encoder) shred(c *vector.Column, whole *column) shredded {
	s := e.emptyParts(c.Type, whole)
	isStruct := c.Type.Kind == types.StructKind
	positions := 0
	for row := range c.Len() {
		list := value.List(c.String(row))
		length := 1
		if !isStruct {
			length = list.Len() / len(s.children)
		}
		if positions+length > math.MaxInt32/2 {
			panic(value.ErrTooLarge)
		}
		s.starts.addInt(positions)
		positions += length
		s.add(list, length, c.IsNull(row), isStruct)
	}
	for _, p := range s.parts() {
		p.flush()
	}
	return s
}

func (s shredded) add(list value.List, length int, null, isStruct bool) {
	if null {
		s.lengths.add(value.Null)
	} else {
		s.lengths.addInt(length)
	}
	if null && isStruct {
		for _, field := range s.children {
			field.add(value.Null)
		}
	}
	data, ends := list.Split()
	start, child := 0, 0
	for i := range ends.Len() {
		end, isNull := ends.At(i)
		s.children[child].add(value.Cell{V: data[start:end], Null: isNull})
		start = end
		child++
		if child == len(s.children) {
			child = 0
		}
	}
}

// encodeColumn stores the chunk of c and, if c is nested, those of its children.
func (b *builder) encodeColumn(e *encoder, c *vector.Column, whole *column) (k chunk, err error) {
	if c.Len() == 0 {
		return k, nil
	}
	if !c.Type.IsNested() {
		k = e.encode(c, whole)
		err = b.store.put(&k, e.pieces())
		return k, err
	}
	parts := e.shred(c, whole)
	k, err = b.encodeColumn(e, parts.lengths.Column, nil)
	if err != nil {
		return k, err
	}
	k.HasRange, k.Exact = false, false
	k.starts = new(chunk)
	k.children = make([]chunk, len(parts.children))
	*k.starts, err = b.encodeColumn(e, parts.starts.Column, nil)
	if err != nil {
		return k, err
	}
	for i, child := range parts.children {
		k.children[i], err = b.encodeColumn(e, child.Column, whole.children[i])
		if err != nil {
			return k, err
		}
	}
	return k, nil
}
