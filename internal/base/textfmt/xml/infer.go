package xml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Infer returns the struct type of a record.
func (d *Decoder) Infer(cx *fn.Context, text string) (*types.Type, error) {
	if err := d.tree.ParseRecord(cx, text); err != nil {
		return nil, err
	}
	return settle(d.structType(cx, recordRoot)), nil
}

// fieldSet is the fields of a struct that is being inferred. Names that differ in case are one, spelled as the first.
type fieldSet struct {
	fields []types.Field
	places map[string]int
}

// at returns where the type of a field is kept, which is nil for a new one.
func (s *fieldSet) at(name string) **types.Type {
	key := strings.ToLower(name)
	place, ok := s.places[key]
	if !ok {
		if s.places == nil {
			s.places = map[string]int{}
		}
		place = len(s.fields)
		s.places[key] = place
		s.fields = append(s.fields, types.Field{Name: name, Nullable: true})
	}
	return &s.fields[place].Type
}

func (d *Decoder) structType(cx *fn.Context, element int32) *types.Type {
	var set fieldSet
	for name, member := range d.members(element) {
		cx.Checkpoint()
		t, known := d.nodeType(cx, member), set.at(name)
		if *known != nil {
			t = d.widen(*known, types.Array(t, true))
		}
		*known = t
	}
	return types.Struct(set.fields...)
}

func (d *Decoder) nodeType(cx *fn.Context, node int32) *types.Type {
	if n := &d.tree.Nodes[node]; n.Kind != Element {
		return d.scalarType(cx, n.Text)
	}
	text, isText := d.tree.onlyText(node)
	switch {
	case !isText || len(d.attributes(node)) > 0:
		return d.structType(cx, node)
	case strings.Trim(text, Space) == "":
		return types.Null
	default:
		return d.scalarType(cx, text)
	}
}

func (d *Decoder) scalarType(cx *fn.Context, text string) *types.Type {
	text = d.trimmed(text)
	reads := func(t *types.Type) bool {
		_, ok := d.read(cx, text, t)
		return ok
	}
	_, isBoolean := textfmt.ParseBool(text)
	switch {
	case !d.infersTypes:
		return types.String
	case text == "":
		return types.Null
	case isBoolean:
		return types.Boolean
	case !strings.ContainsAny(text, "0123456789"):
		return types.String
	case reads(types.BigInt):
		return types.BigInt
	}
	if d.prefersDecimal {
		if exact := textfmt.DecimalTypeOf(withoutCommas(text)); exact != nil {
			return exact
		}
	}
	switch _, isDouble := parseFloat(text, 64); {
	case isDouble:
		return types.Double
	case reads(types.Date):
		return types.Date
	case reads(types.Timestamp):
		return types.Timestamp
	default:
		return types.String
	}
}

// widen returns the type that holds what two inferred types do. The NULL type stands for what had no value.
func (d *Decoder) widen(a, b *types.Type) *types.Type {
	switch {
	case a.Kind == types.NullKind:
		return b
	case b.Kind == types.NullKind, a.Equal(b):
		return a
	case a.Kind == types.ArrayKind || b.Kind == types.ArrayKind:
		return types.Array(d.widen(elementType(a), elementType(b)), true)
	case a.Kind != types.StructKind && b.Kind != types.StructKind:
		return textfmt.Widen(a, b)
	case !d.canBeStructs(a, b):
		return types.String
	}
	var set fieldSet
	for _, f := range slices.Concat(d.fieldsOf(a), d.fieldsOf(b)) {
		known := set.at(f.Name)
		*known = d.widen(cmp.Or(*known, types.Null), f.Type)
	}
	return types.Struct(set.fields...)
}

func elementType(t *types.Type) *types.Type {
	if t.Kind == types.ArrayKind {
		return t.Elem
	}
	return t
}

// canBeStructs reports whether both are structs, or one is a struct that has a field for the other's text.
func (d *Decoder) canBeStructs(a, b *types.Type) bool {
	hasText := func(f types.Field) bool { return f.Name == d.valueTag }
	return a.Kind == b.Kind || slices.ContainsFunc(a.Fields, hasText) || slices.ContainsFunc(b.Fields, hasText)
}

func (d *Decoder) fieldsOf(t *types.Type) []types.Field {
	if t.Kind == types.StructKind {
		return t.Fields
	}
	return []types.Field{{Name: d.valueTag, Type: t}}
}

// settle returns an inferred type with its fields in the order of their names, and STRING for what had no value.
func settle(t *types.Type) *types.Type {
	switch t.Kind {
	case types.NullKind:
		return types.String
	case types.ArrayKind:
		return types.Array(settle(t.Elem), true)
	case types.StructKind:
		fields := slices.Clone(t.Fields)
		for i := range fields {
			fields[i].Type = settle(fields[i].Type)
		}
		slices.SortFunc(fields, func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
		return types.Struct(fields...)
	default:
		return t
	}
}
