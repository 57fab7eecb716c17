package golang

import (
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var typeNames = map[types.Kind]string{
	types.NullKind: "Null", types.BooleanKind: "Boolean", types.TinyIntKind: "TinyInt", types.SmallIntKind: "SmallInt",
	types.IntKind: "Int", types.BigIntKind: "BigInt", types.FloatKind: "Float", types.DoubleKind: "Double",
	types.StringKind: "String", types.BinaryKind: "Binary", types.DateKind: "Date", types.TimestampKind: "Timestamp",
	types.TimestampNTZKind: "TimestampNTZ", types.CalendarKind: "Calendar", types.VariantKind: "Variant",
}

// TypeLiteral spells an expression whose value is t.
func TypeLiteral(t *types.Type) jen.Code {
	named := func(name string) *jen.Statement { return jen.Qual(gosyntax.Types, name) }
	unit := func(u types.Unit) jen.Code { return named(strings.ToUpper(u.String()[:1]) + u.String()[1:]) }
	switch t.Kind {
	case types.DecimalKind:
		return named("Decimal").Call(jen.Lit(t.Precision), jen.Lit(t.Scale))
	case types.TimeKind:
		return named("Time").Call(jen.Lit(t.Precision))
	case types.YearMonthKind, types.DayTimeKind:
		return named("Interval").Call(unit(t.From), unit(t.To))
	case types.ArrayKind:
		return named("Array").Call(TypeLiteral(t.Elem), jen.Lit(t.ElemNullable))
	case types.MapKind:
		return named("Map").Call(TypeLiteral(t.Key), TypeLiteral(t.Elem), jen.Lit(t.ElemNullable))
	case types.StructKind:
		return named("Struct").CallFunc(func(fields *jen.Group) {
			for _, field := range t.Fields {
				fields.Add(named("Field")).Values(jen.Id("Name").Op(":").Lit(field.Name),
					jen.Id("Type").Op(":").Add(TypeLiteral(field.Type)), jen.Id("Nullable").Op(":").Lit(field.Nullable))
			}
		})
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind, types.TimestampKind,
		types.TimestampNTZKind, types.CalendarKind, types.VariantKind:
		// These have a name in typeNames.
	}
	if t.Length > 0 {
		return gosyntax.Literal(t)
	}
	if t.Collation != "" {
		return named("Collated").Call(jen.Lit(t.Collation))
	}
	return named(typeNames[t.Kind])
}

func goTypeOf(operand pipeline.Operand) ir.GoType { return ir.GoType(operand.DataType().Layout()) }

// constant spells c, or zero if it is NULL. A number is untyped unless Go has no literal for it.
func constant(c pipeline.Const) (code *jen.Statement, untyped bool) {
	if c.Null {
		c.V = ""
	}
	switch layout := c.Type.Layout(); layout {
	case types.BoolLayout:
		return jen.Lit(value.Unpack[bool](c.V)), false
	case types.StringLayout:
		return jen.Lit(string(c.V)), false
	case types.Int128Layout:
		wide := c.V.Int128()
		if wide.IsInt64() {
			return jen.Qual(gosyntax.Decimal, "Wide").Call(integer(wide.Int64())), false
		}
		return jen.Parens(gosyntax.Literal(wide)), false
	case types.Float32Layout, types.Float64Layout:
		f := c.V.Float64()
		if !hasGoLiteral(f) {
			bits := jen.Qual("math", "Float64frombits").Call(jen.Id("0x" + strconv.FormatUint(math.Float64bits(f), 16)))
			return gosyntax.Type(ir.GoType(layout)).Call(bits), false
		}
		return jen.Id(strconv.FormatFloat(f, 'g', -1, 8*layout.Width())), true
	default:
		return integer(c.V.Int64()), true
	}
}

func integer(n int64) *jen.Statement { return jen.Id(strconv.FormatInt(n, 10)) }
