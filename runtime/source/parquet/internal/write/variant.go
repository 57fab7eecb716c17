package write

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shredding says which values of a variant, or of one of its fields, go to the column typed_value.
// The others stay encoded, in the column value. Its zero value shreds nothing.
type shredding struct {
	name string // of a field

	scalar *types.Type // that typed_value holds
	fields []shredding // or else those of an object that it does, in the order of their names
}

func isVariant(t *types.Type) bool { return t.Kind == types.VariantKind }

// addVariant adds the group of a variant, whose node then takes each value apart into a struct of the group's members.
func (w *Writer) addVariant(at place, name string, repetition format.Repetition) *node {
	var s shredding
	if len(at.path) == 0 {
		s = w.shreddings[name]
	}
	e := &format.SchemaElement{LogicalType: &format.LogicalType{VARIANT: &format.VariantType{SpecificationVersion: new(int8(1))}}}
	n := w.addGroup(at, e, name, repetition, func(at place) []*node {
		metadata := w.add(at, format.VariantMetadata, types.Binary, required)
		if !s.isShredded() {
			return []*node{metadata, w.add(at, format.VariantValue, types.Binary, required)}
		}
		return append([]*node{metadata}, w.addShredded(at, s)...)
	})
	n.splitter = &splitter{shredding: s}
	return n
}

func (s shredding) isShredded() bool { return s.scalar != nil || s.fields != nil }

func (w *Writer) addGroup(at place, e *format.SchemaElement, name string, repetition format.Repetition, addMembers func(place) []*node) *node {
	first := len(w.leaves)
	at = w.element(at, e, name, repetition)
	n := &node{t: types.Struct(), defined: at.defined, children: addMembers(at)}
	e.NumChildren = new(int32(len(n.children)))
	n.leaves = w.leaves[first:]
	return n
}

// addShredded adds the column value and, if s has one, typed_value.
func (w *Writer) addShredded(at place, s shredding) []*node {
	columns := []*node{w.add(at, format.VariantValue, types.Binary, optional)}
	if s.scalar != nil {
		return append(columns, w.add(at, format.VariantTypedValue, s.scalar, optional))
	}
	if s.fields == nil {
		return columns
	}
	return append(columns, w.addGroup(at, new(format.SchemaElement), format.VariantTypedValue, optional, func(at place) (fields []*node) {
		for _, field := range s.fields {
			addColumns := func(at place) []*node { return w.addShredded(at, field) }
			fields = append(fields, w.addGroup(at, new(format.SchemaElement), field.name, required, addColumns))
		}
		return fields
	}))
}

// splitter takes the variants of one column apart.
type splitter struct {
	shredding
	arena value.Arena
}

// split gives each entry that has a variant the struct of its metadata, value and typed_value, which lasts until the next call.
func (p *splitter) split(entries []entry, defined uint8) {
	p.arena.Reset()
	for i, e := range entries {
		if e.definition != defined {
			continue
		}
		v := variant.Of(string(e.v))
		if v.Kind() == variant.Damaged {
			panic(variant.ErrDamaged) // every VARIANT is checked where it enters a query
		}
		encoded, typed := p.columnsOf(&p.shredding, v)
		entries[i].v = value.Packed(p.arena.ListOf([]value.Cell{value.Some(v.Metadata()), encoded, typed}))
	}
}

func (p *splitter) columnsOf(s *shredding, v variant.Value) (encoded, typed value.Cell) {
	if s.fields != nil && v.Kind() == variant.Object {
		return p.columnsOfObject(s, v.Members())
	}
	if s.scalar != nil {
		if scalar, ok := p.asScalar(s.scalar, v); ok {
			return value.Null, value.Some(scalar)
		}
	}
	return value.Some(v.Encoded()), value.Null
}

// asScalar returns v as a value of type t, if that reads back as just the same.
func (p *splitter) asScalar(t *types.Type, v variant.Value) (value.Packed, bool) {
	if t.Kind == types.DecimalKind && v.Kind() == variant.Decimal {
		number := v.TrimmedDecimal()
		digits, fits := number.Digits(t.Precision, t.Scale)
		return value.PackIn(&p.arena, digits.Int64()), fits && number.Scale() <= t.Scale
	}
	scalar, own := v.Scalar(&p.arena)
	return scalar, own == t && isShreddable(v.Kind())
}

func (p *splitter) columnsOfObject(s *shredding, fields variant.Members) (encoded, typed value.Cell) {
	var fewGroups [16]value.Cell
	var fewOthers [16]int
	groups, others := fewGroups[:0], fewOthers[:0]
	missing := value.Some(p.arena.ListOf([]value.Cell{value.Null, value.Null}))
	for range s.fields {
		groups = append(groups, missing)
	}
	next := 0
	for i := range fields.Len() {
		name, _ := fields.Name(i)
		at, isShredded := s.find(name, next)
		if !isShredded {
			others = append(others, i)
			continue
		}
		encoded, typed := p.columnsOf(&s.fields[at], fields.At(i))
		groups[at] = value.Some(p.arena.ListOf([]value.Cell{encoded, typed}))
		next = at + 1
	}
	encoded = value.Null
	if len(others) > 0 {
		encoded = value.Some(p.arena.Keep(fields.AppendFields(p.arena.Buffer(), others)))
	}
	return encoded, value.Some(p.arena.ListOf(groups))
}

// find returns the place of a shredded field. It looks first at the place guessed.
func (s *shredding) find(name string, guess int) (at int, found bool) {
	if guess < len(s.fields) && s.fields[guess].name == name {
		return guess, true
	}
	return slices.BinarySearchFunc(s.fields, name, func(field shredding, name string) int { return strings.Compare(field.name, name) })
}
