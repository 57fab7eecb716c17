package jsonfn

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// A schema is a SQL type, in which a struct stands for an object and has its fields in the order of their names.

// uuidSchema stands for UUID, which is no SQL type. It is told by its address.
var uuidSchema = &types.Type{Kind: types.VariantKind}

// SchemaOfVariant returns the type of v.
//
//sql:func $schema_of_variant(v variant) string
func SchemaOfVariant(cx *fn.Context, v string) (string, error) {
	schema, err := schemaOf(cx, variant.Of(v), 0)
	if err != nil {
		return "", err
	}
	return cx.Keep(appendSchema(cx.Buffer(), schema)), nil
}

// EncodeVariantSchema returns the schema of v as bytes, so that an aggregate need only collect the distinct ones.
//
//sql:func $variant_schema(v variant) binary
func EncodeVariantSchema(cx *fn.Context, v string) (string, error) {
	schema, err := schemaOf(cx, variant.Of(v), 0)
	if err != nil {
		return "", err
	}
	return string(encodeSchema(cx, schema)), nil
}

// MergeVariantSchemas returns the type that holds all of some encoded schemas.
//
//sql:func $merge_variant_schemas(schemas array<binary>) string
func MergeVariantSchemas(cx *fn.Context, schemas value.List) string {
	var merged schemaMerger
	for _, encoded := range schemas.All() {
		cx.Checkpoint()
		merged.add(decodeSchema(value.List(encoded.V)))
	}
	return cx.Keep(appendSchema(cx.Buffer(), merged.schema()))
}

func schemaOf(cx *fn.Context, v variant.Value, depth int) (*types.Type, error) {
	switch v.Kind() {
	case variant.Damaged:
		return nil, variant.ErrDamaged
	case variant.Null:
		return types.Null, nil
	case variant.UUID:
		return uuidSchema, nil
	case variant.Decimal:
		number := v.TrimmedDecimal()
		return types.Decimal(max(number.Precision(), number.Scale(), 1), number.Scale()), nil
	case variant.Array, variant.Object:
		return schemaOfContainer(cx, v, depth)
	default:
		_, t := v.Scalar(&cx.Arena)
		return t, nil
	}
}

func schemaOfContainer(cx *fn.Context, v variant.Value, depth int) (*types.Type, error) {
	var fields []types.Field
	var elem schemaMerger
	members := v.Members()
	cx.Checkpoint()
	err := members.Each(depth, func(name string, member variant.Value) error {
		schema, err := schemaOf(cx, member, depth+1)
		if err != nil {
			return err
		}
		if v.Kind() == variant.Array {
			elem.add(schema)
		} else {
			fields = append(fields, types.Field{Name: name, Type: schema})
		}
		return nil
	})
	if v.Kind() == variant.Array {
		return types.Array(elem.schema(), true), err
	}
	slices.SortFunc(fields, byName)
	return types.Struct(fields...), err
}

func byName(a, b types.Field) int { return strings.Compare(a.Name, b.Name) }

func appendSchema(buf []byte, schema *types.Type) []byte {
	switch {
	case schema == uuidSchema:
		return append(buf, "UUID"...)
	case schema.Kind == types.ArrayKind:
		buf = append(buf, "ARRAY<"...)
		buf = appendSchema(buf, schema.Elem)
	case schema.Kind == types.StructKind:
		buf = append(buf, "OBJECT<"...)
		for i, field := range schema.Fields {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = append(buf, types.QuoteName(field.Name)+": "...)
			buf = appendSchema(buf, field.Type)
		}
	default:
		return append(buf, schema.SQL()...)
	}
	return append(buf, '>')
}

// encodeSchema returns a list of the kind, precision and scale, and then of an array's element or each field's name and schema.
// The list for UUID is empty.
func encodeSchema(cx *fn.Context, schema *types.Type) value.List {
	if schema == uuidSchema {
		return ""
	}
	list := cx.NewList()
	list.Add(value.Some(value.View([]byte{byte(schema.Kind), byte(schema.Precision), byte(schema.Scale)})))
	if schema.Elem != nil {
		list.Add(value.Some(encodeSchema(cx, schema.Elem)))
	}
	for _, field := range schema.Fields {
		list.Add(value.Some(field.Name))
		list.Add(value.Some(encodeSchema(cx, field.Type)))
	}
	return cx.KeepList(&list)
}

func decodeSchema(list value.List) *types.Type {
	if list == "" {
		return uuidSchema
	}
	header := list.At(0).V
	schema := &types.Type{Kind: types.Kind(header[0]), Precision: int(header[1]), Scale: int(header[2])}
	if schema.Kind == types.ArrayKind {
		schema.Elem = decodeSchema(value.List(list.At(1).V))
		return schema
	}
	for i := 1; i < list.Len(); i += 2 {
		schema.Fields = append(schema.Fields, types.Field{Name: string(list.At(i).V), Type: decodeSchema(value.List(list.At(i + 1).V))})
	}
	return schema
}
