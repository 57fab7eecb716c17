package parquet

import (
	"errors"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// shape is what a field is once the wrappers of lists and maps are seen through.
type shape uint8

const (
	primitive shape = iota
	structure
	list    // its one child is the element
	mapping // its children are the key and the value
)

// field is a column of a file, or a member of one.
type field struct {
	name     string
	shape    shape
	children []*field
	element  *format.SchemaElement
	own      *types.Type // of a primitive's values, or nil if no SQL type fits them; of a group, VARIANT or nil

	// defined is the definition level from which the field is not NULL. A list or map has members from one more.
	defined int
	// repeated is the repetition level of a primitive, or that which continues a list or map.
	repeated int
	// index is a primitive's position among the column chunks of a row group.
	index int
}

// maxDepth keeps every level within a byte.
const maxDepth = 200

var errSchema = errors.New("the schema is not a well-formed tree")

// schemaParser consumes the schema's elements, which are a tree in prefix order.
type schemaParser struct {
	elements []*format.SchemaElement
	leaves   int
}

func parseSchema(elements []*format.SchemaElement) (root *field, leaves int, err error) {
	if len(elements) == 0 {
		return nil, 0, errSchema
	}
	p := schemaParser{elements: elements[1:]}
	root = &field{shape: structure, element: elements[0]}
	if err := p.members(root, 0); err != nil || len(p.elements) > 0 {
		return nil, 0, errSchema
	}
	for i, column := range root.children {
		root.children[i] = column.interpret()
	}
	return root, p.leaves, nil
}

// members parses the children of a group, as they are stored.
func (p *schemaParser) members(group *field, depth int) error {
	for range format.OrZero(group.element.NumChildren) {
		if len(p.elements) == 0 || depth > maxDepth {
			return errSchema
		}
		element := p.elements[0]
		p.elements = p.elements[1:]
		f := &field{name: element.Name, element: element, defined: group.defined, repeated: group.repeated}
		group.children = append(group.children, f)
		if format.OrZero(element.RepetitionType) != format.Required {
			f.defined++
		}
		if f.isRepeated() {
			f.repeated++
		}
		if format.OrZero(element.NumChildren) <= 0 && element.Type != nil {
			f.index, f.own = p.leaves, primitiveType(element)
			p.leaves++
			continue
		}
		f.shape = structure
		if logicalType(element).VARIANT != nil {
			f.own = types.Variant
		}
		if err := p.members(f, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *field) isRepeated() bool {
	return format.OrZero(f.element.RepetitionType) == format.Repeated
}

// interpret turns a stored field into what it stands for. One that repeats outside a list or map is a list of itself.
func (f *field) interpret() *field {
	if !f.isRepeated() {
		return f.interpretOne()
	}
	outer := &field{name: f.name, shape: list, element: f.element, defined: f.defined - 1, repeated: f.repeated}
	outer.children = []*field{f.interpretOne()}
	return outer
}

// interpretOne is interpret for one occurrence of f. It follows the format's rules for the layouts of old writers.
func (f *field) interpretOne() *field {
	if len(f.children) == 1 && f.children[0].isRepeated() {
		inner, logical := f.children[0], logicalType(f.element)
		switch {
		case logical.MAP != nil && len(inner.children) == 2:
			f.shape, f.repeated, f.children = mapping, inner.repeated, inner.children
		case logical.MAP != nil && len(inner.children) == 1, logical.LIST != nil && inner.wrapsElement(f.name):
			f.shape, f.repeated, f.children = list, inner.repeated, inner.children
		case logical.LIST != nil:
			f.shape, f.repeated = list, inner.repeated
			f.children = []*field{inner.interpretOne()}
			return f
		}
	}
	for i, child := range f.children {
		f.children[i] = child.interpret()
	}
	return f
}

// wrapsElement reports whether the repeated field of a list is the middle of three levels, and not the element itself.
func (f *field) wrapsElement(listName string) bool {
	return len(f.children) == 1 && !f.children[0].isRepeated() && f.name != "array" && f.name != listName+"_tuple"
}

// member returns the child with that name in any case, or nil. As in Spark, it does not choose between two.
func (f *field) member(name string) (found *field, _ error) {
	for _, child := range f.children {
		if !strings.EqualFold(child.name, name) {
			continue
		}
		if found != nil {
			return nil, names.Clash{First: found.name, Second: child.name}
		}
		found = child
	}
	return found, nil
}

// firstLeaf returns a primitive in f, or nil if it has none.
func (f *field) firstLeaf() *field {
	if f.shape == primitive {
		return f
	}
	for _, child := range f.children {
		if leaf := child.firstLeaf(); leaf != nil {
			return leaf
		}
	}
	return nil
}
