package sqlcgo

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Select computes these columns from each row. With an aggregate among them it gives one row.
func (df *DataFrame) Select(columns ...ColumnOrName) *DataFrame {
	return df.then(&syntax.Select{Span: caller.Span(), Input: df.frame, Items: exprsOf(columns, named)})
}

// SelectExpr is Select of SQL expressions.
func (df *DataFrame) SelectExpr(exprs ...string) *DataFrame {
	columns := make([]ColumnOrName, len(exprs))
	for i, sql := range exprs {
		columns[i] = Expr(sql)
	}
	return df.Select(columns...)
}

// WithColumn adds a column, or puts it in the place of each that has its name.
func (df *DataFrame) WithColumn(name string, c Column) *DataFrame {
	return df.WithColumns(map[string]Column{name: c})
}

// WithColumns is WithColumn for several columns, which all see the row as it was. New ones are in the order of their names.
func (df *DataFrame) WithColumns(columns map[string]Column) *DataFrame {
	if df.err != nil {
		return df
	}
	items, existing := ir.Refs(df.frame.Columns()), df.Columns()
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		positions := df.positionsOf(existing, name)
		for _, i := range positions {
			items[i] = columns[name].As(name).expr()
		}
		if len(positions) == 0 {
			items = append(items, columns[name].As(name).expr())
		}
	}
	return df.then(&syntax.Select{Span: caller.Span(), Input: df.frame, Items: items})
}

// positionsOf returns where a name stands, in any case unless the session is case-sensitive.
func (df *DataFrame) positionsOf(names []string, name string) (positions []int) {
	for i, other := range names {
		if df.frame.Dialect.SameName(name, other) {
			positions = append(positions, i)
		}
	}
	return positions
}

// WithColumnRenamed renames each column that has the name. As in Spark, there may be none.
func (df *DataFrame) WithColumnRenamed(name, newName string) *DataFrame {
	items := df.own()
	for _, i := range df.positionsOf(df.Columns(), name) {
		items[i] = items[i].As(newName)
	}
	return df.Select(Cols(items)...)
}

// ToDF gives every column a new name.
func (df *DataFrame) ToDF(names ...string) *DataFrame {
	items := df.own()
	if df.err == nil && len(names) != len(items) {
		return df.session.failed(errorf("ASSIGNMENT_ARITY_MISMATCH", "%d names are given for %d columns", len(names), len(items)))
	}
	for i := range items {
		items[i] = items[i].As(names[i])
	}
	return df.Select(Cols(items)...)
}

// Drop leaves out each column that has one of the names, taken as they are, or that is one of the Columns.
// As in Spark, it ignores those that df does not have.
func (df *DataFrame) Drop(columns ...ColumnOrName) *DataFrame {
	if df.err != nil {
		return df
	}
	items := df.own()
	for _, column := range columns {
		positions, err := df.matching(column)
		if err != nil {
			return df.session.failed(err)
		}
		for _, i := range positions {
			items[i].node = nil
		}
	}
	return df.Select(Cols(slices.DeleteFunc(items, func(c Column) bool { return c.node == nil }))...)
}

func (df *DataFrame) matching(column ColumnOrName) (positions []int, err error) {
	if name, ok := column.(string); ok {
		return df.positionsOf(df.Columns(), name), nil
	}
	found, err := df.frame.Find(named(column).expr())
	for i, c := range df.frame.Columns() {
		if c == found {
			positions = append(positions, i)
		}
	}
	return positions, err
}

// As gives df a name, by which Col("name.column") finds its columns. The result is a new DataFrame, so its Col tells it
// from df in a self-join.
func (df *DataFrame) As(name string) *DataFrame {
	return df.then(&syntax.Aliased{Span: caller.Span(), Input: df.frame, Name: name})
}

// Alias is As.
func (df *DataFrame) Alias(name string) *DataFrame { return df.As(name) }

// Condition is a BOOLEAN [Column], or a string that is one in SQL.
type Condition = any

// Where keeps the rows for which cond is true.
func (df *DataFrame) Where(cond Condition) *DataFrame {
	if sql, ok := cond.(string); ok {
		cond = Expr(sql)
	}
	return df.then(&ir.Filter{Input: df.frame, Cond: named(cond).expr()})
}

