// Package pattern prints and reads dates and times by patterns such as yyyy-MM-dd. They are those of Java's
// DateTimeFormatter in the US locale, less what Spark forbids.
package pattern

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Printer prints by a pattern. It is immutable.
type Printer struct {
	items    []item
	stencils []stencil
}

// Parser reads by a pattern. It is immutable.
type Parser struct {
	items []item
	// The quicker ways to read the usual texts, which may be nil.
	fixed *fixedReader
	plan  *readPlan
}

// Printers and Parsers compile each pattern once for a worker.
var (
	Printers = fn.Cache[*Printer]{Prepare: NewPrinter}
	Parsers  = fn.Cache[*Parser]{Prepare: NewParser}
)

// NewPrinter compiles a pattern for printing.
func NewPrinter(pattern string) (*Printer, error) {
	items, err := compile(pattern, "ABNnp")
	return &Printer{items, newStencils(items)}, err
}

// NewParser compiles a pattern for reading.
func NewParser(pattern string) (*Parser, error) {
	items, err := compile(pattern, "ABNnpEFqQ")
	reserveAdjacentDigits(items)
	if err != nil {
		return new(Parser), err
	}
	plan := newReadPlan(items)
	return &Parser{items, newFixedReader(items, plan), plan}, nil
}

// item is a run of one letter, a bracket, or literal text.
type item struct {
	letter  byte // 0 for text; u for the signed year, and y for the year of an era
	count   int
	text    string
	reserve int // how many of the digits ahead belong to the fixed-width numbers that follow directly
}

// counts lists how many times each letter may be repeated.
var counts = map[byte]string{
	'G': "1234", 'y': "123456", 'Q': "1234", 'q': "1234", 'M': "1234", 'L': "1234", 'D': "123", 'd': "12", 'F': "1",
	'E': "1234", 'g': "123456789", 'a': "1", 'H': "12", 'k': "12", 'h': "12", 'K': "12", 'm': "12", 's': "12",
	'S': "123456789", 'V': "2", 'z': "1234", 'O': "14", 'X': "12345", 'x': "12345", 'Z': "12345",
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func compile(pattern, forbidden string) ([]item, error) {
	items, closed := split(pattern)
	if err := check(pattern, items, closed, forbidden); err != nil {
		return nil, err
	}
	if !hasLetter(items, "G") {
		for i := range items {
			if items[i].letter == 'y' {
				items[i].letter = 'u'
			}
		}
	}
	return items, nil
}

// split cuts a pattern into items, and reports whether its quotes are closed.
func split(pattern string) (items []item, closed bool) {
	for pattern != "" {
		c, size := pattern[0], 1
		switch {
		case isLetter(c):
			size = len(pattern) - len(strings.TrimLeft(pattern, pattern[:1]))
			items = append(items, item{letter: c, count: size})
		case strings.IndexByte("[]{}#", c) >= 0:
			items = append(items, item{letter: c})
		case c == '\'':
			if size = quotedSize(pattern); size == 0 {
				return items, false
			}
			items = append(items, item{text: cmp.Or(strings.ReplaceAll(pattern[1:size-1], "''", "'"), "'")})
		default:
			_, size = utf8.DecodeRuneInString(pattern)
			items = append(items, item{text: pattern[:size]})
		}
		pattern = pattern[size:]
	}
	return items, true
}

// quotedSize returns the length of the quoted text that pattern starts with, or 0 if it has no end.
func quotedSize(pattern string) int {
	for i := 1; i < len(pattern); i++ {
		if pattern[i] == '\'' {
			i++
			if i == len(pattern) || pattern[i] != '\'' {
				return i
			}
		}
	}
	return 0
}

func hasLetter(items []item, letters string) bool {
	return slices.ContainsFunc(items, func(it item) bool { return strings.IndexByte(letters, it.letter) >= 0 })
}

// ChangedInSpark3 is the class of the error for a pattern that only Spark 2 took.
const ChangedInSpark3 sqlerr.Class = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"

func check(pattern string, items []item, closed bool, forbidden string) error {
	refuse := func(class sqlerr.Class, cause string) error {
		return sqlerr.New(class, "cannot use the datetime pattern %q: %s", pattern, cause)
	}
	if hasLetter(items, "YWwuec") {
		return refuse("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
			"the week-based letters Y, W, w, u, e and c are not supported; use extract")
	}
	if hasLetter(items, "v") {
		return refuse("UNSUPPORTED_FEATURE", "the generic zone name v is not supported")
	}
	cause := firstFault(items, forbidden)
	switch {
	case !closed:
		return refuse("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "a quote is not closed")
	case cause == "":
		return nil
	case !slices.ContainsFunc(items, unknownToSpark2):
		return refuse(ChangedInSpark3, cause+" since Spark 3.0")
	case hasLetter(items, forbidden):
		return refuse("INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", cause)
	default:
		return refuse("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", cause)
	}
}

// firstFault says what is wrong with items, if anything.
func firstFault(items []item, forbidden string) string {
	depth := 0
	for _, it := range items {
		switch {
		case it.letter == 0:
		case it.letter == '[':
			depth++
		case it.letter == ']' && depth > 0:
			depth--
		case strings.IndexByte(forbidden, it.letter) >= 0, it.count > 9, !strings.Contains(counts[it.letter], strconv.Itoa(it.count)):
			return strings.Repeat(string(it.letter), max(it.count, 1)) + " is not allowed"
		}
	}
	return ""
}

// unknownToSpark2 reports whether SimpleDateFormat would refuse it too, which decides the class of the error.
func unknownToSpark2(it item) bool {
	return isLetter(it.letter) && strings.IndexByte("GyMdkHmsSEDFahKzZXL", it.letter) < 0 || it.letter == 'X' && it.count > 3
}

// width returns the least and most digits of a number, or zeros if the item is not one.
func (it *item) width() (least, most int) {
	const unbounded = 18
	switch it.letter {
	case 'u', 'y':
		if it.count == 2 {
			return 2, 2
		}
		return it.count, unbounded
	case 'g':
		return it.count, unbounded
	case 'S':
		return 1, it.count
	case 'D', 'M', 'L', 'Q', 'q', 'd', 'F', 'H', 'k', 'h', 'K', 'm', 's':
		switch {
		case it.count == 1:
			return 1, unbounded
		case it.letter == 'D':
			return it.count, 3
		case it.count == 2:
			return 2, 2
		}
	}
	return 0, 0
}

// signsExcess reports whether the item is a year that takes a plus sign when it has more digits than letters.
func (it *item) signsExcess() bool { return (it.letter == 'u' || it.letter == 'y') && it.count >= 4 }

// reserveAdjacentDigits lets yyyyMMdd be read: a number leaves enough digits for the fixed-width ones right after it.
// As in Java, a second number of varying width cancels that.
func reserveAdjacentDigits(items []item) {
	var first *item
	for i := range items {
		switch least, most := items[i].width(); {
		case most == 0 || items[i].letter == 'S' && most > 1:
			first = nil
		case first != nil && least == most:
			first.reserve += most
		case first != nil:
			first.reserve = 0
			fallthrough
		default:
			first = &items[i]
		}
	}
}
