package sqlcgo

import (
	"strconv"

	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// NamedArg is the value of a parameter that is written :name.
type NamedArg struct {
	name  string
	value any
}

// Named returns the argument for :name. Like any argument, the value is nil or has a Go type that package
// runtime/gotype maps to a SQL type.
func Named(name string, value any) NamedArg { return NamedArg{name, value} }

// argumentsOf returns the arguments by name. That of a question mark is its position, from "1".
func argumentsOf(args []any) (engine.Arguments, error) {
	arguments := make(engine.Arguments, len(args))
	for i, arg := range args {
		named, ok := arg.(NamedArg)
		if !ok {
			named = Named(strconv.Itoa(i+1), arg)
		}
		argument, err := govalue.ArgumentOf(named.value)
		if err != nil {
			return nil, sqlerr.New("INVALID_SQL_ARG", "argument %s: %s", named.name, sqlerr.From(err, "").Message)
		}
		arguments[named.name] = argument
	}
	return arguments, nil
}

func paramsOf(args []any) (command.Params, error) {
	arguments, err := argumentsOf(args)
	values := make(map[string]ir.Expr, len(arguments))
	for name, argument := range arguments {
		values[name] = argument.Expr()
	}
	return command.Params{Values: values}, err
}
