package random

import (
	"fmt"
	"slices"
	"strings"
)

// table is rows that follow from their numbers, so that one short query defines them, here and in Spark.
type table struct {
	name       string
	columns    []tableColumn
	start, end int
}

type tableColumn struct {
	name     string
	kind     kind
	sqlType  string
	nullable bool
	formula  string // of id

	// length is the n of a text that is declared CHAR(n), which is padded, or VARCHAR(n).
	length int
	padded bool
}

func (c tableColumn) declaredType() string {
	switch {
	case c.padded:
		return fmt.Sprintf("CHAR(%d)", c.length)
	case c.length > 0:
		return fmt.Sprintf("VARCHAR(%d)", c.length)
	default:
		return c.sqlType
	}
}

// largeRows is where a table has so many rows that a query must take care how it joins it.
const largeRows = 200

func (t *table) isLarge() bool { return t.end-t.start > largeRows }

func (t *table) definition() string {
	items := make([]string, len(t.columns))
	for i, c := range t.columns {
		items[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", c.formula, c.sqlType, c.name)
	}
	return fmt.Sprintf("SELECT %s FROM range(%d, %d)", strings.Join(items, ", "), t.start, t.end)
}

// declaration returns the table's name and columns, as CREATE TABLE takes them.
func (t *table) declaration() string {
	columns := make([]string, len(t.columns))
	for i, c := range t.columns {
		columns[i] = c.name + " " + c.declaredType()
		if !c.nullable {
			columns[i] += " NOT NULL"
		}
	}
	return t.name + " (" + strings.Join(columns, ", ") + ")"
}

// hasLengths reports whether a column is CHAR or VARCHAR, which only a declaration can say.
func (t *table) hasLengths() bool {
	return slices.ContainsFunc(t.columns, func(c tableColumn) bool { return c.length > 0 })
}

// newTable returns a table with a unique id, a key k, and columns of any kind.
func (g *generator) newTable(name string, large bool) *table {
	t := &table{name: name, columns: []tableColumn{{name: "id", kind: long, sqlType: "BIGINT"}}}
	for i, k := range append([]kind{pick(g, integer, long), integer, text}, g.kinds(2+g.IntN(4))...) {
		c := tableColumn{name: fmt.Sprint("c", i), kind: k, sqlType: pick(g, families[k].types...), nullable: g.chance(70)}
		if i == 0 {
			c.name = "k"
		}
		if k == text && g.chance(30+60*count(g.focus == text)) {
			c.length, c.padded = pick(g, 1, 2, 2, 3, 3, 8, 8), g.chance(80)
		}
		t.columns = append(t.columns, c)
	}
	if g.chance(35) {
		t.columns = append(t.columns, tableColumn{name: "doc", kind: variant, sqlType: "VARIANT", nullable: g.chance(70)})
	}
	return g.filled(t, large)
}

// filled returns a table with the columns of like, and rows of its own.
func (g *generator) filled(like *table, large bool) *table {
	t := &table{name: like.name, columns: slices.Clone(like.columns), end: pick(g, 0, 1, 2, 3, 5, 5, 8, 8, 8, 13, 13, 13, 20, 20, 20, 30, 30)}
	if large {
		t.end = pick(g, 1023, 1024, 1025, 2049, 3000, 5000)
	}
	for i := range t.columns {
		t.columns[i].formula = g.formula(t.columns[i], t.end)
	}
	return t
}

func (g *generator) formula(c tableColumn, rows int) string {
	draw := func(n int) string { return fmt.Sprintf("pmod(hash(id, %d), %d)", g.IntN(1000), max(n, 1)) }
	key := pick(g, "id", "id div 3", "40 - id", draw(rows), draw(rows)+" - 3", draw(rows)+" * 100003",
		"if("+draw(20)+" = 0, 2, id)", "if(id = 1500, 2147483647, id)", "if(id % 700 = 4, -2147483648, id div 2)")
	var formula string
	switch spread := c.name == "k" || g.chance(25); {
	case c.name == "id":
		return "id"
	case spread && (c.kind == integer || c.kind == long || c.kind == floating):
		formula = key
	case spread && c.kind == text && g.focus != text:
		formula = "concat('a', " + key + ")"
	case spread && c.kind == exact:
		formula = draw(rows) + " * 0.25"
	case c.kind == timestamp && g.chance(75):
		step := pick(g, 30*60, 12*3600, 12*3600, 24*3600)
		formula = fmt.Sprintf("timestamp_seconds(%d + %d * (%s - 4))", pick(g, g.zone.changes...), step, draw(9))
	default:
		pool, values := slices.Concat(families[c.kind].literals, extremes[c.sqlType]), make([]string, 1+g.IntN(8))
		for i := range values {
			values[i] = castTo(c.sqlType, pick(g, pool...))
			if c.kind == g.focus {
				values[i] = g.someLiteral(c.kind, nil)
			}
		}
		formula = fmt.Sprintf("array(%s)[%s]", strings.Join(values, ", "), draw(len(values)))
	}
	if c.length > 0 {
		formula = fmt.Sprintf("left(%s, %d)", formula, c.length)
	}
	if !c.nullable {
		return formula
	}
	// NULLs may be scattered, fill the column, or first show in a late batch.
	when := pick(g, draw(4)+" = 0", draw(4)+" = 0", draw(10)+" = 0", draw(2)+" = 0", "id % 1100 = 1099", "id < 3", draw(30)+" > 0")
	return fmt.Sprintf("if(%s, NULL, %s)", when, formula)
}

// shrink drops rows from either end, keeping each change after which the fault still shows.
func (t *table) shrink(shows func() bool) (changed bool) {
	for step := t.end - t.start; step > 0; step /= 2 {
		for _, cut := range [][2]int{{0, step}, {step, 0}} {
			for t.end-t.start >= step {
				t.start, t.end = t.start+cut[0], t.end-cut[1]
				if !shows() {
					t.start, t.end = t.start-cut[0], t.end+cut[1]
					break
				}
				changed = true
			}
		}
	}
	return changed
}
