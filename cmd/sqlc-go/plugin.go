package main

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/precompile"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// plugin compiles a script for the program in the file hostPath, or if that is empty for one built like this one.
func (s script) plugin(ctx context.Context, hostPath string) (_ []byte, err error) {
	host := build.ThisHost()
	if hostPath != "" {
		if host, err = build.ReadHost(hostPath); err != nil {
			return nil, err
		}
	}
	var queries []build.Named[*pipeline.Query]
	compile := func(statement *command.Statement, query *syntax.Query, before ir.Span) (err error) {
		named := build.Named[*pipeline.Query]{Name: nameIn(before, len(queries)+1), Zone: precompile.ZoneSet(statement)}
		if slices.ContainsFunc(queries, func(q build.Named[*pipeline.Query]) bool { return q.Name == named.Name }) {
			return sqlerr.New("ROUTINE_ALREADY_EXISTS", "there is already a query named %s", named.Name).At(statement.Text)
		}
		named.Query, err = precompile.ForPlugin(ctx, statement, query)
		queries = append(queries, named)
		return err
	}
	if err := s.eachQuery(ctx, steps{compile: compile, declared: refuseOptions}); err != nil {
		return nil, err
	}
	return new(build.Cache).Deliver(ctx, host, queries)
}

// refuseOptions is for the tables of a plugin, which are those of a session that has opened them already.
func refuseOptions(table *ir.Table) error {
	if storage, ok := table.Source.(*source.Unbound); ok && len(storage.Options) > 0 {
		return sqlerr.New("UNSUPPORTED_FEATURE", "the option `%s` would have no effect in a plugin", storage.Options[0].Name).
			Suggest("give it to the table of the session that loads the plugin")
	}
	return nil
}
