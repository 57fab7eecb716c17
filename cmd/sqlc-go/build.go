package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/internal/precompile"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func buildCommand() *cobra.Command {
	flags := &scriptFlags{backend: backend.Interpret, building: true}
	plugin, host := false, ""
	cmd := &cobra.Command{
		Use:   "build -o FILE [--plugin] [flags] (FILE.sql | -e SQL | -)",
		Short: "Compile queries to a static program, or a plugin",
		Long: `Compile the queries of a script to a static program, which needs neither Go nor sqlc-go to run.
The tables give their schemas and steer the plans. The program takes the data, parameter and output flags of
query, and reads the same paths if it is given none. A table that is declared without a LOCATION must be given.
GOOS and GOARCH choose another kind of machine.

With --plugin, write a Go plugin whose queries a program runs with Session.Load. A comment "-- name: X" before
a query names it; the others are numbered from 1. The plugin must be built as that program was, which --for sees to.`,
		Example: `  sqlc-go build -o report --data ./sales report.sql
  ./report --data /mnt/sales --param since=2026-01-01 --format csv
  sqlc-go build --plugin --for ./server -o report.so --data ./sales report.sql`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.Output == "" {
				return cli.Usagef("name the program with -o FILE")
			}
			if len(flags.Params) > 0 {
				return cli.Usagef("give --param to the program, not to build")
			}
			if flags.TimeZone != "" {
				return cli.Usagef("give --time-zone to the program, or write SET TIME ZONE in the script")
			}
			if host != "" && !plugin {
				return cli.Usagef("--for goes with --plugin")
			}
			script, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			var content []byte
			if plugin {
				content, err = script.plugin(cmd.Context(), host)
			} else {
				content, err = flags.program(cmd.Context(), script)
			}
			if err != nil {
				return err
			}
			if err := install(content, flags.Output); err != nil {
				return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write %s", flags.Output)
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&flags.Output, "output", "o", "", "write the program to `FILE`")
	cmd.Flags().BoolVar(&plugin, "plugin", false, "write a plugin for Session.Load")
	cmd.Flags().StringVar(&host, "for", "", "build the plugin as this Go `PROGRAM` was built (default: as sqlc-go was)")
	flags.add(cmd)
	return cmd
}

// program compiles a script to a static program.
func (f *scriptFlags) program(ctx context.Context, s script) ([]byte, error) {
	given, err := f.OpenTables(ctx, builtin.Providers)
	if err != nil {
		return nil, err
	}
	built := golang.Script{Unread: slices.Sorted(maps.Keys(given))}
	err = s.eachQuery(ctx, steps{
		compile: func(statement *command.Statement, query *syntax.Query, _ ir.Span) error {
			compiled, err := precompile.ForProgram(ctx, statement, query)
			built.Queries = append(built.Queries, compiled)
			return err
		},
		declared: func(table *ir.Table) error {
			built.Unread = append(built.Unread, table.Name)
			if storage, ok := table.Source.(*source.Unbound); ok && sourcesFor(storage.Declaration) == nil {
				return sqlerr.New("DATA_SOURCE_NOT_FOUND", "%s is no format of files, which a program could be given later", storage.Format)
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	for _, q := range built.Queries {
		for i, table := range q.Tables {
			built.Unread = slices.DeleteFunc(built.Unread, func(name string) bool { return strings.EqualFold(name, q.Program.Tables[i]) })
			if table.Unbound {
				built.Sources = append(built.Sources, sourcesFor(table.Declaration)...)
			}
		}
	}
	main, err := golang.Main(built)
	if err != nil {
		return nil, err
	}
	path, err := new(build.Cache).Binary(ctx, main, true)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// sourcesFor returns what a program links for a declared table: its format, or else all, and every store.
func sourcesFor(declaration source.Declaration) (sources []source.Address) {
	for _, provider := range builtin.Providers {
		if provider.Extensions != nil && (declaration.Format == "" || declaration.Format == provider.Name) {
			sources = append(sources, source.Address{Format: provider.Name, Links: []string{"s3"}})
		}
	}
	return sources
}

// steps are what a build does with the statements of its script.
type steps struct {
	// compile is passed each query and the comments before it.
	compile func(*command.Statement, *syntax.Query, ir.Span) error
	// declared is passed each table that has no place, and so stands for one that is bound later.
	declared func(*ir.Table) error
}

// eachQuery takes the steps. Other statements run now, so they may only set up what the queries use.
func (s script) eachQuery(ctx context.Context, steps steps) error {
	found, last := false, ir.Span{}
	for text := range parser.Split(s.source) {
		statement, err := s.engine.Parse(ctx, text, command.Params{})
		if err != nil {
			return err
		}
		if query, ok := statement.Syntax.(*syntax.Query); ok {
			found, err = true, steps.compile(statement, query, ir.Span{Source: s.source, Start: last.End, End: text.Start})
		} else if err = statement.CheckBuildable(); err == nil {
			err = steps.setUp(ctx, statement)
		}
		last = text
		if err != nil {
			return err
		}
	}
	if !found {
		return sqlerr.New("PARSE_EMPTY_STATEMENT", "%s has no query to compile", s.source.Name)
	}
	return nil
}

func (s steps) setUp(ctx context.Context, statement *command.Statement) error {
	node, ok := statement.Syntax.(*syntax.CreateTable)
	if !ok || command.HasPlace(node) {
		_, err := statement.Run(ctx)
		return err
	}
	table, err := command.Declare(ctx, statement, node, builtin.Providers)
	if table == nil || err != nil {
		return err
	}
	if err := s.declared(table); err != nil {
		return sqlerr.From(err, sqlerr.Internal).At(node.Name.Span)
	}
	return nil
}

// install writes a program to path, where it appears whole.
func install(content []byte, path string) error {
	file, err := output.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return errors.Join(file.Commit(), os.Chmod(path, 0o755))
}
