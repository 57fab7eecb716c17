package main

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/gen/build"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/cli"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func buildCommand() *cobra.Command {
	flags := &scriptFlags{backend: engine.Interpret, building: true}
	plugin, host := false, ""
	cmd := &cobra.Command{
		Use:   "build -o FILE [--plugin] [flags] (FILE.sql | -e SQL | -)",
		Short: "Compile queries to a static program, or a plugin",
		Long: `Compile the queries of a script to a static program, which needs neither Go nor sqlc-go to run.
The tables give their schemas and steer the plans. The program takes the data, parameter and output flags of
query, and reads the same paths if it is given none. GOOS and GOARCH choose another kind of machine.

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
	var queries []golang.MainQuery
	err := s.eachQuery(ctx, false, func(statement *engine.Statement, query *syntax.Query, _ ir.Span) error {
		compiled, err := statement.ForProgram(ctx, query)
		queries = append(queries, compiled)
		return err
	})
	if err != nil {
		return nil, err
	}
	given, err := f.OpenTables(ctx, builtin.Providers)
	if err != nil {
		return nil, err
	}
	for _, q := range queries {
		for i, name := range q.Program.Tables {
			if table, ok := given[strings.ToLower(name)].(source.Addressed); ok {
				address, _ := table.Address()
				q.Tables[i].FromFlags = reflect.DeepEqual(address, q.Tables[i].Address)
			}
		}
	}
	main, err := golang.Main(queries...)
	if err != nil {
		return nil, err
	}
	built, err := new(build.Cache).Binary(ctx, main, true)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(built)
}

// eachQuery passes compile each query and the comments before it. Other statements run now, so they may only set up
// what the queries use. With declare, a table that has columns and no place only stands for one that is bound later.
func (s script) eachQuery(ctx context.Context, declare bool, compile func(*engine.Statement, *syntax.Query, ir.Span) error) error {
	found, last := false, ir.Span{}
	for text := range parser.Split(s.source) {
		statement, err := s.engine.Parse(ctx, text, engine.Params{})
		if err != nil {
			return err
		}
		if query, ok := statement.Syntax.(*syntax.Query); ok {
			found, err = true, compile(statement, query, ir.Span{Source: s.source, Start: last.End, End: text.Start})
		} else if err = statement.CheckBuildable(); err == nil {
			err = setUp(ctx, statement, declare)
		}
		if last = text; err != nil {
			return err
		}
	}
	if !found {
		return sqlerr.New("PARSE_EMPTY_STATEMENT", "%s has no query to compile", s.source.Name)
	}
	return nil
}

func setUp(ctx context.Context, statement *engine.Statement, declare bool) (err error) {
	if table, ok := statement.Syntax.(*syntax.CreateTable); ok && declare && table.Location == "" && table.Options == nil {
		_, err = statement.Declare(ctx, table)
	} else {
		_, err = statement.Run(ctx)
	}
	return err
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
