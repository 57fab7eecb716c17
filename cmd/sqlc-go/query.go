package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/console"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/internal/xlsx"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// outputProviders are the file formats that results can be saved in.
var outputProviders = append(slices.Clip(builtin.Providers), xlsx.Provider)

type queryFlags struct {
	scriptFlags
	keepGoing bool
}

func queryCommand() *cobra.Command {
	flags := &queryFlags{scriptFlags: scriptFlags{backend: backend.Auto}}
	cmd := &cobra.Command{
		Use:   "query [flags] (FILE.sql | -e SQL | -)",
		Short: "Run statements and print their results",
		Long: `Run the statements of a file, of -e, or of standard input, in order, and print their results.
The exit status is 1 if a statement fails, and 2 if the command line is wrong.`,
		Example: `  sqlc-go query -e "SELECT 1 + 1"
  sqlc-go query --data ./sales report.sql --param since=2026-01-01
  sqlc-go query --table t=trips.parquet -e "SELECT * FROM t LIMIT 10" --output first.csv`,
		RunE: flags.run,
	}
	flags.add(cmd)
	flags.addRunning(cmd)
	return cmd
}

func (f *queryFlags) addRunning(cmd *cobra.Command) {
	f.addEngine(cmd)
	f.addResults(cmd)
}

func (f *queryFlags) addResults(cmd *cobra.Command) {
	f.AddOutput(cmd.Flags())
	cmd.Flags().BoolVar(&f.keepGoing, "keep-going", false, "after a statement fails, go on to the next")
	completeWith(cmd, "format", cli.OutputFormats(outputProviders))
}

func (f *queryFlags) run(cmd *cobra.Command, args []string) error {
	script, err := f.open(cmd, args)
	if err != nil {
		return err
	}
	defer script.engine.Close(cmd.Context())
	return f.WithResults(outputProviders, func(results *cli.Results) error {
		return f.runAll(cmd.Context(), script, results)
	})
}

func (f *queryFlags) runAll(ctx context.Context, s script, results *cli.Results) (failed error) {
	statements, err := engine.Split(ctx, s.source)
	if err != nil {
		return err
	}
	for text, err := range s.withSourced(ctx, statements) {
		if s.starting != nil && text.Source == s.source {
			s.starting(text)
		}
		start := time.Now()
		if err == nil {
			err = s.runOne(ctx, text, results, nil)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			f.ReportTime(start)
		case !f.keepGoing || errors.Is(err, cli.ErrOutput):
			return err
		default:
			cli.Report(err)
			failed = cli.ErrReported
		}
	}
	return failed
}

// runOne runs a statement and prints its result, which it first shows to preview unless that is nil.
func (s script) runOne(ctx context.Context, text ir.Span, results *cli.Results, preview func(syntax.Statement, *backend.Result)) error {
	ctx, results.BeforeShowing = console.ShowProgress(ctx)
	defer results.BeforeShowing()
	statement, err := s.engine.Parse(ctx, text, s.params)
	if err != nil {
		return err
	}
	var unwritable error
	return statement.Show(ctx, func(result *backend.Result, confirm func() error) error {
		if unwritable != nil {
			return unwritable
		}
		if preview != nil {
			preview(statement.Executed(), result)
		}
		if confirm == nil {
			return printResult(ctx, statement, result, results)
		}
		err := results.Tentatively(func() error {
			if err := printResult(ctx, statement, result, results); err != nil {
				return err
			}
			return confirm()
		})
		if errors.Is(err, cli.ErrOutput) {
			unwritable = err
		}
		return err
	})
}

func printResult(ctx context.Context, statement *command.Statement, result *backend.Result, results *cli.Results) error {
	switch {
	case isAssignment(statement.Executed()) && results.Format != "spark":
		return nil // so that a script's SET adds no rows to its CSV or JSON
	case is[*syntax.Explain](statement.Executed()) && results.Format == "table":
		return result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			return results.PrintText(string(columns[0].Cell(rows[0]).V))
		})
	case describesFunction(statement.Executed()) && results.Format == "table":
		return result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			var text strings.Builder
			for _, row := range rows {
				for line := range strings.SplitSeq(string(columns[0].Cell(row).V), "\n") {
					text.WriteString(sqlerr.Printable(line) + "\n")
				}
			}
			return results.PrintText(text.String())
		})
	default:
		return results.Print(ctx, result.Schema(), result.Zone, func(sink cli.Sink) error { return result.Each(ctx, sink) })
	}
}

func isAssignment(statement syntax.Statement) bool {
	set, ok := statement.(*syntax.Set)
	return ok && set.HasValue || is[*syntax.SetTimeZone](statement)
}

// describesFunction reports whether the result is prose, which a table would cut or stretch.
func describesFunction(statement syntax.Statement) bool {
	describe, ok := statement.(*syntax.Describe)
	return ok && describe.Object == syntax.FunctionObject
}

func is[T syntax.Statement](statement syntax.Statement) bool {
	_, ok := statement.(T)
	return ok
}
