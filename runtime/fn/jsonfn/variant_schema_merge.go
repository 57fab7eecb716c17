package jsonfn

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// schemaMerger finds the schema that holds many others. Adding one takes time by its own size, however many fields
// the others have brought, as they do when objects are used as maps. Its zero value has seen only nulls.
type schemaMerger struct {
	// At most one of these is set.
	scalar *types.Type
	elem   *schemaMerger
	fields map[string]*schemaMerger
}

func (m *schemaMerger) add(schema *types.Type) {
	isEmpty := m.scalar == nil && m.elem == nil && m.fields == nil
	switch {
	case schema.Kind == types.NullKind:
	case schema.Kind == types.ArrayKind && (isEmpty || m.elem != nil):
		m.addElement(schema.Elem)
	case schema.Kind == types.StructKind && (isEmpty || m.fields != nil):
		m.addFields(schema.Fields)
	case isEmpty:
		m.scalar = schema
	case m.scalar != nil && !schema.IsNested():
		m.scalar = mergeScalars(m.scalar, schema)
	default:
		*m = schemaMerger{scalar: types.Variant}
	}
}

func (m *schemaMerger) addElement(schema *types.Type) {
	if m.elem == nil {
		m.elem = new(schemaMerger)
	}
	m.elem.add(schema)
}

func (m *schemaMerger) addFields(fields []types.Field) {
	if m.fields == nil {
		m.fields = map[string]*schemaMerger{}
	}
	for _, field := range fields {
		if m.fields[field.Name] == nil {
			m.fields[field.Name] = new(schemaMerger)
		}
		m.fields[field.Name].add(field.Type)
	}
}

func (m *schemaMerger) schema() *types.Type {
	switch {
	case m.scalar != nil:
		return m.scalar
	case m.elem != nil:
		return types.Array(m.elem.schema(), true)
	case m.fields == nil:
		return types.Null
	}
	var fields []types.Field
	for name, field := range m.fields {
		fields = append(fields, types.Field{Name: name, Type: field.schema()})
	}
	slices.SortFunc(fields, byName)
	return types.Struct(fields...)
}

// mergeScalars returns the schema that holds two others, which is VARIANT if they have nothing in common.
func mergeScalars(a, b *types.Type) *types.Type {
	if b.Kind.Precedes(a.Kind) {
		a, b = b, a
	}
	switch {
	case a == b, a.IsDatetime() && b.IsDatetime():
		return b
	case a.Kind == types.DecimalKind && b.IsFloating():
		return types.Double
	case a.IsNumeric() && b.IsNumeric():
		return textfmt.Widen(a, b)
	case a.Kind == b.Kind && a.Kind != types.VariantKind:
		return b
	default:
		return types.Variant
	}
}
