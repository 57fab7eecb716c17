package backend

import (
	"context"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/host/standalone"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// BinaryRunner is the type of [RunBinary].
type BinaryRunner func(context.Context, *Runner, *Compiled, exec.Options, Sink) error

// RunBinary compiles a query to a program, and runs that.
func RunBinary(ctx context.Context, r *Runner, c *Compiled, options exec.Options, sink Sink) error {
	q := c.Lowered
	var held source.Snapshots
	defer held.Close()
	bound, err := boundForChild(ctx, c, options, &held)
	if err != nil {
		return err
	}
	tables, err := r.PortableTables(ctx, bound, false)
	if err != nil {
		return err
	}
	// The tables come with the request, so that the program is the same wherever they are.
	formats := make([]standalone.Table, len(tables))
	for i, table := range tables {
		formats[i].Address = source.Address{Format: table.Address.Format, Links: table.Address.Links}
	}
	compile.IsolateSites(q)
	script := golang.Script{Queries: []golang.MainQuery{{Query: q, Tables: formats}}}
	main, err := sqlerr.Abandonable(ctx, func() ([]byte, error) { return golang.Main(script) })
	if err != nil {
		return err
	}
	path, err := r.Builds.Binary(ctx, main, false)
	if err != nil {
		return err
	}
	request := standalone.Request{
		Threads: options.Threads, MemoryLimit: options.Memory.Limit(), Zone: options.Zone.String(), Now: options.Now, Tables: tables,
		HidesFiles: options.HidesFiles,
	}
	return standalone.RunChild(ctx, path, request, q.Program.Output, sink)
}

// PortableTables is portableTable for each of them.
func (r *Runner) PortableTables(ctx context.Context, read []*ir.Table, ownPipes bool) (_ []standalone.Table, err error) {
	tables := make([]standalone.Table, len(read))
	for i, table := range read {
		if tables[i], err = r.portableTable(ctx, table, ownPipes); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// portableTable describes a table for another process: by address, or else by its rows.
// A pipe has an address only for a process that will be given its own.
func (r *Runner) portableTable(ctx context.Context, table *ir.Table, ownPipes bool) (standalone.Table, error) {
	if unbound, ok := table.Source.(*source.Unbound); ok {
		return standalone.Table{Unbound: true, InData: true, Declaration: unbound.Declaration}, nil
	}
	if addressed, ok := table.Source.(source.Addressed); ok {
		if address, ok := addressed.Address(); ok && (ownPipes || !files.IsPipe(address.Definition.Path)) {
			return standalone.Table{Address: address}, nil
		}
	}
	rows := vector.TableOf(table.Schema)
	plain := &compile.Compiler{Memory: memory.Default}
	reader := New(Options{Kind: Interpret, Threads: r.Threads, Memory: memory.Default}, session.New(session.Options{}), plain)
	err := reader.Execute(ctx, ir.NewScan(table), r.Session.Moment(), func(columns []*vector.Vector, selected []vector.Row) error {
		rows.Append(columns, selected)
		return nil
	})
	if err != nil {
		return standalone.Table{}, err
	}
	encoded, err := rows.AppendBinary(nil)
	return standalone.Table{Schema: table.Schema, Rows: string(encoded)}, err
}
