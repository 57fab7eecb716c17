package random

import (
	"context"
	"database/sql/driver"
	"reflect"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
)

// valueSource returns the Go value of a literal that is not NULL, as an interface returns it.
type valueSource func(k kind, literal string) reflect.Value

// remembered asks a source once for each literal.
func remembered(source valueSource) valueSource {
	known := map[string]reflect.Value{}
	return func(k kind, literal string) reflect.Value {
		if !known[literal].IsValid() {
			known[literal] = source(k, literal)
		}
		return known[literal]
	}
}

// argument returns a parameter's value in a round. That of one which may be NULL is a pointer.
func (source valueSource) argument(p *parameter, round int) reflect.Value {
	goType := source(p.kind, p.literals[0][0]).Type()
	switch {
	case p.isList:
		list := reflect.Zero(reflect.SliceOf(goType))
		for _, member := range p.literals[round] {
			list = reflect.Append(list, source(p.kind, member))
		}
		return list
	case p.isNull(round):
		return reflect.Zero(reflect.PointerTo(goType))
	case p.nullable:
		pointer := reflect.New(goType)
		pointer.Elem().Set(source(p.kind, p.literal(round)))
		return pointer
	default:
		return source(p.kind, p.literal(round))
	}
}

// named returns the arguments of a round as the library takes them.
func (source valueSource) named(parameters []*parameter, round int) (arguments []any) {
	for _, p := range parameters {
		arguments = append(arguments, sqlcgo.Named(p.name, source.argument(p, round).Interface()))
	}
	return arguments
}

type recordValue struct {
	A *int32
	B *string
}

// collectors are for the nested kinds, which a Row holds with no types.
var collectors = map[kind]func(context.Context, *sqlcgo.DataFrame) (reflect.Value, error){
	integers:   collectOne[[]*int32],
	texts:      collectOne[[]*string],
	record:     collectOne[recordValue],
	dictionary: collectOne[map[string]*int32],
}

func collectOne[T any](ctx context.Context, frame *sqlcgo.DataFrame) (reflect.Value, error) {
	rows, err := sqlcgo.Collect[struct{ V T }](ctx, frame)
	if err != nil {
		return reflect.Value{}, err
	}
	return reflect.ValueOf(rows[0].V), nil
}

func collectScalar(ctx context.Context, frame *sqlcgo.DataFrame) (reflect.Value, error) {
	rows, err := sqlcgo.Collect[sqlcgo.Row](ctx, frame)
	if err != nil {
		return reflect.Value{}, err
	}
	return reflect.ValueOf(rows[0][0]), nil
}

// collected returns values as Collect gives them.
func (w *world) collected(session *sqlcgo.Session) valueSource {
	return remembered(func(k kind, literal string) reflect.Value {
		collect, isNested := collectors[k]
		if !isNested {
			collect = collectScalar
		}
		value, err := collect(w.t.Context(), session.SQL("SELECT "+literal+" AS v"))
		if err != nil {
			w.t.Fatalf("%s: %v", literal, err)
		}
		return value
	})
}

// foreignDecimal is like the type of a decimal library: it has a sign, and gives a driver its text.
type foreignDecimal struct{ number decimal.Decimal }

func (d foreignDecimal) Sign() int { return d.number.Sign() }

func (d foreignDecimal) Value() (driver.Value, error) { return d.number.String(), nil }
