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
	"github.com/sqlc-go/sqlc-go/runtime/cli"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func buildCommand() *cobra.Command {
	flags := &scriptFlags{backend: engine.Interpret}
	cmd := &cobra.Command{
		Use:   "build -o FILE [flags] (FILE.sql | -e SQL | -)",
		Short: "Compile queries to a static program",
		Long: `Compile the queries of a script to a static program, which needs neither Go nor sqlc-go to run.
The tables give their schemas and steer the plans. The program takes the data, parameter and output flags of
query, and reads the same paths if it is given none. GOOS and GOARCH choose another kind of machine.`,
		Example: `  sqlc-go build -o report --data ./sales report.sql
  ./report --data /mnt/sales --param since=2026-01-01 --format csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.Output == "" {
				return cli.Usagef("name the program with -o FILE")
			}
			if len(flags.Params) > 0 {
				return cli.Usagef("give --param to the program, not to build")
			}
			script, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			return flags.build(cmd.Context(), script)
		},
	}
	cmd.Flags().StringVarP(&flags.Output, "output", "o", "", "write the program to `FILE`")
	flags.add(cmd)
	return cmd
}

func (f *scriptFlags) build(ctx context.Context, s script) error {
	queries, err := s.compile(ctx)
	if err != nil {
		return err
	}
	given, err := f.OpenTables(builtin.Providers)
	if err != nil {
		return err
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
		return err
	}
	built, err := new(build.Cache).Binary(ctx, main, true)
	if err != nil {
		return err
	}
	if err := install(built, f.Output); err != nil {
		return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write %s", f.Output)
	}
	return nil
}

// compile lowers each query. Other statements run now, so they may only set up what the queries use.
func (s script) compile(ctx context.Context) (queries []golang.MainQuery, _ error) {
	for text := range parser.Split(s.source) {
		statement, err := s.engine.Parse(ctx, text, engine.Params{})
		if err != nil {
			return nil, err
		}
		if query, ok := statement.Syntax.(*syntax.Query); ok {
			compiled, err := statement.ForProgram(ctx, query)
			if queries = append(queries, compiled); err != nil {
				return nil, err
			}
			continue
		}
		if err := statement.CheckBuildable(); err != nil {
			return nil, err
		}
		if _, err := statement.Run(ctx); err != nil {
			return nil, err
		}
	}
	if len(queries) == 0 {
		return nil, sqlerr.New("PARSE_EMPTY_STATEMENT", "%s has no query to compile", s.source.Name)
	}
	return queries, nil
}

// install copies a program to path, where it appears whole.
func install(built, path string) error {
	content, err := os.ReadFile(built)
	if err != nil {
		return err
	}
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
