package golang

import (
	"crypto/sha256"
	varint "encoding/binary"
	"math"
	"reflect"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Fingerprint stands for the source of a plugin, within one process. It takes a small part of the time to print that.
type Fingerprint [sha256.Size]byte

// FingerprintOf returns a value that two lists of queries share only if [NewPlugin] gives them the same source.
// It reads every field by reflection, so that none can be overlooked, and reports false if one is not plain data.
func FingerprintOf(queries ...*pipeline.Query) (Fingerprint, bool) {
	e := encoder{data: make([]byte, 0, 8<<10), seen: make(map[address]int, 128), plain: true}
	for _, q := range queries {
		// A plugin has nothing of these, so that queries that differ only there can share it.
		code := *q
		program := *q.Program
		code.Tables = nil
		code.Operators = nil
		code.Program = &program
		program.Constants, program.Sites = nil, nil
		e.value(reflect.ValueOf(&code))
	}
	return sha256.Sum256(e.data), e.plain
}

// encoder turns values into bytes from which they could be rebuilt, with the pointers that they share.
type encoder struct {
	data  []byte
	seen  map[address]int // numbers the pointers from 1, since a variable is known by its address
	plain bool
}

// address has a type, since a struct and its first field lie at one place.
type address struct {
	pointer unsafe.Pointer
	of      reflect.Type
}

var (
	spanType    = reflect.TypeFor[ir.Span]()
	closureType = reflect.TypeFor[ir.Closure]()
)

func (e *encoder) number(n uint64) { e.data = varint.AppendUvarint(e.data, n) }

func (e *encoder) flag(set bool) { e.number(uint64(vector.Count(set))) }

func (e *encoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		e.flag(v.Bool())
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		e.number(uint64(v.Int()))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		e.number(v.Uint())
	case reflect.Float32, reflect.Float64:
		e.number(math.Float64bits(v.Float()))
	case reflect.String:
		e.number(uint64(v.Len()))
		e.data = append(e.data, v.String()...)
	case reflect.Slice, reflect.Array:
		e.flag(v.Kind() == reflect.Slice && v.IsNil())
		e.number(uint64(v.Len()))
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case reflect.Struct:
		e.fields(v)
	case reflect.Interface:
		e.flag(v.IsNil())
		if !v.IsNil() {
			e.number(uint64(reflect.ValueOf(v.Elem().Type()).Pointer()))
			e.value(v.Elem())
		}
	case reflect.Pointer:
		e.pointer(v)
	default:
		e.plain = e.plain && v.IsZero()
	}
}

func (e *encoder) fields(v reflect.Value) {
	if t := v.Type(); t == spanType || t == closureType {
		return // a kernel finds both by their numbers
	}
	for i := range v.NumField() {
		e.value(v.Field(i))
	}
}

func (e *encoder) pointer(v reflect.Value) {
	e.flag(v.IsNil())
	if v.IsNil() {
		return
	}
	at := address{v.UnsafePointer(), v.Type()}
	number := e.seen[at]
	e.number(uint64(number))
	if number == 0 {
		e.seen[at] = len(e.seen) + 1
		e.value(v.Elem())
	}
}
