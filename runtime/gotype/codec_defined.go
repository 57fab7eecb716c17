package gotype

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// methods calls ToSQL and FromSQL on the value at one address, with the built-in value at another.
type methods struct {
	toSQL   func(defined, builtin unsafe.Pointer)
	fromSQL func(defined, builtin unsafe.Pointer) error
	// newBuiltin returns the address of a zero built-in value.
	newBuiltin func() unsafe.Pointer
}

func (c *Codec) defined(builtin *Codec) {
	m := methodsOf(c.shape)
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (cell value.Cell, err error) {
		defer c.blame("ToSQL", &err)
		held := m.newBuiltin()
		m.toSQL(from, held)
		return builtin.Encode(cx, held)
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) (err error) {
		defer c.blame("FromSQL", &err)
		held := m.newBuiltin()
		if err := builtin.set(cx, v, held); err != nil {
			return err
		}
		if err := m.fromSQL(to, held); err != nil {
			return sqlerr.Wrap(err, "FAILED_EXECUTE_UDF", "%s.FromSQL", c.shape.Go)
		}
		return nil
	}
}

func (c *Codec) blame(method string, err *error) {
	if cause := recover(); cause != nil {
		*err = sqlerr.New("FAILED_EXECUTE_UDF", "%s.%s panicked: %v", c.shape.Go, method, cause)
	}
}

// methodsOf calls the methods directly if it knows a type that is passed as the built-in type is.
func methodsOf(s *Shape) methods {
	to, _ := methodOf(s.reflectType(), "ToSQL")
	from, _ := methodOf(s.reflectType(), "FromSQL")
	switch s.Elem.reflectType() {
	case reflect.TypeFor[time.Time]():
		return direct[time.Time](to, from)
	case reflect.TypeFor[decimal.Decimal]():
		return direct[decimal.Decimal](to, from)
	}
	switch s.Elem.Go.Kind() {
	case reflect.String:
		return direct[string](to, from)
	case reflect.Bool:
		return direct[bool](to, from)
	case reflect.Int32:
		return direct[int32](to, from)
	case reflect.Int64:
		return direct[int64](to, from)
	case reflect.Int:
		return direct[int](to, from)
	case reflect.Float64:
		return direct[float64](to, from)
	case reflect.Slice:
		return direct[[]byte](to, from)
	default:
	}
	defined, builtin := s.reflectType(), s.Elem.reflectType()
	return methods{
		func(d, b unsafe.Pointer) {
			reflect.NewAt(builtin, b).Elem().Set(to.Func.Call([]reflect.Value{reflect.NewAt(defined, d)})[0])
		},
		func(d, b unsafe.Pointer) error {
			results := from.Func.Call([]reflect.Value{reflect.NewAt(defined, d), reflect.NewAt(builtin, b).Elem()})
			err, _ := results[0].Interface().(error)
			return err
		},
		func() unsafe.Pointer { return reflect.New(builtin).UnsafePointer() },
	}
}

func direct[B any](to, from reflect.Method) methods {
	toSQL, fromSQL := funcOf[func(unsafe.Pointer) B](to), funcOf[func(unsafe.Pointer, B) error](from)
	return methods{
		func(defined, builtin unsafe.Pointer) { *(*B)(builtin) = toSQL(defined) },
		func(defined, builtin unsafe.Pointer) error { return fromSQL(defined, *(*B)(builtin)) },
		func() unsafe.Pointer { return unsafe.Pointer(new(B)) },
	}
}

// funcOf returns a method as a function of type F, whose parameters and results must be laid out as the method's are.
func funcOf[F any](method reflect.Method) (f F) {
	reflect.NewAt(method.Type, unsafe.Pointer(&f)).Elem().Set(method.Func)
	return f
}
