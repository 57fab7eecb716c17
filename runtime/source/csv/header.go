package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	// These count cells above columns of figures: words or dates that name them, figures like theirs, marks such as n/a,
	// and what may be a name or a missing value, as a blank may.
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
		case kind == csvfmt.Missing && mayBeName(first.cells[i], body):
			c.gaps++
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

// mayBeName reports whether a mark for a missing value is a plain word, such as null or Na, that the body does not use.
func mayBeName(mark string, body []row) bool {
	isWord := !strings.ContainsFunc(strings.TrimSpace(mark), func(r rune) bool { return !unicode.IsLetter(r) })
	return isWord && !slices.ContainsFunc(body, func(r row) bool { return slices.Contains(r.cells, mark) })
}

// judgeFirstRow tells a header from data by the types of the rows below it.
func judgeFirstRow(rows []row) verdict {
	first, body := rows[0], rows[1:]
	c, numbers := contrastOf(first, body), wholeNumbersOf(first)
	years := numbers.areYears(body)
	switch {
	case c.names > c.values, c.names > 0 && (years || numbers.areSeries()):
		return isNames
	case years && numbers.areSeries() && numbers[0].column > 0 && !slices.ContainsFunc(body, numbers.areSpacedLike):
		return isNames
	case numbers.arePositions(first):
		return judgePositions(first, body, c)
	case c.names > 0, years && (len(body) > 0 || len(numbers) > 1), c.aboveWords > 0 && c.values == 0:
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

func isYear(n int) bool {
	const earliest, latest = 1800, 2200
	return earliest <= n && n <= latest
}

// areYears reports whether the numbers could head the columns of a table of yearly figures: they are years in order,
// and those below them are not. One in the first column, where labels usually stand, must not be alone or above years.
func (numbers wholeNumbers) areYears(body []row) bool {
	if len(numbers) == 0 || !numbers.areInOrder() {
		return false
	}
	aboveYears := 0
	for _, n := range numbers {
		isAboveYears := holdsYears(body, n.column)
		if !isYear(n.value) || n.column == 0 && (len(numbers) == 1 || isAboveYears) {
			return false
		}
		if isAboveYears {
			aboveYears++
		}
	}
	return aboveYears < len(numbers) || numbers.areSeries() && !slices.ContainsFunc(body, numbers.areSpacedLike)
}

// holdsYears reports whether nearly all the numbers of a column are years.
func holdsYears(rows []row, column int) bool {
	years := 0
	for _, r := range rows {
		if column >= len(r.cells) {
			continue
		}
		if n, err := strconv.Atoi(strings.TrimSpace(r.cells[column])); err == nil && isYear(n) {
			years++
		}
	}
	return years > 0 && 4*years > 3*censusOf(rows, column).typed()
}

// step returns what each number adds to the one before, or 0 if that varies.
func (numbers wholeNumbers) step() int {
	if len(numbers) < 2 {
		return 0
	}
	step := numbers[1].value - numbers[0].value
	for i := 2; i < len(numbers); i++ {
		if numbers[i].value-numbers[i-1].value != step {
			return 0
		}
	}
	return step
}

// areSeries reports whether the numbers are too regular for chance: they follow each other, or at least three are evenly spaced.
func (numbers wholeNumbers) areSeries() bool {
	step := numbers.step()
	return step == 1 || step == -1 || step != 0 && len(numbers) > 2
}

// areSpacedLike reports whether a row has numbers of the size of years, with the same step.
func (numbers wholeNumbers) areSpacedLike(r row) bool {
	const leastOfFourDigits = 1000
	others := wholeNumbersOf(r)
	return len(others) == len(numbers) && others.step() == numbers.step() && others[0].value >= leastOfFourDigits
}

// arePositions reports whether the numbers count the cells of r from 0, but for a blank first one.
func (numbers wholeNumbers) arePositions(r row) bool {
	if len(numbers) == 0 || len(r.cells) < 2 || numbers[0].value != 0 || len(numbers) != r.filled() {
		return false
	}
	last := numbers[len(numbers)-1]
	return numbers[0].column <= 1 && last.column == len(r.cells)-1 && last.value == len(numbers)-1 && numbers.areInOrder()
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
