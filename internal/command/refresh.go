package command

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

func refresh(ctx context.Context, s *Statement, node *syntax.Refresh) error {
	if err := fetchRelation(ctx, s, node.Table); err != nil {
		return err
	}
	if node.Table == nil {
		if s.Session.IsConfined() && !s.Session.May(session.Paths) {
			return s.Session.Require(session.Paths)
		}
		forgetSources(s, func(t source.Table) bool { return isUnder(t, node.Path) })
		return nil
	}
	// First, since what is remembered may be what keeps the table from being analysed.
	if relation := s.Session.Catalog.Relation(node.Table.Parts, ""); relation != nil && relation.Table != nil {
		relation.Table.Refresh()
	}
	plan, err := s.Analyzer.Analyze(ctx, relationNamed(node.Table))
	if err != nil {
		return err
	}
	read := plancache.TablesOf(plan)
	s.Session.Cache.Invalidate(func(t *ir.Table) bool { return slices.ContainsFunc(read, t.Same) })
	for _, t := range read {
		refreshSource(t.Source) // a DataFrame's table is in no catalog
	}
	forgetSources(s, func(t source.Table) bool {
		return slices.ContainsFunc(read, func(r *ir.Table) bool { return source.Same(t, r.Source) })
	})
	return nil
}

// forgetSources forgets the schemas, footers and cached rows of the tables whose sources may have changed.
func forgetSources(s *Statement, changed func(source.Table) bool) {
	for _, table := range s.Session.Catalog.Tables() {
		if changed(table.Source()) {
			table.Refresh()
		}
	}
	s.Session.Cache.Invalidate(func(t *ir.Table) bool {
		if !changed(t.Source) {
			return false
		}
		refreshSource(t.Source)
		return true
	})
}

func refreshSource(table source.Table) {
	if refresher, ok := table.(source.Refresher); ok {
		refresher.Refresh()
	}
}

// isUnder reports whether a table's path starts with prefix.
func isUnder(table source.Table, prefix string) bool {
	addressed, ok := table.(source.Addressed)
	if !ok {
		return false
	}
	address, _ := addressed.Address()
	path, _ := filepath.Abs(address.Definition.Path) // two URLs get the same nonsense before them
	prefix, _ = filepath.Abs(prefix)
	return address.Definition.Path != "" && strings.HasPrefix(path, prefix)
}
