package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	const outer = " The _outer form yields a row of NULLs where there would be no row."
	define("explode|explode_outer(collection any) +generator",
		"Yields a row for each element of an array, as col, or each entry of a map, as key and value."+outer,
		func(c *call) ir.Expr { return c.explode() })
	define("posexplode|posexplode_outer(collection any) +generator", "Is explode with the position from 0 before, as pos."+outer,
		func(c *call) ir.Expr { return withPosition(c.explode()) })
	define("inline|inline_outer(input any) +generator",
		"Yields a row for each of an array of structs, with a column for each field."+outer,
		func(c *call) ir.Expr {
			if t := c.typeOf(0); t.Kind != types.ArrayKind || t.Elem.Kind != types.StructKind {
				c.wrongType(0, "an ARRAY of structs")
			}
			return c.yieldFields(c.Args[0])
		})
	define("stack(rows any, value any, values ...any) +generator",
		"Yields its values, row by row, in that many rows of columns col0, col1... NULLs pad the end.", stackRows)
}

func (c *call) explode() *Generator {
	if c.collection(0).Kind == types.MapKind {
		return c.yieldFields(c.mapEntries(c.Args[0]))
	}
	return c.yield(c.Args[0], func(_, element *ir.Column) []ir.Named { return []ir.Named{ir.Define("col", element)} })
}

// withPosition puts the column pos before those of rows.
func withPosition(rows *Generator) *Generator {
	columns := rows.Columns
	rows.Columns = func(position, element *ir.Column) []ir.Named {
		return slices.Insert(columns(position, element), 0, ir.Define("pos", position))
	}
	return rows
}

func stackRows(c *call) ir.Expr {
	c.ofKind(0, types.IntKind)
	height, values := int(c.constantInt(0)), c.Args[1:]
	if height < 1 {
		c.fail("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "stack needs at least 1 row, not %d", height)
	}
	row := c.stackedRow(values, (len(values)-1)/height+1)
	var rows []ir.Expr
	for given := range slices.Chunk(values, len(row.Fields)) {
		cells := make([]ir.Expr, len(row.Fields))
		for i, field := range row.Fields {
			cells[i] = ir.Null(field.Type)
			if i < len(given) {
				cells[i] = c.cast(given[i], field.Type)
			}
		}
		rows = append(rows, c.callAs(row, "$struct", cells...))
	}
	table := c.newArray(rows...)
	if missing := height - len(rows); missing > 0 {
		table = c.bind("concat", table, c.bind("array_repeat", ir.Null(row), ir.Int(int32(missing))))
	}
	return c.yieldFields(table)
}

// stackedRow returns the type of rows that are that wide. Spark widens nothing here but an untyped NULL.
func (c *call) stackedRow(values []ir.Expr, width int) *types.Type {
	fields := make([]types.Field, width)
	for i, v := range values {
		field, t := &fields[i%width], v.Type()
		switch {
		case field.Type == nil || field.Type.Kind == types.NullKind:
			*field = types.Field{Name: fmt.Sprint("col", i%width), Type: types.WithNullableMembers(t), Nullable: true}
		case t.Kind != types.NullKind && !t.Equal(field.Type):
			c.fail("DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", "column %s of stack is %s, but argument %d is %s",
				field.Name, field.Type.SQL(), i+2, t.SQL())
		}
	}
	return types.Struct(fields...)
}

func (c *call) yield(array ir.Expr, columns func(position, element *ir.Column) []ir.Named) *Generator {
	return &Generator{Span: c.Span, Array: array, Outer: strings.HasSuffix(c.Name, "_outer"), Columns: columns}
}

// yieldFields yields a row for each of an array of structs.
func (c *call) yieldFields(structs ir.Expr) *Generator {
	return c.yield(structs, func(_, row *ir.Column) (columns []ir.Named) {
		for i, field := range c.fieldsOf(row) {
			columns = append(columns, ir.Define(row.T.Fields[i].Name, field))
		}
		return columns
	})
}
