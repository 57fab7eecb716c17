package csv

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// titleRows counts the rows above the header. They are narrower than the table, or have text in their first cell alone.
// They are titles only if a row of names and then data follow.
func titleRows(rows []row) int {
	width, _ := usualWidth(rows)
	first := slices.IndexFunc(rows, func(r row) bool {
		return len(r.cells) >= width && (width == 1 || slices.ContainsFunc(r.cells[1:], isFilled) || r.quoted[1] && !r.quoted[0])
	})
	if first >= 0 && isGroupHeader(rows[first:]) {
		return first + 1
	}
	if first <= 0 || first == len(rows)-1 || slices.ContainsFunc(rows[first].cells, isTyped) && !namesTypedColumn(rows[first:]) {
		return 0
	}
	for _, title := range rows[:first] {
		// Several names may be a header that lacks some, unless the types show another.
		if slices.ContainsFunc(title.cells[1:], isFilled) && !namesTypedColumn(rows[first:]) {
			return 0
		}
	}
	return first
}

// isGroupHeader reports whether the first row names groups of columns, as merged cells do, and the second names each.
func isGroupHeader(rows []row) bool {
	if len(rows) <= 2 || slices.ContainsFunc(rows[0].cells, isTyped) {
		return false
	}
	// That drops a row. So what it takes for a name must stand within a group, above figures: elsewhere it may be a stray word.
	merged := false
	for i, cell := range rows[0].cells {
		isBlank := !isFilled(cell) && (!rows[0].quoted[i] || !slices.Contains(rows[0].quoted, false))
		merged = merged || i > 0 && isBlank && (namesTyped(rows[1:], i) || namesTyped(rows[1:], i-1))
	}
	isNoName := func(cell string) bool { return !isFilled(cell) || isTyped(cell) || placeholder.MatchString(cell) }
	return merged && !slices.ContainsFunc(rows[1].cells, isNoName)
}

// placeholder matches what people write for a missing value.
var placeholder = regexp.MustCompile(`(?i)^\s*(#?n/?a|n\.a\.|nan|null|nil|none|missing|unknown|pending|tb[acd]|\\N|\PL*)\s*$`)

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

var typedCell = regexp.MustCompile(`^\s*([-+]?[.,]?\d[\d.,/:+\-TZ ]*([eE][-+]?\d+)?|(?i:true|false))\s*$`)

// isTyped reports whether a cell looks like a number, a time or a boolean rather than a name.
func isTyped(cell string) bool { return typedCell.MatchString(cell) }

// namesTypedColumn reports whether the first row has a name above a column of numbers, times or booleans.
func namesTypedColumn(rows []row) bool {
	for i := range rows[0].cells {
		if namesTyped(rows, i) {
			return true
		}
	}
	return false
}

// namesTyped is [namesTypedColumn] for one column.
func namesTyped(rows []row, column int) bool {
	if column >= len(rows[0].cells) {
		return false
	}
	typed, texts := 0, 0
	for _, r := range rows[1:min(len(rows), 20)] {
		if column < len(r.cells) && isTyped(r.cells[column]) {
			typed++
		} else if column < len(r.cells) && isFilled(r.cells[column]) {
			texts++
		}
	}
	name := rows[0].cells[column]
	return isFilled(name) && !isTyped(name) && typed > texts
}

// isHeader reports whether the first row names the columns.
func isHeader(rows []row) bool {
	typed := slices.DeleteFunc(slices.Clone(rows[0].cells), func(cell string) bool { return !isTyped(cell) })
	return len(typed) == 0 || namesTypedColumn(rows) || len(typed) < len(rows[0].cells) && areYears(typed)
}

// areYears reports whether cells are rising years, as above a table of figures.
func areYears(cells []string) bool {
	last := 1800
	for _, cell := range cells {
		year, _ := strconv.Atoi(strings.TrimSpace(cell))
		if year <= last || year > 2200 {
			return false
		}
		last = year
	}
	return len(cells) > 1
}

// names returns the names of the columns as Spark makes them: _c0 for one that has none, and a position after a repeat.
func (f *file) names() []string {
	counts, names := map[string]int{}, slices.Clone(f.header)
	for _, name := range names {
		counts[strings.ToLower(name)]++
	}
	for i, name := range names {
		if name == "" {
			names[i] = fmt.Sprintf("_c%d", i)
		} else if counts[strings.ToLower(name)] > 1 {
			names[i] += strconv.Itoa(i)
		}
	}
	return names
}
