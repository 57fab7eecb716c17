package gotype

import (
	"database/sql/driver"
	"encoding"
	"errors"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// scanner is sql.Scanner.
type scanner interface{ Scan(src any) error }

// guarded calls a user's method, and names it in its error or its panic.
func guarded(goType reflect.Type, method string, call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = sqlerr.New("FAILED_EXECUTE_UDF", "%s.%s panicked: %v", goType, method, cause)
		}
	}()
	if err := call(); err != nil {
		return sqlerr.Wrap(err, "FAILED_EXECUTE_UDF", "%s.%s", goType, method)
	}
	return nil
}

// DriverValue returns what the value at a pointer gives through one of its methods: Valuer, TextMarshaler or RawText.
func DriverValue(pointer reflect.Value, method Methods) (given driver.Value, err error) {
	goType := pointer.Type().Elem()
	switch {
	case method.Has(RawText):
		if !pointer.Elem().IsNil() {
			given = string(pointer.Elem().Bytes())
		}
	case method.Has(Valuer):
		err = guarded(goType, "Value", func() (err error) {
			given, err = pointer.Interface().(driver.Valuer).Value()
			return err
		})
	case method.Has(TextMarshaler):
		err = guarded(goType, "MarshalText", func() error {
			text, err := pointer.Interface().(encoding.TextMarshaler).MarshalText()
			given = string(text)
			return err
		})
	default:
		err = sqlerr.New(Mismatch, "%s has neither the method Value nor MarshalText", goType)
	}
	return given, err
}

// zeroValue returns what Value gives for the zero of a type, or for the least that is not NULL by its field Valid.
func zeroValue(goType reflect.Type, valid bool) (driver.Value, error) {
	zero := reflect.New(goType)
	if valid && hasValidField(reflected{goType}) {
		if flag := zero.Elem().FieldByName("Valid"); flag.CanSet() {
			flag.SetBool(true)
		}
	}
	return DriverValue(zero, Valuer)
}

// sampleValue returns the SQL type of what a Valuer gives, which is STRING if it does not say, and whether its zero is NULL.
func sampleValue(goType reflect.Type) (t *types.Type, isNull bool) {
	given, err := zeroValue(goType, false)
	isNull = err == nil && given == nil
	given, _ = zeroValue(goType, true) // a type may refuse its zero
	switch given.(type) {
	case bool:
		return types.Boolean, isNull
	case int64:
		return types.BigInt, isNull
	case float64:
		return types.Double, isNull
	case time.Time:
		return types.Timestamp, isNull
	default:
		return types.String, isNull
	}
}

// MethodsFor returns those of the type's methods that serve for t. Text serves only where Value has none to give.
func (s *Shape) MethodsFor(t *types.Type) Methods {
	if t.Kind != types.StringKind || !s.Methods.Has(driverMethods|textMethods) {
		return s.Methods
	}
	if given, _ := sampleValue(s.reflectType()); given.Kind != types.StringKind {
		return s.Methods &^ driverMethods
	}
	return s.Methods
}

// standard makes a codec that goes through the methods of database/sql or of package encoding.
func (c *Codec) standard(t *types.Type) {
	goType, methods, plain := c.shape.reflectType(), c.shape.MethodsFor(t), newDriverCodec(t)
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		given, err := DriverValue(reflect.NewAt(goType, from), methods)
		if err != nil {
			return value.Null, err
		}
		cell, err := plain.encode(cx, given)
		if err != nil {
			return value.Null, Explain(err, "the value of a %s", goType)
		}
		return cell, nil
	}
	receive := receiver(goType, methods, t)
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		given, err := plain.decode(cx, v)
		if err != nil {
			return err
		}
		return receive(reflect.NewAt(goType, to), given)
	}
	if methods.Has(Scanner) {
		c.setNull = func(to unsafe.Pointer) error { return scanNull(reflect.NewAt(goType, to), methods) }
	}
}

// receiver returns what gives a driver's value, which is not nil, to the zero value at a pointer.
func receiver(goType reflect.Type, methods Methods, t *types.Type) func(reflect.Value, driver.Value) error {
	switch {
	case methods.Has(RawText):
		return func(to reflect.Value, given driver.Value) error {
			to.Elem().SetBytes(textOf(given, t))
			return nil
		}
	case methods.Has(Scanner) && (t.Kind == types.StringKind || t.Kind == types.VariantKind):
		return textScanner(goType, methods)
	case methods.Has(Scanner):
		return scan
	case methods.Has(TextUnmarshaler):
		return func(to reflect.Value, given driver.Value) error {
			return guarded(goType, "UnmarshalText", func() error {
				return to.Interface().(encoding.TextUnmarshaler).UnmarshalText(textOf(given, t))
			})
		}
	default:
		return func(reflect.Value, driver.Value) error {
			return sqlerr.New(Mismatch, "%s has neither the method Scan nor UnmarshalText", goType)
		}
	}
}

func scan(to reflect.Value, given driver.Value) error {
	return guarded(to.Type().Elem(), "Scan", func() error { return to.Interface().(scanner).Scan(given) })
}

// textScanner returns what scans a STRING, or the JSON of a VARIANT. Drivers differ in whether text is a string or bytes, and many a Scan takes
// only one of those. So it gets the one that Value gives, and failing a sample of that, each in turn.
func textScanner(goType reflect.Type, methods Methods) func(reflect.Value, driver.Value) error {
	scanBytes := func(to reflect.Value, given driver.Value) error { return scan(to, []byte(given.(string))) }
	if methods.Has(Valuer) {
		switch sample, _ := zeroValue(goType, true); sample.(type) {
		case string:
			return scan
		case []byte:
			return scanBytes
		}
	}
	return func(to reflect.Value, given driver.Value) error {
		asBytes := scanBytes(to, given)
		if asBytes == nil {
			return nil
		}
		to.Elem().SetZero()
		if asString := scan(to, given); asString != nil {
			return errOfBothScans(sqlerr.From(asString, Mismatch), sqlerr.From(asBytes, Mismatch))
		}
		return nil
	}
}

// errOfBothScans leaves out what Scan has said of the bytes if that is the same, or only that it takes none.
func errOfBothScans(asString, asBytes *sqlerr.Error) error {
	if asBytes.Message == asString.Message || strings.Contains(asBytes.Message, "[]uint8") {
		return asString
	}
	both := *asString
	both.Message += "; given bytes: " + asBytes.Message
	both.Cause = errors.Join(asString.Cause, asBytes.Cause)
	return &both
}

// scanNull refuses a NULL that would become a value, as it does in a uuid.UUID.
func scanNull(to reflect.Value, methods Methods) error {
	if scan(to, nil) != nil {
		return errRange("NULL", to.Type().Elem())
	}
	if methods.Has(Valuer) {
		if back, err := DriverValue(to, Valuer); err != nil || back != nil {
			return errRange("NULL", to.Type().Elem())
		}
	}
	return nil
}
