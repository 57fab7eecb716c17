package datetime

import (
	"math"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// intervalFields describes each field of an ANSI interval: its length in months or microseconds, and, for when it is
// not the first, the character before it and how many make the next larger field.
var intervalFields = [...]struct {
	length    int64
	separator byte
	limit     int64
	shape     string
}{
	types.Year:   {length: 12, shape: "y"},
	types.Month:  {1, '-', 12, "m"},
	types.Day:    {length: civil.Day, shape: "d"},
	types.Hour:   {civil.Hour, ' ', 24, "h"},
	types.Minute: {civil.Minute, ':', 60, "m"},
	types.Second: {civil.Second, ':', 60, "s[.n]"},
}

// UnitLength returns the length of a field: in months for YEAR and MONTH, and otherwise in microseconds.
func UnitLength(unit types.Unit) int64 { return intervalFields[unit].length }

var intervalLiteral = regexp.MustCompile(`(?i)^INTERVAL\s+([+-]?)'([^']*)'\s+(\w+(?:\s+TO\s+\w+)?)$`)

// ParseInterval reads an interval of the year-month or day-time type t, as months or microseconds. The text has just the
// type's fields, as in -1-2 or 1 02:03:04.5, or is a whole literal of that type.
func ParseInterval(text string, t *types.Type) (int64, error) {
	fields, sign := trim(text), int64(1)
	if strings.Contains(fields, "'") {
		parts := intervalLiteral.FindStringSubmatch(fields)
		if parts == nil || !strings.EqualFold("interval "+strings.Join(strings.Fields(parts[3]), " "), t.String()) {
			return 0, errIntervalShape(text, t)
		}
		fields = parts[2]
		if parts[1] == "-" {
			sign = -1
		}
	}
	s := scanner{rest: fields}
	total, inRange := s.intervalFields(sign*s.sign(), t)
	switch {
	case !s.done():
		return 0, errIntervalShape(text, t)
	case !inRange:
		return 0, errIntervalText("INTERVAL_PARSING", text, "a field is out of range for "+t.SQL())
	}
	return total, nil
}

func (s *scanner) intervalFields(sign int64, t *types.Type) (total int64, inRange bool) {
	var e exact
	inRange = true
	for unit := t.From; unit <= t.To; unit++ {
		field, width := intervalFields[unit], math.MaxInt
		if unit > t.From {
			s.require(s.accept(field.separator))
			if unit > types.Day {
				width = 2
			}
		}
		n := e.parse(s.digits(1, width))
		inRange = inRange && (unit == t.From || n < field.limit)
		total = e.addProduct(total, sign*n, field.length)
	}
	if t.To == types.Second && s.accept('.') {
		total = e.add(total, sign*civil.FractionMicros(s.digits(1, 9)))
	}
	if t.Kind == types.YearMonthKind {
		e.int32(total)
	}
	return total, inRange && !e.overflowed
}

func errIntervalShape(text string, t *types.Type) error {
	shape := "[+|-]" + intervalFields[t.From].shape
	for _, field := range intervalFields[t.From+1 : t.To+1] {
		shape += string(field.separator) + field.shape
	}
	return errIntervalText("UNMATCHED_FORMAT_STRING", text, "an "+t.SQL()+" is written "+shape)
}

func errIntervalText(subclass sqlerr.Class, text, cause string) error {
	return sqlerr.New("INVALID_INTERVAL_FORMAT."+subclass, "cannot read %q as an interval: %s", text, cause)
}

// ParseCalendar reads a multi-unit interval: [interval] 1 year -2 days 3.5 seconds.
func ParseCalendar(text string) (value.Calendar, error) {
	var total value.Calendar
	words := strings.FieldsFunc(strings.ToLower(text), isBlank)
	if len(words) > 0 && words[0] == "interval" {
		words = words[1:]
	}
	if len(words) == 0 {
		return total, errIntervalText("INPUT_IS_EMPTY", text, "it is empty")
	}
	for ; len(words) > 0; words = words[2:] {
		if len(words) > 1 && (words[0] == "-" || words[0] == "+") {
			words[1] = words[0] + words[1]
			words = words[1:]
		}
		if err := addCalendarTerm(&total, words, text); err != nil {
			return total, err
		}
	}
	return total, nil
}

// addCalendarTerm adds the number and the unit that words begin with.
func addCalendarTerm(total *value.Calendar, words []string, text string) error {
	var e exact
	s := scanner{rest: words[0]}
	sign, whole := s.sign(), s.digits(0, math.MaxInt)
	hasPoint, fraction := s.accept('.'), s.digits(0, math.MaxInt)
	switch {
	case whole == "" && !hasPoint:
		return errIntervalText("UNRECOGNIZED_NUMBER", text, words[0]+" is not a number")
	case s.rest != "" || whole+fraction == "":
		return errIntervalText("INVALID_VALUE", text, words[0]+" is not a number")
	case len(fraction) > 9:
		return errIntervalText("INVALID_PRECISION", text, words[0]+" has more than 9 digits after the point")
	case len(words) < 2:
		return errIntervalText("MISSING_UNIT", text, words[0]+" has no unit")
	}
	name := strings.TrimSuffix(words[1], "s")
	unit := unitNamed(name)
	switch {
	case unit == value.Calendar{} || name == "quarter":
		return errIntervalText("INVALID_UNIT", text, words[1]+" is not a unit")
	case hasPoint && unit.Micros != civil.Second:
		return errIntervalText("INVALID_FRACTION", text, "only seconds can have a fraction")
	}
	n := sign * e.parse(whole)
	total.Months = e.int32(e.addProduct(int64(total.Months), n, int64(unit.Months)))
	total.Days = e.int32(e.addProduct(int64(total.Days), n, int64(unit.Days)))
	total.Micros = e.add(e.addProduct(total.Micros, n, unit.Micros), sign*civil.FractionMicros(fraction))
	if e.overflowed {
		return errIntervalText("ARITHMETIC_EXCEPTION", text, "it is too long")
	}
	return nil
}
