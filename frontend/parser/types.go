package parser

import (
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const unknownType sqlerr.Class = "UNSUPPORTED_DATATYPE"

var plainTypes = map[string]*types.Type{
	"VOID": types.Null, "BOOLEAN": types.Boolean, "TINYINT": types.TinyInt, "BYTE": types.TinyInt,
	"SMALLINT": types.SmallInt, "SHORT": types.SmallInt, "INT": types.Int, "INTEGER": types.Int,
	"BIGINT": types.BigInt, "LONG": types.BigInt, "FLOAT": types.Float, "REAL": types.Float, "DOUBLE": types.Double,
	"STRING": types.String, "BINARY": types.Binary, "DATE": types.Date,
	"TIMESTAMP_LTZ": types.Timestamp, "TIMESTAMP_NTZ": types.TimestampNTZ,
	"VARIANT": types.Variant,
}

func (p *parser) dataType() *types.Type {
	defer p.nest()()
	start := p.pos
	if !p.peek(0).isName() {
		p.unexpected("a type")
	}
	t := p.typeNamed(start, p.next().key)
	if t == nil {
		p.failAt(p.since(start), unknownType, "there is no type %s", excerpt(p.since(start).Text()))
	}
	if t == types.String && p.accept("COLLATE") {
		return p.collatedString()
	}
	return t
}

// typeNamed parses what follows the first word of a type. It returns nil if there is no such type.
func (p *parser) typeNamed(start int, name string) *types.Type {
	switch name {
	case "ARRAY", "MAP", "STRUCT":
		return p.nestedType(start, name)
	case "DECIMAL", "DEC", "NUMERIC":
		return p.decimalType(start)
	case "CHAR", "CHARACTER", "VARCHAR":
		if !p.at("(") {
			p.failAt(p.since(start), "DATATYPE_MISSING_SIZE", "%s needs a length, as in %[1]s(10)", name)
		}
		length := parenthesized(p, p.integer)
		return &types.Type{Kind: types.StringKind, Length: length, Padded: name != "VARCHAR"}
	case "INTERVAL":
		if p.peek(0).is(intervalFields...) {
			return p.intervalRange()
		}
		return types.Calendar
	case "TIME":
		return p.timeType(start)
	case "GEOMETRY", "GEOGRAPHY":
		p.failAt(p.since(start), unsupported, "the %s type is not supported", name)
	case "TIMESTAMP":
		if p.accept("WITHOUT", "TIME", "ZONE") {
			return types.TimestampNTZ
		}
		if !p.at("(") {
			return p.Dialect.Timestamp()
		}
	}
	if p.at("(") {
		parenList(p, p.integer)
		return nil
	}
	return plainTypes[name]
}

func (p *parser) decimalType(start int) *types.Type {
	precision, scale := 10, 0
	if p.accept("(") {
		precision = p.integer()
		if p.accept(",") {
			scale = p.integer()
		}
		p.expect(")")
	}
	p.checkPrecision(p.since(start), precision)
	if scale > precision {
		p.failAt(p.since(start), unknownType, "a decimal's scale, %d, cannot exceed its precision, %d", scale, precision)
	}
	return types.Decimal(precision, scale)
}

func (p *parser) timeType(start int) *types.Type {
	precision := types.MaxTimePrecision
	if p.at("(") {
		precision = parenthesized(p, p.integer)
	}
	if precision > types.MaxTimePrecision {
		p.failAt(p.since(start), "UNSUPPORTED_TIME_PRECISION", "a TIME has 0 to %d digits after the point, not %d", types.MaxTimePrecision, precision)
	}
	p.accept("WITHOUT", "TIME", "ZONE")
	return types.Time(precision)
}

func (p *parser) nestedType(start int, name string) (t *types.Type) {
	if name == "STRUCT" && (p.accept("<>") || p.accept("<", ">")) {
		return types.Struct()
	}
	if !p.accept("<") {
		p.failAt(p.since(start), "INCOMPLETE_TYPE_DEFINITION."+sqlerr.Class(name), "%s needs the types of its members, between < and >", name)
	}
	switch name {
	case "ARRAY":
		t = types.Array(p.dataType(), true)
	case "MAP":
		key := p.dataType()
		p.expect(",")
		t = types.Map(key, p.dataType(), true)
	default:
		t = types.Struct(commaList(p, p.structField)...)
	}
	p.closeAngle()
	return t
}

// closeAngle takes a >, which may be the first character of what the lexer took for an operator.
func (p *parser) closeAngle() {
	if !p.peek(0).is(">>", ">>>", ">=") {
		p.expect(">")
		return
	}
	t := &p.tokens[p.pos]
	t.key, t.start = t.key[1:], t.start+1
}

func (p *parser) structField() types.Field {
	name := p.identifier()
	p.accept(":")
	return p.fieldNamed(name)
}

// field parses a column of a schema.
func (p *parser) field() types.Field { return p.fieldNamed(p.identifier()) }

func (p *parser) fieldNamed(name string) types.Field {
	field := types.Field{Name: name, Type: p.dataType(), Nullable: !p.accept("NOT", "NULL")}
	if p.accept("COMMENT") {
		p.stringText()
	}
	return field
}
