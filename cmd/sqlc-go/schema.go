package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/internal/generate"
	"github.com/sqlc-go/sqlc-go/runtime/cli"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
)

func schemaCommand() *cobra.Command {
	var flags cli.Flags
	cmd := &cobra.Command{
		Use:   "schema [PATH]... [--data DIR] [--table NAME=PATH]",
		Short: "Print the DDL of data files, with statistics",
		Long: `Print CREATE TABLE for each file or folder, with its count of rows and its columns' statistics as properties.
Give that to generate, whose join orders they steer. A PATH is one table, named after it.`,
		Example: `  sqlc-go schema data/orders data/customers.parquet > schema.sql
  sqlc-go schema --data data > schema.sql`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, path := range paths {
				flags.Tables = append(flags.Tables, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+"="+path)
			}
			tables, err := flags.OpenTables(cmd.Context(), builtin.Providers)
			if err != nil {
				return err
			}
			if len(tables) == 0 {
				return cli.Usagef("name a file or a folder")
			}
			var script string
			for _, name := range slices.Sorted(maps.Keys(tables)) {
				ddl, err := generate.DDL(cmd.Context(), name, tables[name])
				if err != nil {
					return err
				}
				script += "\n" + ddl
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), script[1:])
			return err
		},
	}
	cmd.Flags().StringArrayVar(&flags.Data, "data", nil, "take each file or folder in `DIR` as a table")
	cmd.Flags().StringArrayVar(&flags.Tables, "table", nil, "give a table another name, as `NAME=PATH`")
	return cmd
}
