package godecl

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// checked is a type of go/types as the rules of package gotype see it.
type checked struct{ t types.Type }

// TypeOf returns the Go type of a shape that this package has made.
func TypeOf(shape *gotype.Shape) types.Type { return shape.Go.(checked).t }

// Checked returns a type as the rules of package gotype see it.
func Checked(t types.Type) gotype.Type { return checked{t} }

// explainUndefined adds the likely cause to an error that ends in a type which go/types could not find.
func explainUndefined(err error) error {
	if strings.HasSuffix(err.Error(), types.Typ[types.Invalid].String()) {
		return fmt.Errorf("%w: it is undefined, or one of those that are about to be generated", err)
	}
	return err
}

func (c checked) String() string { return types.TypeString(types.Unalias(c.t), (*types.Package).Name) }

func (c checked) Name() (path, name string) {
	if named, ok := types.Unalias(c.t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path(), named.Obj().Name()
	}
	return "", ""
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16,
	types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32,
	types.Uint64: reflect.Uint64,
}

func (c checked) Kind() reflect.Kind {
	switch t := c.t.Underlying().(type) {
	case *types.Basic:
		return basicKinds[t.Kind()]
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Struct:
		return reflect.Struct
	default:
		return reflect.Invalid
	}
}

func (c checked) Elem() gotype.Type {
	return checked{c.t.Underlying().(interface{ Elem() types.Type }).Elem()}
}

func (c checked) Key() gotype.Type { return checked{c.t.Underlying().(*types.Map).Key()} }

func (c checked) Fields() (fields []gotype.StructField) {
	t := c.t.Underlying().(*types.Struct)
	for i, f := range slices.Collect(t.Fields()) {
		fields = append(fields, gotype.StructField{
			Name: f.Name(), Type: checked{f.Type()}, Tag: reflect.StructTag(t.Tag(i)),
			Exported: f.Exported(), Embedded: f.Embedded(),
		})
	}
	return fields
}

func (c checked) Method(name string) (params, results []gotype.Type, ok bool) {
	signature := method(c.t, name)
	if signature == nil {
		return nil, nil, false
	}
	for v := range signature.Params().Variables() {
		params = append(params, checked{v.Type()})
	}
	for v := range signature.Results().Variables() {
		results = append(results, checked{v.Type()})
	}
	return params, results, true
}

// method returns the signature of an exported method of *t, or nil.
func method(t types.Type, name string) *types.Signature {
	if found := types.NewMethodSet(types.NewPointer(t)).Lookup(nil, name); found != nil {
		return found.Type().(*types.Signature)
	}
	return nil
}

// named is a *types.Named or a *types.Alias.
type named interface {
	Obj() *types.TypeName
	TypeParams() *types.TypeParamList
	TypeArgs() *types.TypeList
}

func isGeneric(t types.Type) bool {
	n, ok := t.(named)
	return ok && n.TypeParams().Len() > n.TypeArgs().Len()
}

// CanName reports whether code in the package can spell a shape's type.
func (p *Package) CanName(shape *gotype.Shape) bool { return p.canName(TypeOf(shape)) }

func (p *Package) canName(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case named:
		return p.canSee(t.Obj()) &&
			!slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !p.canName(arg) })
	case *types.Map:
		return p.canName(t.Key()) && p.canName(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return !f.Exported() && f.Pkg() != p.types || !p.canName(f.Type())
		})
	case *types.Pointer, *types.Slice, *types.Array:
		return p.canName(t.(interface{ Elem() types.Type }).Elem())
	default:
		return false
	}
}

func (p *Package) canSee(object types.Object) bool {
	if object.Pkg() == nil || object.Pkg() == p.types {
		return true
	}
	path := object.Pkg().Path() + "/"
	internal := strings.LastIndex("/"+path, "/internal/")
	return object.Exported() && (internal < 0 || internal > 0 && strings.HasPrefix(p.Path+"/", path[:internal]))
}

// CanSelect reports whether code in the package can set a field of a struct by naming each step of its path.
// It returns those names.
func (p *Package) CanSelect(row *gotype.Shape, field gotype.Field) (names []string, ok bool) {
	t := TypeOf(row)
	for _, index := range field.Path {
		owner, isStruct := t.Underlying().(*types.Struct)
		if !isStruct {
			return nil, false
		}
		step := owner.Field(index)
		t = step.Type()
		if step.Exported() || step.Pkg() == p.types {
			names = append(names, step.Name())
		}
	}
	return names, p.CanName(field.Shape)
}
