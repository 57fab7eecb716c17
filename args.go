package sqlcgo

import (
	"strconv"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// NamedArg is the value of a parameter that is written :name.
type NamedArg struct {
	name  string
	value any
}

// Named returns the argument for :name. Like any argument, the value is nil, a bool, a signed integer, a float,
// a string, a []byte, a time.Time or a time.Duration.
func Named(name string, value any) NamedArg { return NamedArg{name, value} }

func paramsOf(args []any) (engine.Params, error) {
	values := map[string]ir.Expr{}
	for i, arg := range args {
		named, ok := arg.(NamedArg)
		if !ok {
			named = Named(strconv.Itoa(i+1), arg)
		}
		literal := literalOf(named.value)
		if literal == nil {
			return engine.Params{}, sqlerr.New("INVALID_SQL_ARG", "argument %s is a %T, which has no SQL type", named.name, named.value)
		}
		values[named.name] = literal
	}
	return engine.Params{Values: values}, nil
}

// literalOf returns nil for a value of any other type. An int is an INT if it fits, as a number in SQL is.
func literalOf(v any) *ir.Literal {
	switch v := v.(type) {
	case nil:
		return ir.Null(types.Null)
	case bool:
		return ir.Bool(v)
	case int:
		if v == int(int32(v)) {
			return ir.Int(int32(v))
		}
		return ir.BigInt(int64(v))
	case int8:
		return ir.Constant(types.TinyInt, v)
	case int16:
		return ir.Constant(types.SmallInt, v)
	case int32:
		return ir.Int(v)
	case int64:
		return ir.BigInt(v)
	case float32:
		return ir.Constant(types.Float, v)
	case float64:
		return ir.Double(v)
	case string:
		return ir.String(v)
	case []byte:
		return &ir.Literal{T: types.Binary, Cell: value.Cell{V: value.Packed(v), Null: v == nil}}
	case time.Time:
		return ir.Constant(types.Timestamp, v.UnixMicro())
	case time.Duration:
		return ir.Constant(types.DayTime, v.Microseconds())
	default:
		return nil
	}
}
