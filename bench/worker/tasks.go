package main

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// broadcastBytes has the engines that run a cluster's stages in this process, to check their answers.
var broadcastBytes = map[string]int64{"tasks": coordinator.Defaults.BroadcastBytes, "shuffles": 0}

type inTasks struct {
	engine *engine.Engine
	kept   *vector.Table
}

func openInTasks(setup job.Setup) (job.Engine, error) {
	cluster := coordinator.InProcess{Tasks: 3, Formats: builtin.Providers}
	s := &inTasks{engine: engine.New(engine.Options{
		Zone: time.UTC, Providers: builtin.Providers,
		Cluster: &coordinator.Options{Cluster: cluster, BroadcastBytes: broadcastBytes[setup.Engine], TaskBytes: 4 << 10},
	})}
	for name, path := range setup.Tables {
		if err := s.engine.Session.Register(name, parquet.Table(path)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *inTasks) Run(q job.Query) error {
	for text := range parser.Split(&sqlerr.Source{Name: q.Name, Text: q.SQL}) {
		result, err := s.engine.Run(context.Background(), text, command.Params{})
		if err != nil {
			return err
		}
		s.kept = vector.TableOf(result.Schema())
		return result.Each(context.Background(), func(columns []*vector.Vector, rows []vector.Row) error {
			s.kept.Append(columns, rows)
			return nil
		})
	}
	return sqlerr.New("PARSE_EMPTY_STATEMENT", "%s has no query", q.Name)
}

func (s *inTasks) Answer() ([]answer.Row, error) { return rowsOf(s.kept), nil }

func (s *inTasks) Close() error {
	s.engine.Close(context.Background())
	return nil
}
