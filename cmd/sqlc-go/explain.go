package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
)

type explainFlags struct {
	scriptFlags
	stage   compile.Stage
	form    string
	analyze bool
}

func (f *explainFlags) show(ctx context.Context, result *backend.Result) (string, error) {
	switch {
	case f.form == "mermaid":
		return result.Draw(ctx, f.analyze)
	case f.analyze:
		return result.Explain(ctx, compile.Measured)
	default:
		return result.Explain(ctx, f.stage)
	}
}

func explainCommand() *cobra.Command {
	flags := &explainFlags{scriptFlags: scriptFlags{backend: backend.Auto}, stage: compile.Physical, form: "text"}
	cmd := &cobra.Command{
		Use:   "explain [flags] (FILE.sql | -e SQL | -)",
		Short: "Show the plan of each query, or its generated Go",
		Long: `Show each query as it stands after a stage of the compiler, without running it unless asked to.
Other statements, such as CREATE VIEW, do run, since the queries may need them.`,
		Example: `  sqlc-go explain --data ./sales report.sql
  sqlc-go explain --stage cluster --data ./sales report.sql
  sqlc-go explain --stage go -e "SELECT sum(id) FROM range(100)"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.stage != compile.Physical && (flags.analyze || flags.form == "mermaid") {
				return cli.Usagef("--analyze and --format mermaid show the physical plan, not --stage %s", flags.stage)
			}
			script, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			defer script.engine.Close(cmd.Context())
			return flags.WithResults(builtin.Providers, func(results *cli.Results) error {
				return script.explain(cmd.Context(), flags, results)
			})
		},
	}
	addChoice(cmd, "stage", &flags.stage, append(slices.Clone(compile.Stages), compile.Distributed), "show the query after this `STAGE`")
	addChoice(cmd, "format", &flags.form, []string{"text", "mermaid"}, "show the plan in this `FORM`")
	cmd.Flags().BoolVar(&flags.analyze, "analyze", false, "run the query, and show rows, estimates and times")
	addChoice(cmd, "engine", &flags.backend, backend.Kinds, "with --analyze, run it with this `ENGINE`")
	flags.addBroadcastLimit(cmd)
	flags.add(cmd)
	return cmd
}

func (s script) explain(ctx context.Context, flags *explainFlags, results *cli.Results) error {
	separator := ""
	for text, err := range s.withSourced(ctx, slices.Collect(parser.Split(s.source))) {
		if err != nil {
			return err
		}
		statement, err := s.engine.Parse(ctx, text, s.params)
		if err != nil {
			return err
		}
		result, err := statement.Run(ctx)
		if err != nil {
			return err
		}
		if !is[*syntax.Query](statement.Syntax) {
			continue
		}
		plan, err := flags.show(ctx, result)
		if err != nil {
			return err
		}
		if err := results.PrintText(separator + plan); err != nil {
			return err
		}
		separator = "\n"
	}
	return nil
}
