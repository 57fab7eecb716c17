// Package assign stores values in the columns of a table, under Spark's ANSI rules for store assignment.
package assign

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Column converts values of one type for one column.
type Column struct {
	column   types.Field
	from, to *types.Type
	// constrained says whether the column has a length or a NOT NULL anywhere in it.
	constrained bool
	cx          fn.Context
	converted   *vector.Vector
}

// To returns the conversion of values of type from, which the compiler has found that the column can take.
// The values that it makes are held to the budget of ctx.
func To(ctx context.Context, column types.Field, from *types.Type, settings fn.Settings) *Column {
	a := &Column{column: column, from: from, to: types.WithoutLengths(column.Type), cx: fn.Context{Settings: settings}}
	a.constrained, a.converted = !column.Nullable || column.Type.HasLength() || column.Type.IsNested(), vector.New(a.to)
	a.cx.Warden = memory.WardenOf(ctx)
	return a
}

// Rows returns a sink that takes rows with the columns from, and passes them on as the columns to hold them.
func Rows(ctx context.Context, to, from []types.Field, settings fn.Settings, sink source.Sink) source.Sink {
	conversions, stored := make([]*Column, len(to)), make([]*vector.Vector, len(to))
	for i, column := range to {
		conversions[i] = To(ctx, column, from[i].Type, settings)
	}
	return func(columns []*vector.Vector, rows []vector.Row) (err error) {
		for i, column := range columns {
			if stored[i], err = conversions[i].apply(column, rows); err != nil {
				return err
			}
		}
		return sink(stored, rows)
	}
}

// apply returns the given rows as the column holds them, in a vector that is valid until the next call.
func (a *Column) apply(values *vector.Vector, rows []vector.Row) (*vector.Vector, error) {
	if !a.constrained && a.from.SameShape(a.to) {
		return values, nil
	}
	a.cx.Reset()
	a.converted.Reset()
	for _, row := range rows {
		cell, err := a.Convert(values.Cell(row))
		if err != nil {
			return nil, err
		}
		a.converted.SetCell(row, cell)
	}
	return a.converted, nil
}

// Convert returns one value as the column holds it.
func (a *Column) Convert(c value.Cell) (value.Cell, error) {
	if !c.Null && !a.from.SameShape(a.to) {
		v, ok, err := cast.Value(&a.cx, a.to, c.V, a.from)
		if err != nil {
			return c, sqlerr.New("CAST_OVERFLOW_IN_TABLE_INSERT", "%s does not fit column `%s`, which is %s",
				cast.AppendString(nil, c.V, a.from, a.cx.Zone), a.column.Name, a.to.SQL())
		}
		c = value.Cell{V: v, Null: !ok}
	}
	return a.constrain(c, a.column.Type, a.column.Nullable)
}

// constrain enforces NOT NULL, and the lengths of CHAR and VARCHAR, at any depth.
func (a *Column) constrain(c value.Cell, t *types.Type, nullable bool) (_ value.Cell, err error) {
	switch {
	case c.Null && !nullable:
		return c, sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "column `%s` cannot take a NULL where it is NOT NULL", a.column.Name)
	case !c.Null && t.HasLength():
		return a.fit(string(c.V), t)
	case c.Null || !t.IsNested():
		return c, nil
	}
	var members []value.Cell
	for i, member := range value.List(c.V).All() {
		if member, err = a.constrain(member, t.Member(i), t.Kind != types.StructKind || t.Fields[i].Nullable); err != nil {
			return c, err
		}
		members = append(members, member)
	}
	return value.Some(value.ListOf(members...)), nil
}

// fit pads a CHAR. Spaces past the length are dropped, and anything else there is an error.
func (a *Column) fit(text string, t *types.Type) (value.Cell, error) {
	excess := utf8.RuneCountInString(text) - t.Length
	switch {
	case excess > len(text)-len(strings.TrimRight(text, " ")):
		return value.Null, sqlerr.New("EXCEED_LIMIT_LENGTH", "a text of %d characters does not fit the %s of column `%s`",
			t.Length+excess, t.SQL(), a.column.Name)
	case excess > 0:
		text = text[:len(text)-excess]
	case t.Padded:
		if err := a.cx.Admit(len(text) - excess); err != nil {
			return value.Null, err
		}
		text = a.cx.Copy(text + strings.Repeat(" ", -excess))
	}
	return value.Some(text), nil
}
