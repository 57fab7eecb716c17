package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func columnIndex(columns []catalog.Column, name string) int {
	return slices.IndexFunc(columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, name) })
}

// staticPartition returns the values that PARTITION (...) gives, by the index of their column.
func staticPartition(node *syntax.Insert, table *target) (map[int]ir.Expr, error) {
	static := map[int]ir.Expr{}
	for _, partition := range node.Partition {
		i := columnIndex(table.columns, partition.Column.Parts[0])
		switch {
		case i < len(table.columns)-table.partitions:
			return nil, errAt(partition.Column, "PARTITIONS_NOT_FOUND", "%s is not partitioned by %s", node.Table, partition.Column)
		case static[i] != nil:
			return nil, errAt(partition.Column, "DUPLICATE_KEY", "%s is given twice", partition.Column)
		case partition.Value != nil:
			static[i] = castTo(partition.Value, table.columns[i].Type)
		}
	}
	return static, nil
}

// producer analyses an INSERT, and returns what computes its rows, in the table's columns.
func (s *Statement) producer(ctx context.Context, node *syntax.Insert, table *target) (func(Sink) error, error) {
	plan, err := s.rowsFor(ctx, node, table)
	if err != nil {
		return nil, err
	}
	assignments := make([]*assignment, len(table.columns))
	for i, column := range plan.Output() {
		if assignments[i], err = newAssignment(table.columns[i].Field, column.T, s.settings); err != nil {
			return nil, at(node.Table, err)
		}
		if (node.ByName || node.Columns != nil) && movesFields(column.T, table.columns[i].Type) {
			return nil, errAt(node.Table, "UNSUPPORTED_FEATURE", "the fields of `%s` must be in the table's order", table.columns[i].Name)
		}
	}
	stored := make([]*vector.Vector, len(assignments))
	return func(sink Sink) error {
		return s.engine.execute(ctx, plan, s.settings, func(columns []*vector.Vector, rows []vector.Row) (err error) {
			for i, column := range columns {
				if stored[i], err = assignments[i].apply(column, rows); err != nil {
					return err
				}
			}
			return sink(stored, rows)
		})
	}, nil
}

// rowsFor returns the resolved query of an INSERT, with a column for each of the table's, in its order.
func (s *Statement) rowsFor(ctx context.Context, node *syntax.Insert, table *target) (ir.Plan, error) {
	values, err := staticPartition(node, table)
	if err != nil {
		return nil, err
	}
	targets, err := targetColumns(node.Columns, table, values, "UNRESOLVED_COLUMN.WITH_SUGGESTION")
	if err != nil {
		return nil, err
	}
	query, err := s.analyze(ctx, replaceDefaults(node.Query, func(i int, name string) ir.Expr {
		if named := columnIndex(table.columns, name); node.ByName && named >= 0 {
			return defaultOf(table.columns[named])
		} else if node.ByName || i >= len(targets) {
			return ir.Null(types.Null)
		}
		return defaultOf(table.columns[targets[i]])
	}))
	if err != nil {
		return nil, err
	}
	if node.ByName {
		names := namesOf(query, node.Table.Span)
		if targets, err = targetColumns(names, table, values, "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS"); err != nil {
			return nil, err
		}
	}
	if err := checkArity(node.Table, "INSERT_COLUMN_ARITY_MISMATCH", len(targets), len(query.Output())); err != nil {
		return nil, err
	}
	for i, column := range query.Output() {
		values[targets[i]] = column
	}
	return s.completeRows(ctx, query, table, values)
}

// completeRows computes each column of the table from values, or else from its default.
func (s *Statement) completeRows(ctx context.Context, query ir.Plan, table *target, values map[int]ir.Expr) (ir.Plan, error) {
	var err error
	project := &ir.Project{Input: query}
	for i, column := range table.columns {
		value := values[i]
		if value == nil {
			value = defaultOf(column)
		}
		if _, fromQuery := value.(*ir.Column); !fromQuery {
			if value, err = s.evaluate(ctx, value); err != nil {
				return nil, err
			}
		}
		project.Items = append(project.Items, ir.Define(column.Name, value))
	}
	return project, nil
}

func namesOf(query ir.Plan, span ir.Span) (names []*syntax.Name) {
	for _, column := range query.Output() {
		names = append(names, &syntax.Name{Span: span, Parts: []string{column.Name}})
	}
	return names
}

// targetColumns returns the indexes of the named columns, or with no names of all that are not static.
func targetColumns(names []*syntax.Name, table *target, static map[int]ir.Expr, unknown sqlerr.Class) (targets []int, err error) {
	for i := range table.columns {
		if names == nil && static[i] == nil {
			targets = append(targets, i)
		}
	}
	for _, name := range names {
		i := columnIndex(table.columns, name.Parts[0])
		switch {
		case i < 0:
			return nil, errAt(name, unknown, "the table has no column named %s", name)
		case slices.Contains(targets, i):
			return nil, errAt(name, "COLUMN_ALREADY_EXISTS", "column %s is given twice", name)
		case static[i] != nil:
			return nil, errAt(name, "STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST", "PARTITION gives %s a value already", name)
		}
		targets = append(targets, i)
	}
	return targets, nil
}

func defaultOf(column catalog.Column) ir.Expr {
	if column.Default == nil {
		return ir.Null(types.WithoutLengths(column.Type))
	}
	return castTo(column.Default, column.Type)
}

// replaceDefaults replaces the word DEFAULT where it is a whole item of a query, given its position and alias.
func replaceDefaults(query ir.Plan, value func(position int, alias string) ir.Expr) ir.Plan {
	isDefault := func(e ir.Expr) bool { return strings.EqualFold(e.Where().Text(), "DEFAULT") }
	replace := func(items []ir.Expr) []ir.Expr {
		items = slices.Clone(items)
		for i, item := range items {
			if alias, ok := item.(*syntax.Alias); ok && isDefault(alias.Input) {
				items[i] = alias.WithChildren([]ir.Expr{value(i, alias.Names[0])})
			} else if isDefault(item) {
				items[i] = value(i, "")
			}
		}
		return items
	}
	switch node := query.(type) {
	case *syntax.Select:
		block := *node
		block.Items = replace(node.Items)
		return &block
	case *syntax.Values:
		values := &syntax.Values{Span: node.Span}
		for _, row := range node.Rows {
			values.Rows = append(values.Rows, replace(row))
		}
		return values
	case *syntax.Aliased, *ir.Sort, *ir.Limit:
		return query.WithChildren([]ir.Plan{replaceDefaults(query.Children()[0], value)})
	default:
		return query
	}
}
