package csv

import (
	"slices"

	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// longestPreamble is the most rows, besides comments, that are taken to stand above a table.
const longestPreamble = 40

// preambleOf counts the rows above the table: comments, titles, and lines such as "Account,12345".
func preambleOf(head string, rows []row) (int, *doubt) {
	skipping := func(r row) source.Option { return withCount("skipRows", lineBreaks(head[:r.start])) }
	comments, doubtful := commentRows(rows)
	rest := rows[comments:]
	if doubtful > 0 {
		return comments + doubtful, doubtAbout(rest[0], "this row starts with #, so it could be a comment or part of the table", skipping(rest[doubtful]), skipping(rest[0]))
	}
	const mayBeTable = "the header could be this row, or the rows above it could be part of the table"
	above, sure := rowsAboveNames(rest)
	cause := mayBeTable
	if above == 0 {
		above, sure = titleRows(rest)
		cause = "this row could be the header below a title, or a value in one column whose values hold the separator"
	}
	if above > 0 && mayStartTable(rest[:above], rest[above:]) {
		sure, cause = false, mayBeTable
	}
	if sure {
		return comments + above, nil
	}
	return comments + above, doubtAbout(rest[above], cause, skipping(rest[above]), skipping(rest[0]))
}

// commentRows counts the first rows that start with # and are comments. Those that are as wide as the table are part of it,
// but they are doubtful if the row after them looks like a header.
func commentRows(rows []row) (comments, doubtful int) {
	n := slices.IndexFunc(rows, func(r row) bool { return !r.isComment() })
	if n <= 0 {
		return 0, 0
	}
	first, hasNames := rows[n], judgeFirstRow(rows[n:]) == isNames
	fits := func(r row) bool {
		switch text := r.cells[0]; {
		case len(r.cells) != len(first.cells):
			return false
		case r.extent() == 1 && (hasNames || len(r.cells) > 1):
			return text != "#" && !isProse(text)
		default:
			return !hasNames || !isProse(text) || !isSpacedOut(r) // as a sentence with commas is
		}
	}
	comments = n
	for comments > 0 && fits(rows[comments-1]) {
		comments--
	}
	if hasNames {
		return comments, n - comments
	}
	return comments, 0
}

// mayStartTable reports whether rows that seem to stand above a table could be its start: a header that leaves columns unnamed,
// or data with empty cells. The table's supposed header would then be a row of data.
func mayStartTable(above, table []row) bool {
	header, body := table[0], table[1:]
	names := distinctNames(table)
	hasGap := header.afterGap || slices.ContainsFunc(above[1:], func(r row) bool { return r.afterGap })
	fitsColumns := func(r row) bool {
		c := contrastOf(r, body)
		return c.values > 0 && c.names == 0
	}
	padded := slices.DeleteFunc(slices.Clone(above), func(r row) bool { return len(r.cells) != len(header.cells) })
	if len(padded) == 0 {
		return names < 2 && !hasGap && slices.ContainsFunc(above, fitsColumns)
	}
	isNearlyFull := func(r row) bool { return !r.hasTyped() && r.extent() > 1 && r.filled() >= header.filled()-1 }
	first := padded[0]
	isTitle := first.extent() == 1
	switch {
	case isNearlyFull(first):
		return true
	case names > 2:
		return false
	case first.hasTyped():
		return fitsColumns(first) && (!hasGap || names < 2)
	case !isProse(first.cells[0]) && slices.ContainsFunc(padded, isNearlyFull):
		return true
	case isTitle && isPhrase(first.cells[0]) && !header.hasTyped():
		return false
	case isTitle && isProse(first.cells[0]):
		return names < 2 && (!hasGap || judgeFirstRow(table) == isData)
	default:
		return names < 2 || !hasGap
	}
}

// distinctNames counts the different names that a table's header has above columns of figures. Several are hardly stray values.
func distinctNames(table []row) int {
	if judgeFirstRow(table) != isNames {
		return 0
	}
	header, names := table[0], map[string]bool{}
	hasWords := contrastOf(header, table[1:]).names > 0
	for i, kind := range header.kinds {
		isName := kind == csvfmt.Word || kind.IsTyped() && (!hasWords || kind == csvfmt.Time && censusOf(table[1:], i)[csvfmt.Time] == 0)
		if isName && censusOf(table[1:], i).isTyped() {
			names[header.cells[i]] = true
		}
	}
	return len(names)
}

// rowsAboveNames looks for a header by its types: it is the last row to name the figures below it and to stand apart from all above.
func rowsAboveNames(rows []row) (n int, sure bool) {
	for n = min(len(rows)-2, longestPreamble); n > 0; n-- {
		above, header, body := rows[:n], rows[n], rows[n+1:]
		apart := standApart(above, header, body[0])
		if !apart && (n < 2 || header.count(csvfmt.Word) < len(header.cells)) || header.extent() < 2 || !header.isAsWideAs(body[0]) {
			continue
		}
		if len(withoutRepeats(above, header)) < n || judgeFirstRow(rows[n:]) != isNames {
			continue
		}
		holdsData := slices.ContainsFunc(above, func(r row) bool { return isLike(r, header, body) })
		if apart {
			return n, !holdsData && !holdsTable(above) && !areAllNames(above, header)
		}
		if !holdsData && len(body) > 1 && contrastOf(header, body).names > 1 && hasOnlyFiguresBelow(header, body) {
			return n, false
		}
	}
	return 0, true
}

// standApart reports whether each row above a header has another width, or an empty row between itself and the header.
func standApart(above []row, header, next row) bool {
	gap := header.afterGap
	for _, r := range slices.Backward(above) {
		if gap && !next.afterGap { // or else all rows have one
			return true
		}
		if r.extent() >= header.extent() && r.extent() <= len(header.cells) {
			return false
		}
		gap = r.afterGap
	}
	return true
}

// isLike reports whether r could be a row of the table that has that header and body.
func isLike(r, header row, body []row) bool {
	c := contrastOf(r, body)
	return r.extent() == header.extent() && c.values > 0 && c.names == 0
}

// holdsTable reports whether rows have a header with figures of their own, and are more than names with a value each.
func holdsTable(rows []row) bool {
	for i := 0; i+2 < len(rows); i++ {
		c := contrastOf(rows[i], rows[i+1:])
		if c.names > 1 && c.values == 0 && hasOnlyFiguresBelow(rows[i], rows[i+1:]) {
			return true
		}
	}
	return false
}

// areAllNames reports whether any of the rows could be the header in place of the one that was found.
func areAllNames(rows []row, header row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r.hasTyped() || r.filled() != header.filled() })
}

