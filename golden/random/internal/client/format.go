// Package client is the part of the random search that stands where a user's program does, and has only Go values.
package client

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// FormatRow spells a struct, or a slice of values, as spark-sql prints a row of these columns.
// It takes the Go types from the manual and not from the product's codecs, whose faults it is there to show.
func FormatRow(row reflect.Value, columns []types.Field) string {
	members := membersOf(row)
	if len(members) != len(columns) {
		return fmt.Sprintf("<%d values>", len(members))
	}
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = "NULL"
		if v := indirect(members[i]); v.IsValid() {
			texts[i] = format(v, column.Type)
		}
	}
	return strings.Join(texts, "\t")
}

// indirect returns what pointers and interfaces lead to. For NULL, that is not valid.
func indirect(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	return v
}

func membersOf(v reflect.Value) (members []reflect.Value) {
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			members = append(members, v.Field(i))
		}
		return members
	}
	for i := range v.Len() {
		members = append(members, v.Index(i))
	}
	return members
}

func format(v reflect.Value, t *types.Type) string {
	if t.IsNested() {
		return formatNested(v, t)
	}
	if number, ok := reflect.TypeAssert[decimal.Decimal](v); ok && t.Kind == types.DecimalKind {
		return number.String()
	}
	zone := time.UTC
	if moment, ok := reflect.TypeAssert[time.Time](v); ok {
		zone = moment.Location()
	}
	packed, kind := pack(v, t.Kind)
	if kind != t.Kind {
		return fmt.Sprintf("<the %s %v for a %s>", v.Type(), v, t.SQL())
	}
	return string(cast.AppendOutput(nil, value.Some(packed), t, zone))
}

// pack returns a scalar, and the kind of SQL type that it stands for. Of those that a time may, it prefers the wanted one.
func pack(v reflect.Value, wanted types.Kind) (value.Packed, types.Kind) {
	const secondsPerDay = 24 * 60 * 60
	switch v := v.Interface().(type) {
	case bool:
		return value.Pack(v), types.BooleanKind
	case int8:
		return value.Pack(v), types.TinyIntKind
	case int16:
		return value.Pack(v), types.SmallIntKind
	case int32:
		return value.Pack(v), types.IntKind
	case int64:
		return value.Pack(v), types.BigIntKind
	case float32:
		return value.Pack(v), types.FloatKind
	case float64:
		return value.Pack(v), types.DoubleKind
	case string:
		return value.Packed(v), types.StringKind
	case []byte:
		return value.Packed(v), types.BinaryKind
	case time.Duration:
		return value.Pack(v.Microseconds()), types.DayTimeKind
	case gotype.TimeOfDay:
		return value.Pack(int64(v)), types.TimeKind
	case gotype.Months:
		return value.Pack(int32(v)), types.YearMonthKind
	case time.Time:
		switch _, offset := v.Zone(); {
		case wanted == types.DateKind && offset == 0 && v.UnixMicro()%(secondsPerDay*1e6) == 0:
			return value.Pack(int32(v.Unix() / secondsPerDay)), wanted
		case wanted == types.TimestampNTZKind && offset == 0:
			return value.Pack(v.UnixMicro()), wanted
		default:
			return value.Pack(v.UnixMicro()), types.TimestampKind
		}
	default:
		return "", types.NullKind
	}
}

func formatNested(v reflect.Value, t *types.Type) string {
	var texts []string
	for i, member := range membersOf(v) {
		text := "null"
		if member = indirect(member); member.IsValid() {
			text = format(member, t.Member(i))
		}
		if member.Kind() == reflect.String {
			text = `"` + text + `"`
		}
		if t.Kind == types.StructKind {
			text = `"` + t.Fields[i].Name + `":` + text
		}
		texts = append(texts, text)
	}
	if t.Kind == types.StructKind {
		return "{" + strings.Join(texts, ",") + "}"
	}
	return "[" + strings.Join(texts, ",") + "]"
}
