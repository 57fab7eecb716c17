package variant

import (
	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Value is a view of a variant, or of a part of one. Its zero value is [Damaged].
// The methods that read a scalar are for values of the kinds that they name.
type Value struct {
	metadata Metadata
	data     string // exactly the bytes that its header asks for
}

// Of returns the variant that a SQL value holds.
func Of(packed string) Value { return At(Split(packed)) }

// At returns the value that data starts with. The metadata must come from [Split] or [MetadataOf].
func At(metadata Metadata, data string) Value {
	if metadata == "" || data == "" {
		return Value{}
	}
	size := sizeOf(data)
	if size > len(data) {
		return Value{}
	}
	return Value{metadata, data[:size]}
}

// sizeOf returns the bytes that the value at the start of data claims, or 0 if its header is damaged.
func sizeOf(data string) int {
	rest := int(data[0] >> basicBits)
	switch data[0] & basicMask {
	case basicShortString:
		return 1 + rest
	case basicPrimitive:
		return sizeOfPrimitive(data, rest)
	default:
		var l layout
		l.read(data)
		return l.size(data)
	}
}

func sizeOfPrimitive(data string, id int) int {
	primitive := primitives[id]
	size := 1 + int(primitive.width)
	switch {
	case primitive.kind == Damaged, size > len(data):
		return 0
	case id == idString, id == idBinary:
		return size + unsigned(data, 1, lengthWidth)
	case primitive.kind == Decimal && !isDecimal(data[:size]):
		return 0
	case primitive.kind == Time && uint64(value.Packed(data[1:size]).Int64()) >= civil.Day:
		return 0
	default:
		return size
	}
}

func isDecimal(data string) bool {
	isNarrow := data[0]>>basicBits != idDecimal16
	return data[1] <= types.MaxPrecision && (isNarrow || value.Packed(data[2:]).Int128().Fits(types.MaxPrecision))
}

// IsContainer reports whether v is an Array or an Object.
func (v Value) IsContainer() bool { return v.data != "" && v.data[0]&basicMask >= basicObject }

// Kind returns the sort of value that v is.
func (v Value) Kind() Kind {
	if v.data == "" {
		return Damaged
	}
	switch v.data[0] & basicMask {
	case basicShortString:
		return String
	case basicObject:
		return Object
	case basicArray:
		return Array
	default:
		return primitives[v.data[0]>>basicBits].kind
	}
}

// Metadata returns the dictionary of the whole variant that v is part of.
func (v Value) Metadata() Metadata { return v.metadata }

// Encoded returns v's bytes, without the metadata.
func (v Value) Encoded() string { return v.data }

// Bool reads a Boolean.
func (v Value) Bool() bool { return v.data[0]>>basicBits == idTrue }

// Int reads an Integer, a Date, a Time or any timestamp.
func (v Value) Int() int64 { return value.Packed(v.data[1:]).Int64() }

// Float reads a Float or a Double.
func (v Value) Float() float64 { return value.Packed(v.data[1:]).Float64() }

// Decimal reads a Decimal, with the scale that it is stored in.
func (v Value) Decimal() decimal.Decimal {
	return value.Packed(v.data[2:]).Int128().Scaled(int(v.data[1]))
}

// TrimmedDecimal reads a Decimal without the zeros at the end of its fraction, which Spark never shows.
func (v Value) TrimmedDecimal() decimal.Decimal {
	number := v.Decimal()
	if number.Unscaled().IsInt64() {
		digits, scale := number.Unscaled().Int64(), number.Scale()
		for scale > 0 && digits%10 == 0 {
			digits /= 10
			scale--
		}
		return decimal.New(digits, scale)
	}
	for number.Scale() > 0 {
		shorter, _ := number.Round(number.Scale()-1, decimal.HalfUp)
		if !shorter.Equal(number) {
			break
		}
		number = shorter
	}
	return number
}

// Bytes reads a String, a Binary or the 16 bytes of a UUID.
func (v Value) Bytes() string {
	if v.data[0]&basicMask == basicShortString || v.data[0]>>basicBits == idUUID {
		return v.data[1:]
	}
	return v.data[1+lengthWidth:]
}
