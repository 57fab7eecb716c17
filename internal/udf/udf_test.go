package udf

import (
	"reflect"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

func variable[T any](name, sql string) Variable {
	return Variable{Name: name, Go: gotype.Reflect(reflect.TypeFor[T]()), SQL: sql}
}

func TestParamsGetNamesTypesAndNullHandling(t *testing.T) {
	f, err := Describe(Signature{
		Kind:     Table,
		Params:   []Variable{variable[time.Time]("firstDay", "date"), variable[*int32]("", ""), variable[[]string]("tags", "")},
		Variadic: true,
		Result:   variable[*string]("", ""),
	}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		name, sql string
		skipsNull bool
	}{{"first_day", "date", true}, {"arg2", "int", false}, {"tags", "array<string>", true}, {"tags", "array<string>", true}} {
		param := f.ParamFor(i)
		if param.Name != want.name || param.Type().String() != want.sql || param.SkipsNull() != want.skipsNull {
			t.Errorf("argument %d is %s %s, and skips NULL: %v; want %v", i+1, param.Name, param.Type(), param.SkipsNull(), want)
		}
	}
	if !f.Params[2].Type().ElemNullable {
		t.Error("an array whose elements may be NULL would be refused")
	}
	if rows := f.ResultType(); rows.String() != "array<string>" || !rows.ElemNullable {
		t.Errorf("the rows are %s, and may be NULL: %v", rows, rows.ElemNullable)
	}
}

func TestAnErrorNamesItsPlace(t *testing.T) {
	good := variable[int]("n", "")
	bad := variable[chan int]("", "")
	for want, signature := range map[string]Signature{
		"parameter arg2: no SQL type matches chan int": {Params: []Variable{good, bad}, Result: good},
		"result: no SQL type matches chan int":         {Result: bad},
	} {
		if _, err := Describe(signature, 0); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
