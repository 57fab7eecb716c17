package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/host/standalone"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// runBinary compiles a query to a program, and runs that.
func (e *Engine) runBinary(ctx context.Context, q *pipeline.Query, options exec.Options, sink Sink) error {
	var held source.Snapshots
	defer held.Close()
	bound, err := boundForChild(ctx, q, options.Settings(), &held)
	if err != nil {
		return err
	}
	tables, err := e.portableTables(ctx, bound, false)
	if err != nil {
		return err
	}
	// The tables come with the request, so that the program is the same wherever they are.
	formats := make([]standalone.Table, len(tables))
	for i, table := range tables {
		formats[i].Address = source.Address{Format: table.Address.Format, Links: table.Address.Links}
	}
	isolateSites(q)
	script := golang.Script{Queries: []golang.MainQuery{{Query: q, Tables: formats}}}
	main, err := sqlerr.Abandonable(ctx, func() ([]byte, error) { return golang.Main(script) })
	if err != nil {
		return err
	}
	path, err := e.options.Cache.Binary(ctx, main, false)
	if err != nil {
		return err
	}
	request := standalone.Request{
		Threads: options.Threads, MemoryLimit: options.Memory.Limit(), Zone: options.Zone.String(), Now: options.Now, Tables: tables,
	}
	return standalone.RunChild(ctx, path, request, q.Program.Output, sink)
}

// isolateSites keeps the script's other statements, which may hold passwords, out of a program.
func isolateSites(q *pipeline.Query) {
	sources := map[sqlerr.Source]*sqlerr.Source{}
	for i, site := range q.Program.Sites {
		if site = parser.Isolate(site); site.Source != nil {
			site.Source = cmp.Or(sources[*site.Source], site.Source)
			sources[*site.Source], q.Program.Sites[i] = site.Source, site
		}
	}
}

func (e *Engine) portableTables(ctx context.Context, read []*ir.Table, ownPipes bool) (_ []standalone.Table, err error) {
	tables := make([]standalone.Table, len(read))
	for i, table := range read {
		if tables[i], err = e.portableTable(ctx, table, ownPipes); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// portableTable describes a table for another process: by address, or else by its rows.
// A pipe has an address only for a process that will be given its own.
func (e *Engine) portableTable(ctx context.Context, table *ir.Table, ownPipes bool) (standalone.Table, error) {
	if unbound, ok := table.Source.(*source.Unbound); ok {
		return standalone.Table{Unbound: true, InData: true, Declaration: unbound.Declaration}, nil
	}
	if addressed, ok := table.Source.(source.Addressed); ok {
		if address, ok := addressed.Address(); ok && (ownPipes || !files.IsPipe(address.Definition.Path)) {
			return standalone.Table{Address: address}, nil
		}
	}
	rows, reader := vector.TableOf(table.Schema), New(Options{Backend: Interpret, Threads: e.options.Threads})
	err := reader.execute(ctx, ir.NewScan(table), e.moment(), func(columns []*vector.Vector, selected []vector.Row) error {
		rows.Append(columns, selected)
		return nil
	})
	if err != nil {
		return standalone.Table{}, err
	}
	encoded, err := rows.AppendBinary(nil)
	return standalone.Table{Schema: table.Schema, Rows: string(encoded)}, err
}

// ForProgram compiles a query for a program of its own, which takes the session's time zone only if SQL has set that.
func (s *Statement) ForProgram(ctx context.Context, query *syntax.Query) (main golang.MainQuery, err error) {
	if _, main.Query, err = s.Lower(ctx, query); err != nil {
		return main, err
	}
	main.Zone = s.ZoneSet()
	if main.Tables, err = s.engine.portableTables(ctx, main.Query.Tables, true); err != nil {
		return main, err
	}
	for i, table := range main.Query.Tables {
		address := main.Tables[i].Address
		if provider, _ := s.engine.options.Providers.Named(address.Format); provider.Extensions == nil {
			continue
		}
		main.Tables[i].InData = slices.ContainsFunc(readingsOf(table.Name), func(name catalog.Name) bool {
			return s.engine.catalog.Relation(name, "") != nil
		})
		if d := address.Definition; !d.Detect { // SQL defined it, and that holds for other files than those at its location
			main.Tables[i].Declaration = declarationOf(address.Format, d.Options.Without("basePath"), d.Schema)
		}
	}
	return main, nil
}

// ZoneSet returns the name of the session time zone if SQL has set it.
func (s *Statement) ZoneSet() string {
	return ir.If(s.settings.Zone != s.engine.options.Zone, s.settings.Zone.String())
}

// CheckBuildable refuses a statement that cannot be carried out while a program is built, since what it reads or
// prints belongs to the time when the program runs.
func (s *Statement) CheckBuildable() error {
	if effect := commandOf(s.Syntax).effect; effect == declares || effect == deletes {
		return nil
	}
	return errAt(s.Text, "UNSUPPORTED_FEATURE", "this statement cannot be compiled ahead of time").
		Suggest("use a view in place of a table that the script fills, and a parameter in place of a variable")
}
