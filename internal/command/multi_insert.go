package command

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// plannedInsert is one INSERT of several.
type plannedInsert struct {
	node  syntax.Statement
	write *ir.Write
	// table is what it writes, as a query would read it.
	table *ir.Table
}

// multiInsert plans every INSERT before it carries out any. Each is then a write of its own, as in Spark.
func multiInsert(ctx context.Context, s *Statement, node *syntax.MultiInsert) error {
	var inserts []plannedInsert
	for _, statement := range node.Inserts {
		planned, err := planOneOfMany(ctx, s, statement)
		if err != nil {
			return err
		}
		inserts = append(inserts, planned)
	}
	inserts, err := readersFirst(s, inserts)
	if err != nil {
		return err
	}
	for _, planned := range inserts {
		if insert, ok := planned.node.(*syntax.Insert); ok {
			err = runInsert(ctx, s, insert, planned.write)
		} else {
			err = s.write(ctx, planned.write)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func planOneOfMany(ctx context.Context, s *Statement, node syntax.Statement) (plannedInsert, error) {
	plan, err := commandOf(node).plan(ctx, s)
	if err != nil {
		return plannedInsert{}, err
	}
	planned := plannedInsert{node: node, write: plan.(*ir.Write)}
	planned.table = &ir.Table{Source: planned.write.Target}
	if insert, ok := node.(*syntax.Insert); ok {
		target, err := s.Target(ctx, insert.Table)
		if err != nil {
			return planned, err
		}
		planned.table = target.Table.Identity()
	}
	return planned, nil
}

// readersFirst puts an INSERT after the others that read its table, so that all see the rows as they were.
func readersFirst(s *Statement, waiting []plannedInsert) (ordered []plannedInsert, _ error) {
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(writer plannedInsert) bool {
			return !slices.ContainsFunc(waiting, func(other plannedInsert) bool { return other.write != writer.write && other.reads(s, writer.table) })
		})
		if next < 0 {
			return nil, errAt(s.Text, "UNSUPPORTED_FEATURE", "one of these INSERTs would read what another has written").
				Suggest("write them as statements of their own")
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

// reads also counts the table's files when they are read by their path, or as another table.
func (p plannedInsert) reads(s *Statement, table *ir.Table) bool {
	written := pathsOf(s, table)
	isWritten := func(read string) bool {
		return slices.ContainsFunc(written, func(name string) bool { return overlaps(read, name) })
	}
	return slices.ContainsFunc(plancache.TablesOf(p.write.Input), func(read *ir.Table) bool {
		return table.Same(read) || slices.ContainsFunc(pathsOf(s, read), isWritten)
	})
}

// pathsOf returns the files, folders and globs at which a table has its rows.
func pathsOf(s *Statement, table *ir.Table) (paths []string) {
	if addressed, ok := table.Source.(source.Addressed); ok {
		address, _ := addressed.Address()
		if provider, _ := s.Session.Providers.Named(address.Format); provider.Extensions != nil {
			return slices.AppendSeq([]string{address.Definition.Path}, maps.Values(address.Definition.Exceptions.Elsewhere))
		}
	}
	for _, known := range s.Session.Catalog.Tables() { // only its definition says where a metastore's table lies
		if known.Location != "" && known.Identity().Same(table) {
			paths = append(paths, known.Location)
		}
	}
	return paths
}

// overlaps reports whether a path that is read, which may be a glob, leads into one that is written, or holds it.
func overlaps(read, written string) bool {
	stepsOf := func(name string) []string {
		name = files.Absolute(name)
		if !files.IsURL(name) {
			name = filepath.ToSlash(folder.Resolved(name))
		}
		return strings.Split(strings.TrimSuffix(name, "/"), "/")
	}
	patterns, steps := stepsOf(read), stepsOf(written)
	for i := range min(len(patterns), len(steps)) {
		if strings.Contains(patterns[i], "{") { // one of its alternatives may lead there
			return true
		}
		if matches, _ := path.Match(patterns[i], steps[i]); !matches && patterns[i] != steps[i] {
			return false
		}
	}
	return true
}
