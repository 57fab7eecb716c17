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

	"github.com/sqlc-go/sqlc-go/runtime/cli"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Query is a query of the script that was built.
type Query struct {
	*exec.Query
	// Zone is the time zone that the script had set, if any.
	Zone string
	// Tables are those of the program, in its order.
	Tables []Table
}

// Table is where a table's rows were when the query was built.
type Table struct {
	// Address is set if they were in files.
	Address source.Address
	// FromFlags is set if the command line named those files. One that names other data must then name this table too.
	FromFlags bool
	// Schema and Rows, in the form of vector.Table.AppendBinary, are set otherwise.
	Schema []types.Field
	Rows   string
}

// Main runs the queries as the command line says, and returns the exit status.
func Main(formats source.Providers, queries ...Query) int {
	if os.Getenv(servingVariable) != "" {
		return serve(formats, queries[0].Query)
	}
	return cli.Main(func(ctx context.Context) error {
		r := &runner{formats: formats}
		set := pflag.NewFlagSet(os.Args[0], pflag.ContinueOnError)
		set.SortFlags, set.Usage = false, func() {}
		r.AddInput(set)
		r.AddOutput(set)
		switch err := set.Parse(os.Args[1:]); {
		case errors.Is(err, pflag.ErrHelp):
			_, err := fmt.Print(usage(set, queries))
			return err
		case err != nil:
			return cli.Usagef("%v", err)
		case set.NArg() > 0:
			return cli.Usagef("this program takes only flags, not %q", set.Arg(0))
		}
		return r.WithResults(formats, func(results *cli.Results) error { return r.runAll(ctx, queries, results) })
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
			if table.Address.Definition.Path != "" {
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
	formats source.Providers
	tables  map[string]source.Table
	params  map[string]string
}

func (r *runner) runAll(ctx context.Context, queries []Query, results *cli.Results) (err error) {
	if r.tables, err = r.OpenTables(ctx, r.formats); err != nil {
		return err
	}
	if r.params, err = r.Parameters(); err != nil {
		return err
	}
	for _, q := range queries {
		start := time.Now()
		if err := r.run(ctx, q, results); err != nil {
			return err
		}
		r.ReportTime(start)
	}
	return nil
}

func (r *runner) run(ctx context.Context, q Query, results *cli.Results) (err error) {
	options, inputs := exec.Options{Threads: int(r.Threads), Memory: r.Budget(), Now: time.Now()}, exec.Inputs{}
	if options.Zone, err = r.Zone(); q.Zone != "" {
		options.Zone, err = datetime.Zone(q.Zone)
	}
	if err != nil {
		return err
	}
	for _, param := range q.Program.Params {
		cell, err := cli.ParseParam(r.params, param.Name, param.Type, options.Settings())
		if err != nil {
			return err
		}
		inputs.Params = append(inputs.Params, cell)
	}
	for i, built := range q.Tables {
		table, err := r.table(q.Program.Tables[i], built)
		if err != nil {
			return err
		}
		inputs.Tables = append(inputs.Tables, table)
	}
	return results.Print(ctx, q.Program.Output, options.Zone, func(sink cli.Sink) error { return q.Run(ctx, inputs, options, sink) })
}

func (r *runner) table(name string, built Table) (source.Table, error) {
	if given := r.tables[strings.ToLower(name)]; given != nil && built.FromFlags {
		return given, nil
	}
	if built.FromFlags && len(r.Data) > 0 {
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "--data has no table %s", types.QuoteName(name)).
			Suggest("add --table %s=PATH", name)
	}
	return built.Open(r.formats)
}

// Open returns the table.
func (t Table) Open(formats source.Providers) (source.Table, error) {
	if t.Address.Format != "" {
		return t.Address.Open(formats), nil
	}
	rows := vector.TableOf(t.Schema)
	return source.Memory(t.Schema, rows), rows.UnmarshalBinary([]byte(t.Rows))
}
