package variant

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Builder encodes one variant after another, and reuses its memory. Its zero value is ready to use.
//
// A scalar is one call. An array is Open, then Element before each value, and CloseArray.
// An object is Open, then Field before each value, and CloseObject.
type Builder struct {
	data    []byte
	members []member // of the containers that are open
	names   dictionary
	header  []byte

	depth, deepest int // of containers
}

type member struct {
	name  string
	id    int
	start int // in data
}

// Mark is where a container was opened.
type Mark struct{ data, members int }

// Reset starts a new variant.
func (b *Builder) Reset() {
	b.data = b.data[:0]
	b.members = b.members[:0]
	b.names.reset()
	b.depth, b.deepest = 0, 0
}

// Size returns roughly the bytes that the variant takes so far.
func (b *Builder) Size() int { return len(b.data) + b.names.size }

// AppendTo appends the finished variant as a SQL value.
func (b *Builder) AppendTo(buf []byte) ([]byte, error) {
	if len(b.data) > MaxSize || b.names.size > MaxSize {
		return buf, ErrTooLarge
	}
	if b.deepest > MaxDepth {
		return buf, ErrTooDeep
	}
	return append(b.names.appendTo(buf), b.data...), nil
}

// Detach returns a part of a variant as a SQL value of its own, which is valid and tells no name of the rest. It resets b.
func (b *Builder) Detach(arena *value.Arena, part Value) (value.Packed, error) {
	if part.data != "" && !part.IsContainer() {
		return packScalar(arena, part.data), nil
	}
	b.Reset()
	if err := b.Value(part); err != nil {
		return "", err
	}
	return b.Keep(arena)
}

// Keep returns the finished variant as a SQL value in an arena.
func (b *Builder) Keep(arena *value.Arena) (value.Packed, error) {
	if b.deepest == 0 && len(b.data) <= MaxSize {
		return packScalar(arena, value.View(b.data)), nil
	}
	packed, err := b.AppendTo(arena.Buffer())
	return value.Packed(arena.Keep(packed)), err
}

func packScalar(arena *value.Arena, data string) value.Packed {
	packed := arena.Make(len(NoNames) + len(data))
	copy(packed, NoNames)
	copy(packed[len(NoNames):], data)
	return value.Packed(value.View(packed))
}

func (b *Builder) primitive(id byte) { b.data = append(b.data, id<<basicBits) }

// Null adds a null.
func (b *Builder) Null() { b.primitive(idNull) }

// Bool adds a Boolean.
func (b *Builder) Bool(truth bool) {
	if truth {
		b.primitive(idTrue)
	} else {
		b.primitive(idFalse)
	}
}

// Int adds an Integer, in the fewest bytes.
func (b *Builder) Int(n int64) {
	switch n {
	case int64(int8(n)):
		b.number(idInt8, n)
	case int64(int16(n)):
		b.number(idInt16, n)
	case int64(int32(n)):
		b.number(idInt32, n)
	default:
		b.number(idInt64, n)
	}
}

// Temporal adds a Date, a Time or any timestamp, as kind says.
func (b *Builder) Temporal(kind Kind, n int64) {
	id := byte(idDate)
	for primitives[id].kind != kind {
		id++
	}
	b.number(id, n)
}

func (b *Builder) number(id byte, n int64) {
	b.primitive(id)
	end := len(b.data) + int(primitives[id].width)
	b.data = value.Append(b.data, n)[:end]
}

// Float adds a Float.
func (b *Builder) Float(f float32) {
	b.primitive(idFloat)
	b.data = value.Append(b.data, f)
}

// Double adds a Double.
func (b *Builder) Double(f float64) {
	b.primitive(idDouble)
	b.data = value.Append(b.data, f)
}

// Decimal adds a Decimal, whose scale is from 0 to 38.
func (b *Builder) Decimal(unscaled decimal.Int128, scale int) {
	const digitsIn4, digitsIn8 = 9, 18
	id := byte(idDecimal16)
	if scale <= digitsIn4 && unscaled.Fits(digitsIn4) {
		id = idDecimal4
	} else if scale <= digitsIn8 && unscaled.Fits(digitsIn8) {
		id = idDecimal8
	}
	b.primitive(id)
	end := len(b.data) + int(primitives[id].width)
	b.data = append(b.data, byte(scale))
	b.data = value.Append(b.data, unscaled)[:end]
}

