// Package standalone is the main function of a binary that sqlc-go builds.
package standalone

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Query is a query of the script that was built.
type Query struct {
	*exec.Query
	// Zone is the time zone that the script had set, if any.
	Zone string
	// Tables are those of the program, in its order.
	Tables []Table
}

// Script is what was built.
type Script struct {
	// Formats are those that the program links.
	Formats source.Providers
	Queries []Query
	// Unread names the tables that the script has and no query reads. The command line may name them too.
	Unread []string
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
		r.AddInput(set)
		r.AddOutput(set)
		switch err := set.Parse(os.Args[1:]); {
		case errors.Is(err, pflag.ErrHelp):
			_, err := fmt.Print(usage(set, script.Queries))
			return err
		case err != nil:
			return cli.Usagef("%v", err)
		case set.NArg() > 0:
			return cli.Usagef("this program takes only flags, not %q", set.Arg(0))
		}
		return r.WithResults(r.Formats, func(results *cli.Results) error { return r.runAll(ctx, results) })
	})
}

func usage(set *pflag.FlagSet, queries []Query) string {
	text := "Usage: " + set.Name() + " [flags]\n\nRuns SQL that was compiled by sqlc-go.\n\n"
	add := func(line string) {
		if line = "  " + sqlerr.Printable(line) + "\n"; !strings.Contains(text, line) {
			text += line
		}
	}
	for _, q := range queries {
		for i, table := range q.Tables {
			if table.Unbound {
				add("table " + q.Program.Tables[i] + " (required)")
			} else if table.Address.Definition.Path != "" {
				add("table " + q.Program.Tables[i] + " (default: " + table.Address.Definition.Path + ")")
			}
		}
		for _, param := range q.Program.Params {
			add("parameter " + param.Name + " " + param.Type.SQL())
		}
	}
	return text + "\nFlags:\n" + set.FlagUsages()
}

type runner struct {
	cli.Flags
	Script
	params *cli.Parameters
}

func (r *runner) runAll(ctx context.Context, results *cli.Results) error {
	tables, err := r.bindTables(ctx)
	if err != nil {
		return err
	}
	if r.params, err = r.Parameters(); err != nil {
		return err
	}
	for i, q := range r.Queries {
		start := time.Now()
		if err := r.run(ctx, q, tables[i], results); err != nil {
			return err
		}
		r.ReportTime(start)
	}
	return nil
}

func (r *runner) run(ctx context.Context, q Query, tables []source.Table, results *cli.Results) (err error) {
	options, inputs := exec.Options{Threads: int(r.Threads), Memory: r.Budget(), Now: time.Now()}, exec.Inputs{Tables: tables}
	options.Zone, err = r.Zone()
	if q.Zone != "" {
		options.Zone, err = datetime.Zone(q.Zone)
	}
	if err != nil {
		return err
	}
	for _, param := range q.Program.Params {
		cell, err := r.params.Value(param, options.Settings())
		if err != nil {
			return err
		}
		inputs.Params = append(inputs.Params, cell)
	}
	return results.Print(ctx, q.Program.Output, options.Zone, func(sink cli.Sink) error { return q.Run(ctx, inputs, options, sink) })
}
