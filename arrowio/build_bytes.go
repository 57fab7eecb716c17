package arrowio

import (
	"errors"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errNotText = errors.New("it is not valid UTF-8; cast it to BINARY")

// bytesBuilder adds strings or binary values.
type bytesBuilder struct {
	to       *array.BinaryBuilder
	isText   bool
	lastSize int // of the data after the last batch, which at the start of a record is that of the one before
	gathered [vector.Size]string
	flags    validity
}

// newBytesBuilder takes the builder of the array, and that of its bytes, which a builder of strings wraps.
func newBytesBuilder(whole array.Builder, to *array.BinaryBuilder, isText bool) columnBuilder {
	b := &bytesBuilder{to: to, isText: isText}
	return columnBuilder{Builder: whole, addValue: b.addValue, addAll: b.addAll}
}

func (b *bytesBuilder) addValue(v value.Packed) error {
	if b.isText && !utf8.ValidString(string(v)) {
		return errNotText
	}
	b.to.Append(value.Bytes(v))
	return nil
}

func (b *bytesBuilder) addAll(v *vector.Vector, rows []vector.Row) error {
	v.Decode(rows)
	values := selected(&b.gathered, vector.Values[string](v), v, rows)
	size, startsWhole := 0, true
	for _, text := range values {
		size += len(text)
		if text != "" && !utf8.RuneStart(text[0]) {
			startsWhole = false
		}
	}
	if b.to.DataLen()+size > b.to.DataCap() { // Arrow would make just enough room, and so copy the data for each batch
		b.to.ReserveData(size + b.lastSize)
	}
	first := b.to.Len()
	b.to.AppendStringValues(values, b.flags.of(v, rows))
	b.lastSize = b.to.DataLen()
	// If no value starts inside a character, each is valid when all of them together are.
	if b.isText && size > 0 && (!startsWhole || !utf8.Valid(b.to.Value(first)[:size])) {
		return errNotText
	}
	return nil
}