// String adds a String.
func (b *Builder) String(text string) {
	text = validText(text)
	if len(text) > maxShortString {
		b.sized(idString, text)
		return
	}
	b.data = append(b.data, byte(len(text))<<basicBits|basicShortString)
	b.data = append(b.data, text...)
}

// validText replaces each byte that is not UTF-8, which is all that the encoding allows, as Spark does.
func validText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// Binary adds a Binary.
func (b *Builder) Binary(bytes string) { b.sized(idBinary, bytes) }

func (b *Builder) sized(id byte, bytes string) {
	b.primitive(id)
	b.data = appendUnsigned(b.data, len(bytes), lengthWidth)
	b.data = append(b.data, bytes...)
}

// UUID adds a UUID.
func (b *Builder) UUID(bytes [16]byte) {
	b.primitive(idUUID)
	b.data = append(b.data, bytes[:]...)
}

// Value adds a copy of v, and those of its metadata's names that it uses.
func (b *Builder) Value(v Value) error { return b.copy(v, 0) }

func (b *Builder) copy(v Value, depth int) error {
	kind := v.Kind()
	if kind == Damaged {
		return ErrDamaged
	}
	if !v.IsContainer() {
		b.data = append(b.data, v.data...)
		return nil
	}
	mark, members := b.Open(), v.Members()
	err := members.Each(depth, func(name string, member Value) error {
		if kind == Object {
			b.Field(name)
		} else {
			b.Element()
		}
		return b.copy(member, depth+1)
	})
	if err != nil {
		return err
	}
	if kind == Object {
		return b.CloseObject(mark)
	}
	b.CloseArray(mark)
	return nil
}

// Open starts an array or an object.
func (b *Builder) Open() Mark {
	b.depth++
	b.deepest = max(b.deepest, b.depth)
	return Mark{len(b.data), len(b.members)}
}

// Element says that the next value is an element of the open array.
func (b *Builder) Element() { b.members = append(b.members, member{start: len(b.data)}) }

// Field says that the next value is a field of the open object.
func (b *Builder) Field(name string) {
	entry := b.names.add(name)
	b.members = append(b.members, member{entry.name, entry.id, len(b.data)})
}

// CloseArray ends the array that was opened at mark.
func (b *Builder) CloseArray(mark Mark) { b.close(mark, basicArray, largeArray, 0) }

// CloseObject ends the object that was opened at mark. It fails if two fields have one name.
func (b *Builder) CloseObject(mark Mark) error {
	fields := b.members[mark.members:]
	slices.SortFunc(fields, func(a, b member) int { return strings.Compare(a.name, b.name) })
	highest := 0
	for i, field := range fields {
		if i > 0 && field.id == fields[i-1].id {
			return errDuplicate(field.name)
		}
		highest = max(highest, field.id)
	}
	idWidth := widthOf(highest)
	b.close(mark, basicObject|byte(idWidth-1)<<(basicBits+2), largeObject, idWidth)
	return nil
}

// close puts a container's header, IDs and offsets before its values.
func (b *Builder) close(mark Mark, first, largeBit byte, idWidth int) {
	members := b.members[mark.members:]
	size := len(b.data) - mark.data
	offsetWidth := min(widthOf(size), lengthWidth)
	isLarge := len(members) > maxSmallCount
	if isLarge {
		first |= largeBit
	}
	b.header = append(b.header[:0], first|byte(offsetWidth-1)<<basicBits)
	b.header = appendUnsigned(b.header, len(members), countWidth(isLarge))
	for _, m := range members {
		b.header = appendUnsigned(b.header, m.id, idWidth)
	}
	for _, m := range members {
		b.header = appendUnsigned(b.header, m.start-mark.data, offsetWidth)
	}
	b.header = appendUnsigned(b.header, size, offsetWidth)
	b.data = slices.Insert(b.data, mark.data, b.header...)
	b.members = b.members[:mark.members]
	b.depth--
}
