package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
)

// verdict is what the rows below a row say about it.
type verdict uint8

const (
	isData verdict = iota
	isEither
	mayBeNames // nothing speaks for or against, and most files have a header
	isNames
)

// contrast compares the cells of a row with the columns below them.
type contrast struct {
	// These count cells above columns of figures: words or dates that name them, figures like theirs, marks such as NA, and blanks.
	names, values, missing, gaps int
	// aboveWords counts figures above columns of words.
	aboveWords int
}

func contrastOf(first row, body []row) (c contrast) {
	for i, kind := range first.kinds {
		switch below := censusOf(body, i); {
		case !below.isTyped():
			if kind.IsTyped() && below.typed() == 0 && below[csvfmt.Word] > 1 {
				c.aboveWords++
			}
		case kind == csvfmt.Word, kind == csvfmt.Time && below[csvfmt.Time] == 0:
			c.names++
		case kind == csvfmt.Missing:
			c.missing++
		case kind != csvfmt.Blank:
			c.values++
		case i > 0 && !first.quoted[i]: // pandas and R leave the first column without a name
			c.gaps++
		}
	}
	return c
}

// judgeFirstRow tells a header from data by the types of the rows below it.
func judgeFirstRow(rows []row) verdict {
	first, body := rows[0], rows[1:]
	c, numbers := contrastOf(first, body), wholeNumbersOf(first)
	years := numbers.areYears() && !numbers.areAboveYears(body)
	switch {
	case c.names > c.values, years && (len(numbers) > 1 || c.names > 0), c.names > 0 && len(numbers) > 1 && numbers.areInOrder():
		return isNames
	case numbers.arePositions(first):
		return judgePositions(first, body, c)
	case c.names > 0, years && len(body) > 0, c.aboveWords > 0 && c.values == 0:
		return isEither
	case first.hasTyped(), c.missing > 0:
		return isData
	case c.gaps > 0:
		return isEither
	default:
		return mayBeNames
	}
}

// judgePositions judges a row of 0, 1, 2 and so on, which is how pandas names columns that have no names.
func judgePositions(first row, body []row, c contrast) verdict {
	fractions := 0
	for i := range first.cells {
		if slices.ContainsFunc(body, func(r row) bool { return i < len(r.cells) && strings.ContainsAny(r.cells[i], ".,") }) {
			fractions++
		}
	}
	hasIndex := first.kinds[0] == csvfmt.Blank && len(body) > 0 && body[0].cells[0] == "0"
	switch width := len(first.cells); {
	case hasIndex, c.aboveWords > 0, width > 2 && fractions == width:
		return isNames
	case width > 2 && len(body) > 0, fractions == width:
		return isEither
	default:
		return isData
	}
}

// wholeNumbers are the figures of a row, in order.
type wholeNumbers []struct{ column, value int }

// wholeNumbersOf returns nil unless all the figures of a row are whole numbers.
func wholeNumbersOf(r row) (numbers wholeNumbers) {
	for i, kind := range r.kinds {
		if !kind.IsTyped() {
			continue
		}
		n, err := strconv.Atoi(strings.TrimSpace(r.cells[i]))
		if err != nil {
			return nil
		}
		numbers = append(numbers, struct{ column, value int }{i, n})
	}
	return numbers
}

// areInOrder reports whether the numbers rise, or fall, all the way.
func (numbers wholeNumbers) areInOrder() bool {
	rising, falling := true, true
	for i := 1; i < len(numbers); i++ {
		rising = rising && numbers[i].value > numbers[i-1].value
		falling = falling && numbers[i].value < numbers[i-1].value
	}
	return rising || falling
}

// areYears reports whether the numbers could head the columns of a table of yearly figures, which has labels in its first column.
func (numbers wholeNumbers) areYears() bool {
	const earliest, latest = 1800, 2200
	for _, n := range numbers {
		if n.value < earliest || n.value > latest || n.column == 0 {
			return false
		}
	}
	return len(numbers) > 0 && numbers.areInOrder()
}

// areAboveYears reports whether each number is near those below it, and so one of them. Years that follow each other are not.
func (numbers wholeNumbers) areAboveYears(body []row) bool {
	const nearest, furthest = 1000, 3000
	if len(numbers) > 1 && numbers.areConsecutive() {
		body = slices.DeleteFunc(slices.Clone(body), func(r row) bool { return !wholeNumbersOf(r).areConsecutive() })
	}
	for _, n := range numbers {
		isNear := func(r row) bool {
			if n.column >= len(r.cells) {
				return false
			}
			below, _ := strconv.Atoi(strings.TrimSpace(r.cells[n.column]))
			return nearest <= below && below <= furthest
		}
		if !slices.ContainsFunc(body, isNear) {
			return false
		}
	}
	return true
}

func (numbers wholeNumbers) areConsecutive() bool {
	last := len(numbers) - 1
	return last > 0 && numbers.areInOrder() && max(numbers[last].value-numbers[0].value, numbers[0].value-numbers[last].value) == last
}

// arePositions reports whether the numbers count the cells of r from 0, but for a blank first one.
func (numbers wholeNumbers) arePositions(r row) bool {
	if len(numbers) == 0 || len(r.cells) < 2 || numbers[0].value != 0 || len(numbers) != r.filled() {
		return false
	}
	last := numbers[len(numbers)-1]
	return numbers[0].column <= 1 && last.column == len(r.cells)-1 && last.value == len(numbers)-1 && numbers.areInOrder()
}

// unit matches what only a row of units would hold: a word in brackets or with a symbol, or the short name of a common unit.
var unit = textfmt.LazyRegexp(`^\s*(?:[(\[].*[)\]]|.*[%°²³µ_/\p{Sc}].*|[kcm]?[mgsl]|[kM]?Wh?|[hkM]?Pa|[kM]?Hz|h|min|ppm|UTC|USD|EUR|GBP)\s*$`)

// headerRowsOf returns 2 if the row below the names holds units, and otherwise 1.
func headerRowsOf(head string, rows []row) (int, *doubt) {
	body := withoutRepeats(rows[1:], rows[0])
	if len(body) < 3 || len(rows[0].cells) < 2 || body[0].hasTyped() || body[0].start != rows[1].start {
		return 1, nil
	}
	second := body[0]
	body = slices.DeleteFunc(body[1:], func(r row) bool { return !r.hasTyped() || csvfmt.TotalPhrase().MatchString(r.cells[0]) })
	var words, units, dashes, labels, unlabelled int
	for i, kind := range second.kinds {
		switch below := censusOf(body, i); {
		case kind == csvfmt.Word && unit().MatchString(second.cells[i]) && below.isAllTyped():
			units++
		case kind == csvfmt.Word && below.isAllTyped():
			words++
		case second.cells[i] == "-" && below.isAllTyped():
			dashes++
		case kind == csvfmt.Word:
			labels++
		case kind == csvfmt.Blank && below[csvfmt.Word] == len(body):
			unlabelled++
		}
	}
	switch {
	case labels == 0 && (units > 0 || unlabelled > 0 && words+dashes > 0):
		return 2, nil
	case units > 0, words > 1:
		return 1, doubtAbout(second, "this row has words above columns of figures, so it could be units, data or the header",
			withCount("headerRows", 2), withCount("headerRows", 1), withCount("skipRows", lineBreaks(head[:second.start])))
	default:
		return 1, nil
	}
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
