// Package packaged is the benchmark's worker for a package that sqlc-go has generated.
package packaged

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Main answers the job.Request on standard input. newQueries is the package's New.
func Main[Tables, Queries any](newQueries func(Tables, ...prepared.Option) *Queries) {
	if err := serve(newQueries); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve[Tables, Queries any](newQueries func(Tables, ...prepared.Option) *Queries) (err error) {
	var request job.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	var tables Tables
	for name, path := range request.Tables {
		reflect.ValueOf(&tables).Elem().FieldByName(gotype.GoName(name)).Set(reflect.ValueOf(parquet.Table(path)))
	}
	queries := newQueries(tables, prepared.WithThreads(request.Threads), prepared.WithTimeZone(time.UTC))
	method := reflect.ValueOf(queries).MethodByName(request.Method)
	var rows reflect.Value
	query := func() error {
		results := method.Call([]reflect.Value{reflect.ValueOf(context.Background())})
		rows = results[0]
		err, _ := results[1].Interface().(error)
		return err
	}
	var result job.Result
	if result.First, err = measure.Once(query); err != nil {
		return err
	}
	if result.Warm, err = measure.Fastest(request.Runs, query); err != nil {
		return err
	}
	if result.Rows, err = answerOf(rows); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

// answerOf reads a slice of row structs, or of lone columns.
func answerOf(rows reflect.Value) (all []answer.Row, err error) {
	shape, err := gotype.Describe(gotype.Reflect(rows.Type().Elem()), "")
	if err != nil {
		return nil, err
	}
	codec, err := gotype.NewCodec(rows.Type().Elem(), shape.SQL)
	if err != nil {
		return nil, err
	}
	var cx fn.Context
	for _, from := range rows.Seq2() {
		if lone := reflect.Indirect(from); lone.IsValid() && lone.Type() == reflect.TypeFor[decimal.Decimal]() {
			d := lone.Interface().(decimal.Decimal) // it has no tag to tell its scale
			all = append(all, answer.Row{answer.Decimal(d.Unscaled().Big(), d.Scale())})
			continue
		}
		cell, err := codec.Encode(&cx, from.Addr().UnsafePointer())
		if err != nil {
			return nil, err
		}
		if shape.SQL.Kind != types.StructKind {
			all = append(all, answer.Row{answer.Of(cell, shape.SQL)})
			continue
		}
		var row answer.Row
		for i, field := range value.List(cell.V).All() {
			row = append(row, answer.Of(field, shape.SQL.Member(i)))
		}
		all = append(all, row)
	}
	return all, nil
}
