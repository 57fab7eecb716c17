package gotype

import (
	"database/sql/driver"
	"encoding"
	"reflect"
	"strings"
	"unsafe"
)

// Reflect returns t as the rules see it.
func Reflect(t reflect.Type) Type { return reflected{t} }

type reflected struct{ t reflect.Type }

func (r reflected) String() string     { return r.t.String() }
func (r reflected) Kind() reflect.Kind { return r.t.Kind() }
func (r reflected) Elem() Type         { return reflected{r.t.Elem()} }
func (r reflected) Key() Type          { return reflected{r.t.Key()} }

func (r reflected) Name() (path, name string) {
	name, _, _ = strings.Cut(r.t.Name(), "[")
	return r.t.PkgPath(), name
}

func (r reflected) Fields() []StructField {
	fields := make([]StructField, r.t.NumField())
	for i := range fields {
		f := r.t.Field(i)
		fields[i] = StructField{f.Name, reflected{f.Type}, f.Tag, f.IsExported(), f.Anonymous}
	}
	return fields
}

func (r reflected) Method(name string) (params, results []Type, ok bool) {
	method, ok := methodOf(r.t, name)
	if !ok {
		return nil, nil, false
	}
	for i := 1; i < method.Type.NumIn(); i++ {
		params = append(params, reflected{method.Type.In(i)})
	}
	for i := range method.Type.NumOut() {
		results = append(results, reflected{method.Type.Out(i)})
	}
	return params, results, true
}

// methodOf asks by constant names only, or the linker would keep every method in the program.
func methodOf(t reflect.Type, name string) (reflect.Method, bool) {
	switch pointer := reflect.PointerTo(t); name {
	case "ToSQL":
		return pointer.MethodByName("ToSQL")
	case "FromSQL":
		return pointer.MethodByName("FromSQL")
	default:
		return reflect.Method{}, false
	}
}

// standardInterfaces has an interface for each method that [Methods] tells of.
var standardInterfaces = map[string]reflect.Type{
	"Scan": reflect.TypeFor[scanner](), "Value": reflect.TypeFor[driver.Valuer](),
	"UnmarshalText": reflect.TypeFor[encoding.TextUnmarshaler](), "MarshalText": reflect.TypeFor[encoding.TextMarshaler](),
	"Sign": reflect.TypeFor[interface{ Sign() int }](),
}

func (s *Shape) reflectType() reflect.Type { return s.Go.(reflected).t }

// place is where a field lies, seen from the start of its row.
type place struct {
	hops   []hop
	offset uintptr
}

// hop follows a pointer to a struct.
type hop struct {
	offset uintptr
	to     reflect.Type
}

func placeOf(t reflect.Type, path []int) (p place) {
	for _, index := range path {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
			p = place{hops: append(p.hops, hop{p.offset, t})}
		}
		field := t.Field(index)
		t, p.offset = field.Type, p.offset+field.Offset
	}
	return p
}

// find returns the field's address, or nil if a pointer on the way is nil.
func (p *place) find(row unsafe.Pointer) unsafe.Pointer {
	for _, h := range p.hops {
		if row = *(*unsafe.Pointer)(unsafe.Add(row, h.offset)); row == nil {
			return nil
		}
	}
	return unsafe.Add(row, p.offset)
}

// reach is find that allocates what is missing.
func (p *place) reach(row unsafe.Pointer) unsafe.Pointer {
	for _, h := range p.hops {
		pointer := (*unsafe.Pointer)(unsafe.Add(row, h.offset))
		if *pointer == nil {
			*pointer = reflect.New(h.to).UnsafePointer()
		}
		row = *pointer
	}
	return unsafe.Add(row, p.offset)
}
