package format

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
)

// Struct is a pointer to one of the structs that stand by themselves in a file.
type Struct interface{ standsAlone() }

func (*FileMetaData) standsAlone()      {}
func (*ColumnChunk) standsAlone()       {}
func (*PageHeader) standsAlone()        {}
func (*ColumnIndex) standsAlone()       {}
func (*OffsetIndex) standsAlone()       {}
func (*BloomFilterHeader) standsAlone() {}

// Decode parses the struct at the start of data, and returns its size. The struct shares no memory with data.
func Decode(into Struct, data []byte) (int, error) {
	v := reflect.ValueOf(into).Elem()
	v.SetZero()
	d := decoder{rest: data}
	d.readStruct(v, shapeOf(v.Type()))
	if d.err != nil {
		return 0, d.err
	}
	return len(data) - len(d.rest), nil
}

// decoder reads only zeros after its first error, and those end every struct and list.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.rest = nil
}

func (d *decoder) take(size int) []byte {
	if size > len(d.rest) {
		d.fail(io.ErrUnexpectedEOF)
		return nil
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) byte() byte {
	if taken := d.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (d *decoder) unsigned() uint64 {
	n, size := binary.Uvarint(d.rest)
	switch {
	case size == 0:
		d.fail(io.ErrUnexpectedEOF)
	case size < 0:
		d.fail(errors.New("a number has more than 64 bits"))
	default:
		d.rest = d.rest[size:]
	}
	return n
}

func (d *decoder) signed() int64 {
	zigzag := d.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// count refuses a number of bytes or elements that the input cannot hold, so that nothing is allocated for them.
func (d *decoder) count() int {
	n := d.unsigned()
	if n > uint64(len(d.rest)) {
		d.fail(io.ErrUnexpectedEOF)
		return 0
	}
	return int(n)
}

func (d *decoder) fieldHeader(previous int64) (number int64, _ wireType) {
	header := d.byte()
	wire := wireType(header & 0xf)
	if step := header >> 4; step != 0 || wire == wireStop {
		return previous + int64(step), wire
	}
	return d.signed(), wire
}

func (d *decoder) listHeader() (size int, element wireType) {
	header := d.byte()
	if size = int(header >> 4); size == longList {
		size = d.count()
	}
	return size, wireType(header & 0xf)
}

func (d *decoder) readStruct(v reflect.Value, s *shape) {
	missing := s.required
	for number, wire := d.fieldHeader(0); wire != wireStop; number, wire = d.fieldHeader(number) {
		f := s.find(number, wire)
		switch {
		case f == nil:
			d.skipField(wire, maxDepth)
			continue
		case f.wire == wireTrue:
			allocated(v.Field(f.index)).SetBool(wire == wireTrue)
		default:
			d.read(v.Field(f.index), f.shape)
		}
		missing &^= 1 << number
	}
	for i := 0; missing != 0 && d.err == nil; i++ {
		if f := &s.fields[i]; missing&(1<<f.number) != 0 {
			d.fail(fmt.Errorf("the field %s is missing", f.name))
		}
	}
}

// find returns nil for a field that is not declared, or not with that type: some writers have put numbers to their own use.
func (s *shape) find(number int64, wire wireType) *field {
	if number < 0 || number >= maxFields {
		return nil
	}
	f := s.byNumber[number]
	if f == nil || f.wire != wire && (f.wire != wireTrue || wire != wireFalse) {
		return nil
	}
	return f
}

// allocated returns v, or if that is a pointer, a new value that it then points to.
func allocated(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

func (d *decoder) read(v reflect.Value, s *shape) {
	v = allocated(v)
	switch {
	case s.wire == wireStruct:
		d.readStruct(v, s)
	case s.wire == wireList:
		d.readList(v, s.element)
	case s.wire == wireTrue:
		v.SetBool(wireType(d.byte()) == wireTrue)
	case s.wire == wireInt8:
		v.SetInt(int64(int8(d.byte())))
	case s.wire != wireBinary:
		v.SetInt(d.signed())
	case v.Kind() == reflect.String:
		v.SetString(string(d.take(d.count())))
	default:
		v.SetBytes(append([]byte{}, d.take(d.count())...)) // an empty value is set, so it is not nil
	}
}

// readList does not check the type that the header gives, as Thrift's own readers do not.
func (d *decoder) readList(v reflect.Value, element *shape) {
	size, _ := d.listHeader()
	v.Set(reflect.MakeSlice(v.Type(), size, size))
	for i := 0; i < size && d.err == nil; i++ {
		d.read(v.Index(i), element)
	}
}

// maxDepth bounds the nesting of a value that is skipped.
const maxDepth = 64

func (d *decoder) skipField(wire wireType, depth int) {
	if wire != wireTrue && wire != wireFalse {
		d.skip(wire, depth)
	}
}

func (d *decoder) skip(wire wireType, depth int) {
	if depth == 0 {
		d.fail(errors.New("a value is nested too deeply"))
		return
	}
	switch wire {
	case wireTrue, wireFalse, wireInt8:
		d.take(1)
	case wireInt16, wireInt32, wireInt64:
		d.unsigned()
	case wireDouble:
		d.take(8)
	case wireUUID:
		d.take(16)
	case wireBinary:
		d.take(d.count())
	case wireList, wireSet:
		for size, element := d.listHeader(); size > 0 && d.err == nil; size-- {
			d.skip(element, depth-1)
		}
	case wireMap:
		d.skipMap(depth)
	case wireStruct:
		for _, member := d.fieldHeader(0); member != wireStop; _, member = d.fieldHeader(0) {
			d.skipField(member, depth-1)
		}
	default:
		d.fail(fmt.Errorf("a value has the unknown type %d", wire))
	}
}

func (d *decoder) skipMap(depth int) {
	size := d.count()
	if size == 0 {
		return
	}
	wires := d.byte()
	for ; size > 0 && d.err == nil; size-- {
		d.skip(wireType(wires>>4), depth-1)
		d.skip(wireType(wires&0xf), depth-1)
	}
}