// hasOnlyFiguresBelow reports whether no word stands in a column that is mostly figures.
func hasOnlyFiguresBelow(header row, body []row) bool {
	for i := range header.cells {
		if below := censusOf(body, i); below.isTyped() && !below.isAllTyped() {
			return false
		}
	}
	return true
}

// titleRows counts the rows above a table by their shape alone. They are narrower than it, or have text in their first cell only.
func titleRows(rows []row) (n int, sure bool) {
	width := usualWidth(rows)
	n = slices.IndexFunc(rows, func(r row) bool {
		return len(r.cells) >= width && (width == 1 || r.extent() > 1 || r.quoted[1] && !r.quoted[0])
	})
	if n >= 0 && isGroupHeader(rows[n:]) {
		return n + 1, true
	}
	if n <= 0 || n == len(rows)-1 {
		return 0, true
	}
	titles, first := rows[:n], rows[n]
	isUnpadded := func(r row) bool { return len(r.cells) < width }
	switch {
	case first.afterGap && !rows[n+1].afterGap:
		if first.hasTyped() && slices.ContainsFunc(titles, func(r row) bool { return !isUnpadded(r) && !isProse(r.cells[0]) }) {
			return 0, true
		}
		return n, true
	case first.hasTyped(), slices.ContainsFunc(titles, func(r row) bool { return r.extent() > 1 }):
		return 0, true // several names may be a header that lacks some
	case !isUnpadded(titles[0]):
		return n, true
	case slices.ContainsFunc(rows[n:], func(r row) bool { return len(r.cells) == 1 }):
		return 0, true // one column, in which some values hold the separator
	default:
		return n, isPhrase(titles[0].cells[0]) && !isSpacedOut(first)
	}
}

// isGroupHeader reports whether the first row names groups of columns, as merged cells do, and the second names each.
func isGroupHeader(rows []row) bool {
	if len(rows) <= 2 || rows[0].hasTyped() || rows[1].count(csvfmt.Word) < len(rows[1].cells) {
		return false
	}
	// That drops a row. So what it takes for a name must stand within a group, above figures: elsewhere it may be a stray word.
	for i, kind := range rows[0].kinds {
		isMerged := i > 0 && kind == csvfmt.Blank && (!rows[0].quoted[i] || !slices.Contains(rows[0].quoted, false))
		if isMerged && (censusOf(rows[2:], i).isTyped() || censusOf(rows[2:], i-1).isTyped()) {
			return true
		}
	}
	return false
}