// Filter is Where.
func (df *DataFrame) Filter(cond Condition) *DataFrame { return df.Where(cond) }

// OrderBy sorts the rows.
func (df *DataFrame) OrderBy(first ColumnOrName, more ...ColumnOrName) *DataFrame {
	return df.then(&ir.Sort{Input: df.frame, Keys: sortKeys(append([]ColumnOrName{first}, more...))})
}

// Sort is OrderBy.
func (df *DataFrame) Sort(first ColumnOrName, more ...ColumnOrName) *DataFrame {
	return df.OrderBy(first, more...)
}

// Limit keeps the first n rows.
func (df *DataFrame) Limit(n int) *DataFrame {
	return df.then(&ir.Limit{Input: df.frame, Count: Lit(n).expr()})
}

// Offset skips the first n rows.
func (df *DataFrame) Offset(n int) *DataFrame {
	return df.then(&ir.Limit{Input: df.frame, Offset: Lit(n).expr()})
}

// Sample keeps each row with a chance of fraction. A seed, if one is given, makes the choice the same in every run.
func (df *DataFrame) Sample(fraction float64, seed ...int64) *DataFrame {
	sample := &syntax.Sample{Span: caller.Span(), Input: df.frame, Fraction: fraction}
	if len(seed) > 0 {
		sample.Seed = ir.BigInt(seed[0])
	}
	if inRange := fraction >= 0 && fraction <= 1; df.err == nil && (!inRange || len(seed) > 1) {
		return df.session.failed(errorf("INVALID_PARAMETER_VALUE", "Sample takes a fraction from 0 to 1, and at most one seed"))
	}
	return df.then(sample)
}

// Distinct keeps one of each set of equal rows.
func (df *DataFrame) Distinct() *DataFrame {
	return df.then(&syntax.Select{Span: caller.Span(), Input: df.frame, Distinct: true, Items: exprsOf(Cols(df.own()), named)})
}

// DropDuplicates keeps one of each set of rows that are equal in the named columns, or with no names in all.
func (df *DataFrame) DropDuplicates(names ...string) *DataFrame {
	if len(names) == 0 {
		return df.Distinct()
	}
	isKey, err := df.subset(names)
	if err != nil {
		return df.session.failed(err)
	}
	items, keys, titles := df.own(), []ColumnOrName{}, df.Columns()
	for i, c := range items {
		if isKey[i] {
			keys = append(keys, c)
		} else {
			items[i] = First(c).As(titles[i])
		}
	}
	grouped := &syntax.Select{Span: caller.Span(), Input: df.frame, Items: exprsOf(Cols(items), named), GroupBy: exprsOf(keys, named)}
	return df.then(grouped).succeeding(df)
}

// subset says of each column whether it has one of the names, each of which must be used. No names stand for all.
func (df *DataFrame) subset(names []string) ([]bool, error) {
	if df.err != nil {
		return nil, df.err
	}
	all := df.Columns()
	chosen := slices.Repeat([]bool{len(names) == 0}, len(all))
	for _, name := range names {
		positions := df.positionsOf(all, name)
		if len(positions) == 0 {
			return nil, errorf("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "no column named `%s` among (%s)", name, strings.Join(all, ", "))
		}
		for _, i := range positions {
			chosen[i] = true
		}
	}
	return chosen, nil
}

// Unpivot gives a row for each row and each of values: the ids, the value's name as variable, and the value as value.
func (df *DataFrame) Unpivot(ids, values []string, variable, value string) *DataFrame {
	narrowed := df.Select(Cols(slices.Concat(ids, values))...)
	unpivot := &syntax.Unpivot{
		Span: caller.Span(), Input: narrowed.frame, IncludeNulls: true, KeyName: variable, ValueNames: []string{value},
	}
	for _, name := range values {
		unpivot.Groups = append(unpivot.Groups, syntax.UnpivotGroup{Columns: []ir.Expr{Col(name).expr()}})
	}
	if narrowed.err == nil && len(values) == 0 {
		return df.session.failed(errorf("UNPIVOT_REQUIRES_VALUE_COLUMNS", "Unpivot needs at least one column of values"))
	}
	return narrowed.then(unpivot)
}
