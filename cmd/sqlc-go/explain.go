package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/cli"
)

func explainCommand() *cobra.Command {
	flags, stage := &scriptFlags{}, engine.Physical
	cmd := &cobra.Command{
		Use:   "explain [flags] (FILE.sql | -e SQL | -)",
		Short: "Show the plan of each query, or its generated Go",
		Long: `Show each query as it stands after a stage of the compiler, without running it.
Other statements, such as CREATE VIEW, do run, since the queries may need them.`,
		Example: `  sqlc-go explain --data ./sales report.sql
  sqlc-go explain --stage go -e "SELECT sum(id) FROM range(100)"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := flags.open(cmd, args)
			if err != nil {
				return err
			}
			return flags.WithResults(func(results *cli.Results) error { return script.explain(cmd.Context(), stage, results) })
		},
	}
	addChoice(cmd, "stage", &stage, engine.Stages, "show the query after this `STAGE`")
	flags.add(cmd)
	return cmd
}

func (s script) explain(ctx context.Context, stage engine.Stage, results *cli.Results) error {
	separator := ""
	for text := range parser.Split(s.source) {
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
		plan, err := result.Explain(ctx, stage)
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
