// Package statecodec measures aggregate states, and turns them into bytes and back, whatever their Go type.
// So no aggregate, built in or the user's, needs code for spilling. The bytes mean something only to
// the Codec that made them, unless states point to nothing but its types.
package statecodec

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Codec works on a slice of states. It is safe for concurrent use.
type Codec struct {
	// Flat is set if a state holds no pointer, and so is just its bytes.
	Flat       bool
	checkpoint func()

	// What a pointer, an interface, a func or a channel refers to may be shared or cyclic, so it stays in memory.
	mutex  sync.Mutex
	pinned []reflect.Value
	known  map[pointer]int
	types  []*types.Type // the first of pinned
}

// pointer is one that many states may share, such as that to their SQL type.
type pointer struct {
	to      reflect.Type
	address unsafe.Pointer
}

// Init makes a zero Codec that for states of type t, which may point to SQL types that equal these.
// It calls checkpoint for each element of a state.
func (c *Codec) Init(t reflect.Type, shared []*types.Type, checkpoint func()) {
	c.Flat = isFlat(t)
	c.checkpoint = checkpoint
	c.types = shared
	if c.Flat {
		return
	}
	c.known = map[pointer]int{}
	for _, sqlType := range shared {
		c.pinned = append(c.pinned, reflect.ValueOf(sqlType))
	}
}

// Portable reports whether all that c has appended can be read by a codec that was made like it.
func (c *Codec) Portable() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.Flat || len(c.pinned) == len(c.types)
}

var flatTypes sync.Map

func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		if known, ok := flatTypes.Load(t); ok {
			return known.(bool)
		}
		flat := true
		for field := range t.Fields() {
			flat = flat && isFlat(field.Type)
		}
		flatTypes.Store(t, flat)
		return flat
	default:
		return t.Kind() <= reflect.Complex128
	}
}

// raw returns the memory of n addressable values, starting with v.
func raw(v reflect.Value, n int) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), n*int(v.Type().Size()))
}

// field returns a struct's field as if it were exported.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

// Heap returns the bytes that v refers to.
func Heap(v reflect.Value) (bytes int) {
	switch t := v.Type(); t.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Struct:
		for i := 0; i < v.NumField() && !isFlat(t); i++ {
			bytes += Heap(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice {
			bytes = v.Cap() * int(t.Elem().Size())
		}
		for i, flat := 0, isFlat(t.Elem()); i < v.Len() && !flat; i++ {
			bytes += Heap(v.Index(i))
		}
	case reflect.Map:
		// Walking a map is slow, so its first entry stands for all.
		for key, elem := range v.Seq2() {
			return v.Len() * (2*int(t.Key().Size()+t.Elem().Size()) + Heap(key) + Heap(elem))
		}
	default: // it owns nothing
	}
	return bytes
}

// Append appends the addressable value v.
func (c *Codec) Append(buf []byte, v reflect.Value) []byte {
	t := v.Type()
	if c.Flat || isFlat(t) {
		return append(buf, raw(v, 1)...)
	}
	switch t.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(buf, uint64(v.Len())), v.String()...)
	case reflect.Struct:
		for i := range v.NumField() {
			buf = c.Append(buf, field(v, i))
		}
	case reflect.Slice, reflect.Array:
		buf = binary.AppendUvarint(buf, uint64(v.Len()))
		if v.Len() > 0 && isFlat(t.Elem()) {
			return append(buf, raw(v.Index(0), v.Len())...)
		}
		for i := range v.Len() {
			c.checkpoint()
			buf = c.Append(buf, v.Index(i))
		}
	case reflect.Map:
		buf = binary.AppendUvarint(buf, uint64(v.Len()))
		key := reflect.New(t.Key()).Elem()
		elem := reflect.New(t.Elem()).Elem()
		for entry := v.MapRange(); entry.Next(); {
			c.checkpoint()
			key.SetIterKey(entry)
			elem.SetIterValue(entry)
			buf = c.Append(c.Append(buf, key), elem)
		}
	default:
		buf = binary.AppendUvarint(buf, uint64(c.pin(v)))
	}
	return buf
}

// pin keeps a reference, and returns its number from 1, or 0 for nil.
func (c *Codec) pin(v reflect.Value) int {
	if v.IsZero() {
		return 0
	}
	if sqlType, ok := reflect.TypeAssert[*types.Type](v); ok {
		if at := slices.IndexFunc(c.types, sqlType.SameShape); at >= 0 {
			return at + 1
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var key pointer
	if v.Kind() == reflect.Pointer {
		key = (pointer{v.Type(), v.UnsafePointer()})
		if c.known[key] > 0 {
			return c.known[key]
		}
	}
	kept := reflect.New(v.Type()).Elem()
	kept.Set(v)
	c.pinned = append(c.pinned, kept)
	c.known[key] = len(c.pinned)
	return len(c.pinned)
}

// Read sets the zero value v from the start of data, and returns the rest. All appending must be over.
func (c *Codec) Read(data []byte, v reflect.Value) []byte {
	t := v.Type()
	if c.Flat || isFlat(t) {
		return data[copy(raw(v, 1), data):]
	}
	if t.Kind() == reflect.Struct {
		for i := range v.NumField() {
			data = c.Read(data, field(v, i))
		}
		return data
	}
	count, size := binary.Uvarint(data)
	n := int(count)
	data = data[size:]
	switch {
	case n == 0:
	case t.Kind() == reflect.String:
		v.SetString(string(data[:n]))
		return data[n:]
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return c.readElements(data, v, n)
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMapWithSize(t, n))
		for range n {
			c.checkpoint()
			key := reflect.New(t.Key()).Elem()
			elem := reflect.New(t.Elem()).Elem()
			data = c.Read(c.Read(data, key), elem)
			v.SetMapIndex(key, elem)
		}
	default:
		v.Set(c.pinned[n-1])
	}
	return data
}

func (c *Codec) readElements(data []byte, v reflect.Value, n int) []byte {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	if isFlat(v.Type().Elem()) {
		return data[copy(raw(v.Index(0), n), data):]
	}
	for i := range n {
		c.checkpoint()
		data = c.Read(data, v.Index(i))
	}
	return data
}
