package csv

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// profile is what has been seen of a column's values.
type profile struct {
	// plain is the numbers that mean the same in every notation. The rest are in numbers, as each notation reads them.
	plain   textfile.Numbers
	numbers [decimalComma + 1]textfile.Numbers
	// other is all that is no number.
	other textfile.Scalars
	// misfits marks the notations that some value is not in.
	misfits [notations]bool
	// commas says that a number had one, and ordered that a date did not start with its year.
	commas, ordered bool
	// pointOrGroup says that a number such as 1.250 was seen, whose point is a decimal mark or stands between thousands.
	pointOrGroup bool
	// addresses says that a number could be an IPv4 address, and amounts that one with a point or a comma could not.
	addresses, amounts bool
	// missing says that a value was NA or the like.
	missing bool
	quoting quoting
}

func (p *profile) merge(other *profile) {
	p.plain.Merge(other.plain)
	p.quoting.merge(other.quoting)
	for n := range p.numbers {
		p.numbers[n].Merge(other.numbers[n])
	}
	for n, misfit := range other.misfits {
		p.misfits[n] = p.misfits[n] || misfit
	}
	p.commas = p.commas || other.commas
	p.ordered = p.ordered || other.ordered
	p.pointOrGroup = p.pointOrGroup || other.pointOrGroup
	p.addresses = p.addresses || other.addresses
	p.amounts = p.amounts || other.amounts
	p.missing = p.missing || other.missing
	p.other.Merge(other.other)
}

func (p *profile) isText() bool { return p.other.Type == types.String }

// fits reports whether some value has needed a notation of n's sort, and n reads them all.
func (p *profile) fits(n notation) bool {
	if n <= decimalComma {
		return p.other.Type == nil && !p.misfits[n] && p.numbers[n].Seen()
	}
	return p.other.Type != nil && textfmt.IsTime(p.other.Type) && !p.misfits[n] && !p.plain.Seen()
}

// onlyNotation returns the notation that fits, if just one does.
func (p *profile) onlyNotation() notation {
	for n := range notations {
		if rival := n ^ 1; p.fits(n) && !p.fits(rival) {
			return n
		}
	}
	return standard
}

// isTextAnyway reports whether the column is text although each value could be a number or a time.
func (p *profile) isTextAnyway() bool {
	return p.quoting.marksText() || p.addresses && !p.amounts && !p.plain.Seen() ||
		p.misfits[decimalPoint] && p.misfits[decimalComma] || p.misfits[dayFirst] && p.misfits[monthFirst]
}

func (p *profile) typeIn(n notation, narrowest *types.Type) *types.Type {
	if p.isTextAnyway() || n <= decimalComma && p.misfits[n] {
		return types.String
	}
	numbers := p.plain
	if n == decimalComma || p.misfits[decimalPoint] {
		numbers.Merge(p.numbers[decimalComma])
	} else {
		numbers.Merge(p.numbers[decimalPoint])
	}
	return p.other.Widen(numbers.Type(narrowest, false))
}

// observeAll passes quickly over values that are like those before them, as most are.
func (p *parser) observeAll(c *profile, rows []vector.Row) {
	known, points := &c.plain, !p.detect && p.decimalMark == ""
	if c.misfits[decimalComma] && !c.misfits[decimalPoint] {
		known, points = &c.numbers[decimalPoint], true
	}
	dates := c.other.Type == types.Date && p.plainDates
	timestamps := c.other.Type == types.Timestamp && p.plainDates
	for _, i := range rows {
		text, alike := p.Texts[i&vector.Mask], false
		switch {
		case dates:
			_, alike = textfile.PlainDate(text)
		case timestamps:
			alike = textfile.IsPlainTimestamp(text)
		default:
			alike = known.Covers(text, points)
		}
		if !alike {
			p.observe(c, text)
		}
	}
}

// observe takes in a value that is not NULL.
func (p *parser) observe(c *profile, text string) {
	if p.detect {
		text = strings.TrimSpace(text)
	}
	if text == "" || c.isText() {
		return
	}
	if p.knowsMissing && csvfmt.IsMissing(text) {
		c.missing = true
		return
	}
	if p.detect && isInfinity(text) {
		c.plain.AddNonFinite()
		return
	}
	if _, ok := textfile.PlainDate(text); ok && p.plainDates {
		c.other.Add(types.Date)
		return
	}
	if p.observeNumber(c, text) || p.detect && (p.observeTime(c, text) || p.observeNumber(c, plainNumber(text))) {
		return
	}
	switch t := p.decoder.TypeOf(&p.Context, text); {
	case t.IsFloating() && !strings.ContainsAny(text, "0123456789"):
		c.plain.AddNonFinite()
	case !p.detect || t.Kind == types.BooleanKind:
		c.other.Add(t)
	default:
		c.other.Add(types.String)
	}
}

// isCode reports whether text would lose something as a number: a zero before a digit, or the plus of a telephone number.
func isCode(text string) bool {
	const shortestTelephone = 8
	if text[0] == '+' && len(text) >= shortestTelephone && textfile.SkipDigits(text, 1) == len(text) {
		return true
	}
	if text[0] == '-' || text[0] == '+' {
		text = text[1:]
	}
	return len(text) > 1 && text[0] == '0' && text[1]-'0' <= 9
}

func (p *parser) observeNumber(c *profile, text string) (fits bool) {
	switch {
	case p.detect && isCode(text):
		return false
	case c.misfits[decimalComma] && !c.misfits[decimalPoint] && c.numbers[decimalPoint].Add(text):
		return true
	case textfile.SkipDigits(text, 1) == len(text), !p.detect && p.decimalMark == "", !strings.ContainsAny(text, ".,"):
		return c.plain.Add(text)
	}
	var read [decimalComma + 1]bool
	for n := range read {
		rewritten, ok := notation(n).rewrite(&p.Arena, text)
		read[n] = ok && c.numbers[n].Add(rewritten)
		fits = fits || read[n]
	}
	if fits {
		c.misfits[decimalPoint] = c.misfits[decimalPoint] || !read[decimalPoint]
		c.misfits[decimalComma] = c.misfits[decimalComma] || !read[decimalComma]
		hasComma := strings.Contains(text, ",")
		c.commas = c.commas || hasComma
		c.pointOrGroup = c.pointOrGroup || read[decimalPoint] && read[decimalComma] && !hasComma
		isAddress := strings.Count(text, ".") == 3 && isIPv4(text)
		c.addresses = c.addresses || isAddress
		c.amounts = c.amounts || !isAddress
	}
	return fits
}

func isIPv4(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func (p *parser) observeTime(c *profile, text string) bool {
	for _, t := range p.patterned {
		if _, ok := p.decoder.Read(&p.Context, text, t); ok {
			c.other.Add(t)
			return true
		}
	}
	var found *types.Type
	var read [notations]bool
	for n := dayFirst; n <= monthFirst; n++ {
		if rewritten, ok := n.rewrite(&p.Arena, text); ok {
			t := types.Timestamp
			if len(rewritten) == dateLength {
				t = types.Date
			}
			if _, read[n] = p.decoder.Read(&p.Context, rewritten, t); read[n] && !slices.Contains(p.patterned, t) {
				found = t
			}
		}
	}
	if found == nil {
		return false
	}
	c.other.Add(found)
	c.misfits[dayFirst], c.misfits[monthFirst] = c.misfits[dayFirst] || !read[dayFirst], c.misfits[monthFirst] || !read[monthFirst]
	c.ordered = c.ordered || textfile.SkipDigits(text, 0) <= 2 && !csvfmt.NamedMonthDate().MatchString(text)
	return true
}
