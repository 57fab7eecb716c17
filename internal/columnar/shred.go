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
	lengths, starts *vector.Column
	children        []*vector.Column
}

func shred(c *vector.Column) shredded {
	s := shredded{lengths: vector.NewColumn(types.Int), starts: vector.NewColumn(types.Int)}
	for _, t := range childTypes(c.Type) {
		s.children = append(s.children, vector.NewColumn(t))
	}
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
		vector.Extend[int32](s.starts, 1)[0] = int32(positions)
		positions += length
		s.add(list, length, c.IsNull(row), isStruct)
	}
	return s
}

func (s shredded) add(list value.List, length int, null, isStruct bool) {
	if null {
		s.lengths.AppendCell(value.Null)
	} else {
		vector.Extend[int32](s.lengths, 1)[0] = int32(length)
	}
	if null && isStruct {
		for _, field := range s.children {
			field.AppendCell(value.Null)
		}
	}
	for i, cell := range list.All() {
		s.children[i%len(s.children)].AppendCell(cell)
	}
}

// encodeColumn stores the chunk of c and, if c is nested, those of its children.
func (b *builder) encodeColumn(e *encoder, c *vector.Column, whole *column) (k chunk, err error) {
	if c.Len() == 0 {
		return k, nil
	}
	if !c.Type.IsNested() {
		k = e.encode(c, whole)
		err = b.store.put(&k)
		return k, err
	}
	parts := shred(c)
	k, err = b.encodeColumn(e, parts.lengths, nil)
	if err != nil {
		return k, err
	}
	k.HasRange, k.Exact = false, false
	k.starts = new(chunk)
	k.children = make([]chunk, len(parts.children))
	*k.starts, err = b.encodeColumn(e, parts.starts, nil)
	if err != nil {
		return k, err
	}
	for i, child := range parts.children {
		k.children[i], err = b.encodeColumn(e, child, whole.children[i])
		if err != nil {
			return k, err
		}
	}
	return k, nil
}
