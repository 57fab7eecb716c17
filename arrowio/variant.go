package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// A VARIANT is exported as the storage of Arrow's canonical extension, in a field whose metadata names that. It is how an
// extension crosses IPC and the C interface, and it spares a program the Parquet library that Arrow's own type links.
const (
	extensionNameKey     = "ARROW:extension:name"
	extensionMetadataKey = "ARROW:extension:metadata"
	variantExtension     = "arrow.parquet.variant"
	oldVariantExtension  = "parquet.variant"
)

var (
	variantStorage = arrow.StructOf(
		arrow.Field{Name: "metadata", Type: arrow.BinaryTypes.Binary},
		arrow.Field{Name: "value", Type: arrow.BinaryTypes.Binary})
	variantMarks = arrow.NewMetadata([]string{extensionNameKey, extensionMetadataKey}, []string{variantExtension, ""})
)

// isVariant reports whether a field holds variants that are not shredded.
func isVariant(field arrow.Field) bool {
	name, _ := field.Metadata.GetValue(extensionNameKey)
	storage := field.Type
	if extension, ok := storage.(arrow.ExtensionType); ok {
		name = extension.ExtensionName()
		storage = extension.StorageType()
	}
	parts, isStruct := storage.(*arrow.StructType)
	if name != variantExtension && name != oldVariantExtension || !isStruct || parts.NumFields() != 2 {
		return false
	}
	return hasBytes(parts, "metadata") && hasBytes(parts, "value")
}

func hasBytes(parts *arrow.StructType, name string) bool {
	part, found := parts.FieldByName(name)
	if !found {
		return false
	}
	t, err := sqlType(part.Type)
	return err == nil && t.Kind == types.BinaryKind
}

func newVariantReader(arena *value.Arena, from *array.Struct) cellReader {
	part := func(name string) cellReader {
		at, _ := from.DataType().(*arrow.StructType).FieldIdx(name)
		return newCellReader(arena, from.Field(at), types.Binary, false)
	}
	readMetadata, readValue := part("metadata"), part("value")
	return func(i int) (value.Cell, error) {
		stored, err := readMetadata(i)
		if err != nil {
			return value.Null, err
		}
		data, err := readValue(i)
		if err != nil {
			return value.Null, err
		}
		v := variant.At(variant.MetadataOf(string(stored.V)), string(data.V))
		if err := v.Validate(); err != nil {
			return value.Null, err
		}
		packed := arena.Make(len(v.Metadata()) + len(v.Encoded()))
		copy(packed, v.Metadata())
		copy(packed[len(v.Metadata()):], v.Encoded())
		return value.Some(value.View(packed)), nil
	}
}

func newVariantBuilder(to *array.StructBuilder) columnBuilder {
	metadataBuilder := to.FieldBuilder(0).(*array.BinaryBuilder)
	valueBuilder := to.FieldBuilder(1).(*array.BinaryBuilder)
	return columnBuilder{Builder: to, addValue: func(v value.Packed) error {
		metadata, data := variant.Split(string(v))
		to.Append(true)
		metadataBuilder.AppendString(string(metadata))
		valueBuilder.AppendString(data)
		return nil
	}}
}
