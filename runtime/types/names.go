package types

import (
	"fmt"
	"strings"
)

var unitNames = [...]string{"year", "month", "day", "hour", "minute", "second"}

func (u Unit) String() string { return unitNames[u] }

// String spells t as Spark's catalog does: struct<a:int,b:decimal(5,2)>.
func (t *Type) String() string {
	switch t.Kind {
	case DecimalKind:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case StringKind:
		if t.Collation != "" {
			return t.stringName() + " collate " + t.Collation
		}
		return t.stringName()
	case TimeKind:
		return fmt.Sprintf("time(%d)", t.Precision)
	case YearMonthKind, DayTimeKind:
		if t.From == t.To {
			return fmt.Sprintf("interval %s", t.From)
		}
		return fmt.Sprintf("interval %s to %s", t.From, t.To)
	case ArrayKind:
		return fmt.Sprintf("array<%s>", t.Elem)
	case MapKind:
		return fmt.Sprintf("map<%s,%s>", t.Key, t.Elem)
	case StructKind:
		return t.spellFields("struct<", ",", func(f Field) string { return f.Name + ":" + f.Type.String() })
	case NullKind, BooleanKind, TinyIntKind, SmallIntKind, IntKind, BigIntKind, FloatKind, DoubleKind, BinaryKind, DateKind,
		TimestampKind, TimestampNTZKind, CalendarKind, VariantKind:
		// These have no parameters.
	}
	return t.Kind.String()
}

func (t *Type) stringName() string {
	switch {
	case t.Padded:
		return fmt.Sprintf("char(%d)", t.Length)
	case t.Length > 0:
		return fmt.Sprintf("varchar(%d)", t.Length)
	default:
		return t.Kind.String()
	}
}

// SQL spells t as DDL does: STRUCT<a: INT, b: DECIMAL(5,2)>.
func (t *Type) SQL() string {
	switch t.Kind {
	case ArrayKind:
		return "ARRAY<" + t.Elem.SQL() + ">"
	case MapKind:
		return "MAP<" + t.Key.SQL() + ", " + t.Elem.SQL() + ">"
	case StructKind:
		return t.spellFields("STRUCT<", ", ", func(f Field) string { return QuoteName(f.Name) + ": " + f.Type.SQL() })
	case StringKind:
		if t.Collation != "" { // the name of a locale keeps its case
			return strings.ToUpper(t.stringName()) + " COLLATE " + t.Collation
		}
		return strings.ToUpper(t.stringName())
	default:
		return strings.ToUpper(t.String())
	}
}

func (t *Type) spellFields(open, separator string, spell func(Field) string) string {
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		parts[i] = spell(f)
	}
	return open + strings.Join(parts, separator) + ">"
}

// QuoteName puts name in backticks unless it is a plain identifier.
func QuoteName(name string) string {
	odd := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	if name != "" && name[0] > '9' && !strings.ContainsFunc(name, odd) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
