package main

import (
	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/internal/generate"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func generateCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "generate [--check] [FILE.sql | FOLDER]...",
		Short: "Turn SQL files into a typed Go package",
		Long: `Turn SQL files into methods of the Go package in the current folder, in its file ` + generate.APIFile + `.
The queries of NAME.sql are compiled into sqlc.NAME.gen.go.
It reads the .sql files of that folder, or those named, and the package's //sqlc: directives. It needs no data.`,
		Example:           `  //go:generate go tool sqlc-go generate`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"sql"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, errs := generate.Package(cmd.Context(), ".", paths)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			for _, err := range errs {
				cli.Report(err)
			}
			switch {
			case len(errs) > 0:
				return cli.ErrReported
			case !check:
				return files.Write()
			}
			diff := files.Diff()
			if err := printText(string(diff)); err != nil || len(diff) == 0 {
				return err
			}
			return sqlerr.New("STALE_GENERATED_CODE", "the generated code is not what its sources give").Suggest("run go generate")
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail with a diff if any file is stale")
	return cmd
}
