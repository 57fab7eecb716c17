package gotype

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// member is a part of a Go value that holds a cell: a column of a row, a field, an element, a key or a value.
type member struct {
	*Codec
	place
	types.Field
}

// memberOf returns the field of a struct that holds a column.
func memberOf(row reflect.Type, f Field, column types.Field) member {
	return member{newCodec(f.Shape, column.Type), placeOf(row, f.Path), column}
}

var errNull = sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "it is nil, and may not be NULL")

func (m *member) encode(cx *fn.Context, whole unsafe.Pointer) (cell value.Cell, err error) {
	cell = value.Null
	if from := m.find(whole); from != nil {
		cell, err = m.Encode(cx, from)
	}
	if err == nil && cell.Null && !m.Nullable {
		return cell, errNull
	}
	return cell, err
}

func (m *member) decode(cx *fn.Context, cell value.Cell, whole unsafe.Pointer) error {
	if cell.Null && len(m.hops) > 0 && m.find(whole) == nil {
		return nil
	}
	return m.Decode(cx, cell, m.reach(whole))
}

// record is the members that a struct has once, and that a slice has for each element.
type record []member

func (r record) encode(cx *fn.Context, from unsafe.Pointer, list *value.ArenaList) error {
	for i := range r {
		cell, err := r[i].encode(cx, from)
		if err != nil {
			return Explain(err, "%s", r[i].Name)
		}
		list.Add(cell)
	}
	return nil
}

// decode sets the members from the cells of the n-th record in list.
func (r record) decode(cx *fn.Context, list value.List, n int, to unsafe.Pointer) error {
	for i := range r {
		if err := r[i].decode(cx, list.At(n*len(r)+i), to); err != nil {
			return Explain(err, "%s", r[i].Name)
		}
	}
	return nil
}

func (c *Codec) structure(t *types.Type) {
	var fields record
	for _, f := range t.Fields {
		fields = append(fields, memberOf(c.shape.reflectType(), c.shape.Fields[FindField(c.shape.Fields, f.Name)], f))
	}
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		list := cx.NewList()
		err := fields.encode(cx, from, &list)
		return value.Some(cx.KeepList(&list)), err
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		return fields.decode(cx, value.List(v), 0, to)
	}
}

// entryRecord returns the members of a struct that has a key and then a value.
func (c *Codec) entryRecord(entry reflect.Type, t *types.Type) record {
	return record{
		memberOf(entry, Field{Shape: c.shape.Key, Path: []int{0}}, types.Field{Name: "a key", Type: t.Key}),
		memberOf(entry, Field{Shape: c.shape.Elem, Path: []int{1}},
			types.Field{Name: "a value", Type: t.Elem, Nullable: t.ElemNullable}),
	}
}

// sliceHeader has the memory of any slice.
type sliceHeader struct {
	first            unsafe.Pointer
	length, capacity int
}

func (c *Codec) slice(t *types.Type) {
	sliceType := c.shape.reflectType()
	var element record
	if c.shape.Form == Entries {
		element = c.entryRecord(sliceType.Elem(), t)
	} else {
		cell := types.Field{Name: "an element", Type: t.Elem, Nullable: t.ElemNullable}
		element = record{memberOf(nil, Field{Shape: c.shape.Elem}, cell)}
	}
	stride := int(sliceType.Elem().Size())
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		slice, list := (*sliceHeader)(from), cx.NewList()
		for i := range slice.length {
			if err := element.encode(cx, unsafe.Add(slice.first, i*stride), &list); err != nil {
				return value.Null, err
			}
		}
		kept := cx.KeepList(&list)
		if t.Kind == types.MapKind {
			_, err := keyOrder(kept, t.Key)
			return value.Some(kept), err
		}
		return value.Some(kept), nil
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		n := value.List(v).Len() / len(element)
		first := reflect.MakeSlice(sliceType, n, n).UnsafePointer()
		*(*sliceHeader)(to) = sliceHeader{first, n, n}
		for i := range n {
			if err := element.decode(cx, value.List(v), i, unsafe.Add(first, i*stride)); err != nil {
				return err
			}
		}
		return nil
	}
}

// goMap goes through reflect, which alone can walk a map of any type. Entries reach SQL in the order of their keys.
func (c *Codec) goMap(t *types.Type) {
	mapType := c.shape.reflectType()
	entryType := reflect.StructOf([]reflect.StructField{{Name: "Key", Type: mapType.Key()}, {Name: "Value", Type: mapType.Elem()}})
	members := c.entryRecord(entryType, t)
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		entry, list := reflect.New(entryType), cx.NewList()
		for at := reflect.NewAt(mapType, from).Elem().MapRange(); at.Next(); {
			entry.Elem().Field(0).SetIterKey(at)
			entry.Elem().Field(1).SetIterValue(at)
			if err := members.encode(cx, entry.UnsafePointer(), &list); err != nil {
				return value.Null, err
			}
		}
		unordered, ordered := cx.KeepList(&list), cx.NewList()
		keys, err := keyOrder(unordered, t.Key)
		for _, i := range keys {
			ordered.Add(unordered.At(i))
			ordered.Add(unordered.At(i + 1))
		}
		return value.Some(cx.KeepList(&ordered)), err
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		n := value.List(v).Len() / len(members)
		entry, made := reflect.New(entryType), reflect.MakeMapWithSize(mapType, n)
		for i := range n {
			entry.Elem().SetZero()
			if err := members.decode(cx, value.List(v), i, entry.UnsafePointer()); err != nil {
				return err
			}
			made.SetMapIndex(entry.Elem().Field(0), entry.Elem().Field(1))
		}
		if made.Len() < n {
			return errSameKey
		}
		reflect.NewAt(mapType, to).Elem().Set(made)
		return nil
	}
}

var errSameKey = sqlerr.New("DUPLICATED_MAP_KEY", "two keys of a map become the same")

// keyOrder returns the positions of a map's keys, least key first.
func keyOrder(entries value.List, key *types.Type) ([]int, error) {
	positions := make([]int, entries.Len()/2)
	for i := range positions {
		positions[i] = 2 * i
	}
	compare := func(i, j int) int { return value.CompareCells(entries.At(i), entries.At(j), key) }
	slices.SortFunc(positions, compare)
	for i := 1; i < len(positions); i++ {
		if compare(positions[i-1], positions[i]) == 0 {
			return nil, errSameKey
		}
	}
	return positions, nil
}
