package parser

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// intervalFields are the words for types.Unit, in its order.
var intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}

// fieldOfUnit returns the field of an interval type that holds a unit, which may be in the plural.
func fieldOfUnit(word string) (types.Unit, bool) {
	switch word = strings.TrimSuffix(word, "S"); word {
	case "WEEK":
		return types.Day, true
	case "MILLISECOND", "MICROSECOND", "NANOSECOND":
		return types.Second, true
	}
	i := slices.Index(intervalFields, word)
	return types.Unit(i), i >= 0
}

// atIntervalValue reports whether a signed number or string, and then a unit, stand ahead.
func (p *parser) atIntervalValue(ahead int) bool {
	if p.peek(ahead).is("+", "-") {
		ahead++
	}
	_, isUnit := fieldOfUnit(p.peek(ahead + 1).key)
	return isUnit && (p.peek(ahead).kind == numberToken || p.peek(ahead).kind == stringToken)
}

// interval parses INTERVAL 1 DAY 2 HOURS, or INTERVAL '1 2' DAY TO HOUR.
func (p *parser) interval() ir.Expr {
	start := p.pos
	p.expect("INTERVAL")
	var words []string
	for p.atIntervalValue(0) {
		amount, quoted := p.intervalValue()
		if p.peek(1).key == "TO" {
			return p.intervalOfRange(start, amount, quoted && words == nil)
		}
		if strings.ContainsFunc(amount, unicode.IsLetter) {
			p.failAt(p.since(start), invalidSyntax, "the amount before a unit must be a number, not '%s'", excerpt(amount))
		}
		words = append(words, amount, p.next().key)
	}
	length, err := datetime.ParseCalendar(strings.Join(words, " "))
	p.check(p.since(start), err)
	return p.intervalOfUnits(start, length, words)
}

func (p *parser) intervalValue() (amount string, quoted bool) {
	negative := p.acceptOne("+", "-") == "-"
	if quoted = p.peek(0).kind == stringToken; quoted {
		amount = p.stringText()
	} else {
		amount = p.text(p.next())
	}
	if !negative {
		return amount, quoted
	}
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive, quoted
	}
	return "-" + amount, quoted
}

func (p *parser) intervalOfRange(start int, text string, alone bool) ir.Expr {
	t := p.intervalRange()
	if !alone || p.atIntervalValue(0) {
		p.failAt(p.since(start), invalidSyntax, "an interval with TO takes one string and no other units")
	}
	n, err := datetime.ParseInterval(text, t)
	p.check(p.since(start), err)
	return p.placed(start, integerLiteral(decimal.Wide(n), t))
}

// intervalRange parses DAY, or DAY TO SECOND.
func (p *parser) intervalRange() *types.Type {
	start := p.pos
	field := func() types.Unit { return types.Unit(slices.Index(intervalFields, p.expectOne(intervalFields...))) }
	from := field()
	if !p.accept("TO") {
		return types.Interval(from, from)
	}
	to := field()
	if to <= from || from <= types.Month && to > types.Month {
		p.failAt(p.since(start), invalidSyntax, "there is no interval from %s to %s", from, to)
	}
	return types.Interval(from, to)
}

// intervalOfUnits returns length as the type that reaches from the largest unit among words to the smallest.
func (p *parser) intervalOfUnits(start int, length value.Calendar, words []string) ir.Expr {
	from, to := types.Second, types.Year
	for _, word := range words {
		if field, ok := fieldOfUnit(word); ok {
			from, to = min(from, field), max(to, field)
		}
	}
	n := decimal.Wide(int64(length.Months))
	if to > types.Month {
		n = decimal.Product(int64(length.Days), datetime.UnitLength(types.Day)).Add(decimal.Wide(length.Micros))
	}
	switch {
	case from <= types.Month && to > types.Month:
		p.failAt(p.since(start), invalidSyntax, "an interval cannot mix years or months with smaller units")
	case !n.IsInt64():
		p.failAt(p.since(start), "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "the interval is too long")
	}
	return p.placed(start, integerLiteral(n, types.Interval(from, to)))
}
