package client

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Methods are those of a generated package, by name.
type Methods map[string]reflect.Value

// ValuesMethod names the method whose one row has an array of values for each type. They are the arguments of the others.
const ValuesMethod = "Values"

// Call asks for the rows of a method.
type Call struct {
	Method string
	// Arguments go by the names of the parameters, in lower case.
	Arguments map[string]Argument
	// Lone names the parameter of a method that takes no struct.
	Lone    string
	Columns []types.Field
}

// Argument picks a member, or for a list any number of them, from a column of the [ValuesMethod].
type Argument struct {
	Column  int
	Members []int
	IsList  bool
}

// Reply is the rows of a call, as [FormatRow] spells them, or its error.
type Reply struct {
	Rows    []string
	Class   sqlerr.Class
	Message string
}

// Serve reads a slice of calls from standard input, and writes a slice of replies to standard output.
func Serve(methods Methods) error {
	var calls []Call
	if err := gob.NewDecoder(os.Stdin).Decode(&calls); err != nil {
		return err
	}
	values, err := rowsOf(methods[ValuesMethod])
	if err != nil {
		return err
	}
	replies := make([]Reply, len(calls))
	for i, call := range calls {
		method := methods[call.Method]
		rows, err := rowsOf(method, call.argumentsOf(method.Type(), values[0])...)
		if err != nil {
			replies[i] = Reply{Class: sqlerr.From(err, sqlerr.Internal).Class, Message: err.Error()}
			continue
		}
		for _, row := range rows {
			replies[i].Rows = append(replies[i].Rows, FormatRow(row, call.Columns))
		}
	}
	return gob.NewEncoder(os.Stdout).Encode(replies)
}

// rowsOf calls a method of the kind :many or :iter.
func rowsOf(method reflect.Value, arguments ...reflect.Value) (rows []reflect.Value, _ error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	results := method.Call(append([]reflect.Value{reflect.ValueOf(ctx)}, arguments...))
	if len(results) == 2 {
		err, _ := reflect.TypeAssert[error](results[1])
		return membersOf(results[0]), err
	}
	for row, failure := range results[0].Seq2() {
		if err, _ := reflect.TypeAssert[error](failure); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// argumentsOf returns what the method takes after its context.
func (c Call) argumentsOf(method reflect.Type, values reflect.Value) []reflect.Value {
	if method.NumIn() == 1 {
		return nil
	}
	given := reflect.New(method.In(1)).Elem()
	if c.Lone != "" {
		c.set(given, c.Lone, values)
		return []reflect.Value{given}
	}
	for field, to := range given.Fields() {
		c.set(to, strings.ToLower(field.Name), values)
	}
	return []reflect.Value{given}
}

func (c Call) set(to reflect.Value, name string, values reflect.Value) {
	argument, ok := c.Arguments[name]
	if !ok {
		panic(fmt.Sprintf("%s takes the unknown parameter %s", c.Method, name))
	}
	column := indirect(values.Field(argument.Column))
	if !argument.IsList {
		assign(to, column.Index(argument.Members[0]))
		return
	}
	list := reflect.Zero(column.Type())
	for _, member := range argument.Members {
		list = reflect.Append(list, column.Index(member))
	}
	assign(to, list)
}

// assign copies a value between Go types that differ only in their pointers and in the names of their structs.
func assign(to, from reflect.Value) {
	switch from = indirect(from); {
	case !from.IsValid() && to.Kind() == reflect.Pointer:
	case !from.IsValid():
		panic(fmt.Sprintf("a %s cannot take NULL", to.Type()))
	case from.Type() == to.Type():
		to.Set(from)
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		assign(to.Elem(), from)
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			assign(to.Index(i), from.Index(i))
		}
	case to.Kind() == reflect.Map:
		to.Set(reflect.MakeMap(to.Type()))
		for key, value := range from.Seq2() {
			member := reflect.New(to.Type().Elem()).Elem()
			assign(member, value)
			to.SetMapIndex(key, member)
		}
	case to.Kind() == reflect.Struct:
		for i := range from.NumField() {
			assign(to.Field(i), from.Field(i))
		}
	default:
		panic(fmt.Sprintf("a %s cannot take a %s", to.Type(), from.Type()))
	}
}
