// Command worker runs the benchmark's queries on sqlc-go. It is a process of its own, with no DuckDB in it,
// so that its peak memory is that of the query.
package main

import (
	"context"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func main() { job.Main(open) }

type session struct {
	*sqlcgo.Session
	tables map[string]source.Table
	kept   *vector.Table
}

func open(setup job.Setup) (_ job.Engine, err error) {
	if _, ok := broadcastBytes[setup.Engine]; ok {
		return openInTasks(setup)
	}
	options := []sqlcgo.Option{
		sqlcgo.WithEngine(sqlcgo.Engine(setup.Engine)), sqlcgo.WithThreads(setup.Threads), sqlcgo.WithTimeZone(time.UTC),
	}
	if setup.NonANSI {
		options = append(options, sqlcgo.WithSetting("spark.sql.ansi.enabled", "false"))
	}
	if setup.MemoryLimit > 0 {
		flags := cli.Flags{MemoryLimit: setup.MemoryLimit} // Budget also holds the collector to the limit
		options = append(options, sqlcgo.WithMemoryLimit(flags.Budget().Limit()))
	}
	s := &session{tables: map[string]source.Table{}}
	if s.Session, err = sqlcgo.Open(options...); err != nil {
		return nil, err
	}
	for name, path := range setup.Tables {
		provider, _ := files.Detect(context.Background(), builtin.Providers, path)
		s.tables[name] = provider.Open(source.Definition{Path: path, Detect: true})
		if err = s.Register(name, s.tables[name]); err == nil && setup.Cached {
			err = s.Exec(context.Background(), "CACHE TABLE "+types.QuoteName(name))
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *session) Run(q job.Query) error {
	df := s.SQL(q.SQL)
	s.kept = new(vector.Table)
	for _, column := range df.Schema() {
		s.kept.Columns = append(s.kept.Columns, vector.NewColumn(column.Type))
	}
	next := 0 // where in the coming batch the next row to keep is
	return df.EachBatch(context.Background(), func(b sqlcgo.Batch) error {
		if q.Every <= 1 {
			s.kept.Append(b.Columns, b.Rows)
			return nil
		}
		for ; next < len(b.Rows); next += q.Every {
			s.kept.Append(b.Columns, b.Rows[next:next+1])
		}
		next -= len(b.Rows)
		return nil
	})
}

func (s *session) Answer() ([]answer.Row, error) { return rowsOf(s.kept), nil }

func rowsOf(kept *vector.Table) []answer.Row {
	rows := make([]answer.Row, kept.Len)
	for i := range rows {
		for _, column := range kept.Columns {
			rows[i] = append(rows[i], answer.Of(column.Cell(i), column.Type))
		}
	}
	return rows
}

// Plan returns the least elapsed time of a few. It uses an engine of its own, over the files, which tells when a query is lowered.
func (s *session) Plan(q job.Query) (least measure.Times, _ error) {
	const runs = 6
	var start time.Time
	planner := engine.New(engine.Options{Backend: backend.Interpret, Zone: time.UTC, Debug: compile.Debug{OnLower: func(*pipeline.Query) {
		least = least.Least(measure.Times{Wall: time.Since(start)})
	}}})
	defer planner.Close(context.Background())
	for name, table := range s.tables {
		if err := planner.Session.Register(name, table); err != nil {
			return least, err
		}
	}
	for range runs {
		start = time.Now()
		if _, err := planner.Prepare(context.Background(), parser.Whole(&sqlerr.Source{Name: q.Name, Text: q.SQL}), nil); err != nil {
			return least, err
		}
	}
	return least, nil
}
