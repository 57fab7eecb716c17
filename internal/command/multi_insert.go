package command

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/ir"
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
			return !slices.ContainsFunc(waiting, func(other plannedInsert) bool { return other.write != writer.write && other.reads(writer.table) })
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

func (p plannedInsert) reads(table *ir.Table) bool {
	return slices.ContainsFunc(plancache.TablesOf(p.write.Input), table.Same)
}
