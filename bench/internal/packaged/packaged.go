// Package packaged is the benchmark's worker for a package that sqlc-go has generated.
package packaged

import (
	"context"
	"reflect"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Main serves the benchmark. newQueries is the package's New.
func Main[Tables, Queries any](newQueries func(Tables, ...prepared.Option) *Queries) {
	job.Main(func(setup job.Setup) (job.Engine, error) {
		var tables Tables
		for name, path := range setup.Tables {
			reflect.ValueOf(&tables).Elem().FieldByName(gotype.GoName(name)).Set(reflect.ValueOf(parquet.Table(path)))
		}
		options := []prepared.Option{prepared.WithThreads(setup.Threads), prepared.WithTimeZone(time.UTC)}
		if setup.MemoryLimit > 0 {
			options = append(options, prepared.WithMemoryLimit(setup.MemoryLimit))
		}
		return &methods{queries: reflect.ValueOf(newQueries(tables, options...))}, nil
	})
}

// methods runs each query by calling its method.
type methods struct{ queries, rows reflect.Value }

func (m *methods) Run(q job.Query) error {
	results := m.queries.MethodByName(q.Method()).Call([]reflect.Value{reflect.ValueOf(context.Background())})
	m.rows = results[0]
	err, _ := results[1].Interface().(error)
	return err
}

func (m *methods) Answer() ([]answer.Row, error) { return answerOf(m.rows) }

func (m *methods) Close() error { return nil }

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
