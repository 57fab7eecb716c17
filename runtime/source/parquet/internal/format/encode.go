package format

import (
	"encoding/binary"
	"reflect"
)

// Append appends the bytes of a struct. It leaves out the optional fields that are nil.
func Append(buf []byte, s Struct) []byte {
	v := reflect.ValueOf(s).Elem()
	return appendStruct(buf, v, shapeOf(v.Type()))
}

func appendStruct(buf []byte, v reflect.Value, s *shape) []byte {
	previous := 0
	for _, f := range s.fields {
		member := v.Field(f.index)
		if !f.isRequired && member.IsNil() {
			continue
		}
		if f.wire == wireTrue {
			buf = appendFieldHeader(buf, f.number, previous, boolByte(reflect.Indirect(member)))
		} else {
			buf = appendFieldHeader(buf, f.number, previous, byte(f.wire))
			buf = appendValue(buf, member, f.shape)
		}
		previous = f.number
	}
	return append(buf, byte(wireStop))
}

// appendFieldHeader spells a field's number as a step from the one before, if that fits four bits.
func appendFieldHeader(buf []byte, number, previous int, wire byte) []byte {
	const longestStep = 15
	if step := number - previous; step <= longestStep {
		return append(buf, byte(step)<<4|wire)
	}
	return binary.AppendVarint(append(buf, wire), int64(number))
}

func boolByte(v reflect.Value) byte {
	if v.Bool() {
		return byte(wireTrue)
	}
	return byte(wireFalse)
}

func appendValue(buf []byte, v reflect.Value, s *shape) []byte {
	v = reflect.Indirect(v)
	switch {
	case s.wire == wireStruct:
		return appendStruct(buf, v, s)
	case s.wire == wireList:
		return appendList(buf, v, s.element)
	case s.wire == wireTrue:
		return append(buf, boolByte(v))
	case s.wire == wireInt8:
		return append(buf, byte(v.Int()))
	case s.wire != wireBinary:
		return binary.AppendVarint(buf, v.Int())
	case v.Kind() == reflect.String:
		return append(binary.AppendUvarint(buf, uint64(v.Len())), v.String()...)
	default:
		return append(binary.AppendUvarint(buf, uint64(v.Len())), v.Bytes()...)
	}
}

func appendList(buf []byte, v reflect.Value, element *shape) []byte {
	size := v.Len()
	buf = append(buf, byte(min(size, longList))<<4|byte(element.wire))
	if size >= longList {
		buf = binary.AppendUvarint(buf, uint64(size))
	}
	for i := range size {
		buf = appendValue(buf, v.Index(i), element)
	}
	return buf
}
