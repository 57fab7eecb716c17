// Package standalone is the main function of a binary that sqlc-go builds.
package standalone

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/assign"

	"github.com/spf13/pflag"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Query is a query of the script that was built, or that of an INSERT.
type Query struct {
	*exec.Query
	// Name is what --query calls it. Several may have one name.
	Name   string
	Insert *Insert
	// Zone is the time zone that the script had set, if any.
	Zone string
	// Tables are those of [Query.TableNames].
	Tables []Table
}

// Insert says where a query's rows are written.
type Insert struct {
	assign.Insert
	Table string
}

// TableNames lists the tables that the query reads, in its program's order, and then the one that it writes.
func (q Query) TableNames() []string {
	if q.Insert == nil {
		return q.Program.Tables
	}
	return append(slices.Clone(q.Program.Tables), q.Insert.Table)
}

// Script is what was built.
type Script struct {
	// Formats are those that the program links.
	Formats source.Providers
	Queries []Query
	// Named lists the tables that the script declares or was built with. The command line may name them, used or not.
	Named []string
	// ParameterNames are those in the script's text, of which some may have left no trace in its queries.
	ParameterNames []string
	// Version is what --version prints.
	Version string
}

// Main runs the queries as the command line says, and returns the exit status.
func Main(script Script) int {
	if os.Getenv(servingVariable) != "" {
		if err := serve(script.Formats, script.Queries[0].Query); err != nil {
			fmt.Fprintln(os.Stderr, "the query lost its parent:", err)
			return 1
		}
		return 0
	}
	return cli.Main(func(ctx context.Context) error {
		r := &runner{Script: script}
		set := pflag.NewFlagSet(os.Args[0], pflag.ContinueOnError)
		set.SortFlags, set.Usage = false, func() {}
		set.StringArrayVar(&r.names, "query", nil, "run only the statements that have this `NAME` (default: all)")
		r.AddInput(set)
		r.AddOutput(set)
		wantsVersion := set.Bool("version", false, "print the version")
		switch err := set.Parse(os.Args[1:]); {
		case errors.Is(err, pflag.ErrHelp):
			_, err := fmt.Print(usage(set, script.Queries))
			return err
		case err != nil:
			return cli.Usagef("%v", err)
		case set.NArg() > 0:
			return cli.Usagef("this program takes only flags, not %q", set.Arg(0))
		case *wantsVersion:
			_, err := fmt.Println(sqlerr.Printable(script.Version))
			return err
		}
		return r.WithResults(r.Formats, func(results *cli.Results) error { return r.runAll(ctx, results) })
	})
}

func usage(set *pflag.FlagSet, queries []Query) string {
	text := "Usage: " + set.Name() + " [flags]\n\nRuns SQL that was compiled by sqlc-go.\n"
	for _, q := range queries {
		text += "\n  query " + sqlerr.Printable(q.Name) + "\n"
		for _, line := range q.needs() {
			text += "    " + sqlerr.Printable(line) + "\n"
		}
	}
	return text + "\nFlags:\n" + set.FlagUsages()
}

// needs describes each table and parameter that a command line can give the query.
func (q Query) needs() (lines []string) {
	for i, name := range q.TableNames() {
		line := "table " + name
		if i == len(q.Program.Tables) {
			line = "writes " + line
		}
		switch table := q.Tables[i]; {
		case table.Unbound:
			line += " (required)"
		case table.Address.Definition.Path != "":
			line += " (default: " + table.Address.Definition.Path + ")"
		case i < len(q.Program.Tables):
			continue
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, param := range q.Program.Params {
		line := "parameter " + param.Name + " " + param.Type.SQL()
		if len(param.Choices) > 0 {
			line += ": '" + strings.Join(param.Choices, "', '") + "'"
		}
		if cli.IsOptional(param) {
			line += " (optional)"
		}
		lines = append(lines, line)
	}
	return lines
}
