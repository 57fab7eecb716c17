package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// staticPartition returns the values that PARTITION (...) gives, by the index of their column.
func staticPartition(node *syntax.Insert, table *target) (map[int]ir.Expr, error) {
	static := map[int]ir.Expr{}
	for _, partition := range node.Partition {
		i := catalog.ColumnIndex(table.columns, partition.Column.Parts[0])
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

// analyzeFunc resolves a query.
type analyzeFunc func(context.Context, ir.Plan) (ir.Plan, error)

// storableRows is [Statement.rowsFor], and checks that the table's columns can take the query's.
func (s *Statement) storableRows(ctx context.Context, node *syntax.Insert, table *target, analyze analyzeFunc) (ir.Plan, error) {
	plan, err := s.rowsFor(ctx, node, table, analyze)
	if err != nil {
		return nil, err
	}
	for i, column := range plan.Output() {
		if err := s.analyzer.CheckStore(table.columns[i].Field, column.T); err != nil {
			return nil, at(node.Table, err)
		}
	}
	return plan, nil
}

// insertedRows analyses an INSERT.
func (s *Statement) insertedRows(ctx context.Context, node *syntax.Insert, table *target) (newRows, error) {
	plan, err := s.storableRows(ctx, node, table, s.analyze)
	return newRows{plan, s.settings, catalog.Schema(table.columns)}, err
}

// describeInsert returns what a table is told of an INSERT.
func (s *Statement) describeInsert(ctx context.Context, node *syntax.Insert, table *target) (assign.Insert, error) {
	insert := assign.Insert{Columns: catalog.Schema(table.columns), PartitionBy: catalog.PartitionNames(table.columns, table.partitions)}
	insert.Mode = source.Append
	if node.Overwrite {
		insert.Mode = source.Overwrite
	}
	static, err := staticPartition(node, table)
	for _, i := range slices.Sorted(maps.Keys(static)) {
		constant, err := s.evaluate(ctx, static[i])
		if err != nil {
			return insert, err
		}
		cell, err := s.stored(constant, table.columns[i].Field)
		insert.Static = append(insert.Static, assign.Static{Column: table.columns[i].Name, Value: cell})
		if err != nil {
			return insert, at(static[i], err)
		}
	}
	return insert, err
}

// rowsFor returns the resolved query of an INSERT, with a column for each of the table's, in its order.
func (s *Statement) rowsFor(ctx context.Context, node *syntax.Insert, table *target, analyze analyzeFunc) (ir.Plan, error) {
	values, err := staticPartition(node, table)
	if err != nil {
		return nil, err
	}
	targets, err := targetColumns(node.Columns, table, values, "UNRESOLVED_COLUMN.WITH_SUGGESTION")
	if err != nil {
		return nil, err
	}
	columnFor := func(i int, name string) *catalog.Column {
		if named := catalog.ColumnIndex(table.columns, name); node.ByName && named >= 0 {
			return &table.columns[named]
		} else if !node.ByName && i >= 0 && i < len(targets) {
			return &table.columns[targets[i]]
		} else if i >= 0 { // there is one column too many, which is reported below
			return &catalog.Column{Field: types.Field{Type: types.String}}
		}
		return nil
	}
	completed := replaceItems(node.Query, func(item ir.Expr, i int, name string) ir.Expr { return s.completeItem(item, columnFor(i, name)) })
	query, err := analyze(ctx, analyzer.NewStored(completed, func(i int, name string) *types.Type { return columnFor(i, name).Type }))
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
	if err := s.addDefaults(ctx, values, table, targets); err != nil {
		return nil, err
	}
	for i, column := range query.Output() {
		values[targets[i]] = column
		if node.ByName || node.Columns != nil {
			values[targets[i]], err = s.analyzer.MatchFields(ctx, column, table.columns[targets[i]].Field, !node.ByName, node.Table.Span)
			if err != nil {
				return nil, err
			}
		}
	}
	project := &ir.Project{Input: query}
	for i, column := range table.columns {
		project.Items = append(project.Items, ir.Define(column.Name, values[i]))
	}
	return project, nil
}

// addDefaults gives a resolved value to each column that is not among the query's targets: its static one, or its default.
func (s *Statement) addDefaults(ctx context.Context, values map[int]ir.Expr, table *target, targets []int) (err error) {
	for i, column := range table.columns {
		if slices.Contains(targets, i) {
			continue
		}
		if values[i] == nil {
			values[i] = defaultOf(column)
		}
		if values[i], err = s.resolve(ctx, values[i]); err != nil {
			return err
		}
	}
	return nil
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
		i := catalog.ColumnIndex(table.columns, name.Parts[0])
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

func isDefault(e ir.Expr) bool { return strings.EqualFold(e.Where().Text(), "DEFAULT") }

// completeItem gives the word DEFAULT, and a parameter that has no type of its own, the meaning that their column has,
// if that is known.
func (s *Statement) completeItem(item ir.Expr, column *catalog.Column) ir.Expr {
	param, isParam := item.(*syntax.Param)
	switch {
	case isDefault(item) && column != nil:
		return defaultOf(*column)
	case isParam && column != nil && s.params.Values[param.Name] == nil:
		return castTo(item, column.Type)
	default:
		return item
	}
}

// replaceItems replaces each whole item of a query, given its position, which after a star is -1, and its alias.
func replaceItems(query ir.Plan, value func(item ir.Expr, position int, alias string) ir.Expr) ir.Plan {
	replace := func(items []ir.Expr) []ir.Expr {
		items = slices.Clone(items)
		afterStar := false
		for i, item := range items {
			position := i
			if _, isStar := item.(*syntax.Star); isStar || afterStar {
				position, afterStar = -1, true
			}
			if alias, ok := item.(*syntax.Alias); ok {
				items[i] = alias.WithChildren([]ir.Expr{value(alias.Input, position, alias.Names[0])})
			} else {
				items[i] = value(item, position, "")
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
		return query.WithChildren([]ir.Plan{replaceItems(query.Children()[0], value)})
	default:
		return query
	}
}
