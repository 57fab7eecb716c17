package sqlcgo

import (
	"iter"
	"reflect"
	"runtime"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Map gives the row f(row) for each row. It runs inside the query's own loop, on all of its threads.
//
// T is a struct whose fields each have a column in df, and only those are read; or it holds df's one column. A NULL that
// T cannot hold is an error. U is a struct, or else becomes the column "value".
func Map[T, U any](df *DataFrame, f func(T) U) *DataFrame { return step[T](df, Func1(f), f) }

// MapErr is Map for a function whose error ends the query.
func MapErr[T, U any](df *DataFrame, f func(T) (U, error)) *DataFrame {
	return step[T](df, Func1Err(f), f)
}

// FlatMap is Map for a function that gives any number of rows.
func FlatMap[T, U any](df *DataFrame, f func(T) iter.Seq[U]) *DataFrame {
	return step[T](df, Table1(f), f)
}

// FlatMapErr is FlatMap for a function whose error ends the query.
func FlatMapErr[T, U any](df *DataFrame, f func(T) iter.Seq2[U, error]) *DataFrame {
	return step[T](df, Table1Err(f), f)
}

// stepName is what plans call the function of a Map or a FlatMap.
const stepName = "go_step"

// step applies f, which was made from the Go function original, to rows of type T.
func step[T any](df *DataFrame, f Function, original any) *DataFrame {
	if df.err != nil {
		return df
	}
	definition := f.Nondeterministic().definition
	definition.Label = runtime.FuncForPC(reflect.ValueOf(original).Pointer()).Name()
	definition.Step = true
	declared, err := definition.Declare(stepName)
	if err != nil {
		return df.session.failed(atCaller(err))
	}
	call, yields := Call(stepName, df.rowAs(reflect.TypeFor[T]())), declared.Go.Closure.Yields
	if !yields {
		call = call.As(udf.RowColumn)
	}
	mapped := df.session.derive(&syntax.Select{Span: caller.Span(), Input: df.frame, Items: []ir.Expr{call.expr()}}, declared)
	if yields || declared.Go.Closure.Result.Kind != types.StructKind {
		return mapped
	}
	return mapped.Select(udf.RowColumn + ".*")
}

// rowAs returns df's row as one value for a Go type, which has a SQL type.
func (df *DataFrame) rowAs(goType reflect.Type) Column {
	fields, _ := gotype.DescribeRow(gotype.Reflect(goType))
	if len(fields) == 1 && fields[0].Path == nil {
		if columns := df.own(); len(columns) != 1 {
			return invalidf(gotype.Mismatch, "a %s holds one column, and the DataFrame has %d", goType, len(columns))
		}
		return upcast(df.frame.Columns()[0], fields[0])
	}
	members := make([]ColumnOrName, len(fields))
	for i, field := range fields {
		name := field.Name
		for _, other := range df.Columns() {
			if gotype.FindField(fields, other) == i && df.positionsOf(df.Columns(), field.Name) == nil {
				name = other
			}
		}
		column, err := df.frame.Find(exactly(name).node)
		if column == nil {
			return columnOrError(exactly(name).node, err) // the analyzer says what is wrong with it
		}
		members[i] = upcast(column, field).As(field.Name)
	}
	return Struct(members...)
}

// upcast refuses what a function's argument would be cast from, such as a DOUBLE for an int, unless that only widens it.
func upcast(column *ir.Column, field gotype.Field) Column {
	switch t := column.T; {
	case t.Kind == types.NullKind, t.IsIntegral() && field.SQL.IsNumeric() && !field.Holds(t):
		return Column{node: &analyzer.CheckedCast{Cast: &ir.Cast{Span: caller.Span(), Input: column, T: field.SQL}}}
	case field.Holds(t):
		return Column{node: column}
	default:
		return invalidf("CANNOT_UP_CAST_DATATYPE", "column `%s` is %s, which the Go type %s cannot hold; cast it first",
			column.Name, t.SQL(), field.Go)
	}
}
