package csv

import "github.com/sqlc-go/sqlc-go/runtime/types"

// evidence is what the files of a table, and its other columns, say about a value that has two readings.
type evidence struct {
	// shown marks the notations that some column can only be read in.
	shown [notations]bool
	// semicolons and mayGroupByPoints say that some file has them; see [file].
	semicolons, mayGroupByPoints bool
}

// settle gives each column its type and notation.
func (t *table) settle(columns []column, found []*file) {
	var e evidence
	for _, f := range found {
		e.semicolons = e.semicolons || f.separator == ";"
		e.mayGroupByPoints = e.mayGroupByPoints || f.mayGroupByPoints.Load()
	}
	for i := range columns {
		p := &columns[i].profile
		if n := p.onlyNotation(); n < notations && !p.isTextAnyway() && (n != decimalComma || p.commas) {
			e.shown[n] = true
		}
	}
	if e.shown[decimalComma] {
		for _, f := range found {
			f.mayGroupByPoints.Store(true) // for a scan that reads only some of the files
		}
	}
	for i := range columns {
		t.settleColumn(&columns[i], e)
	}
}

func (t *table) settleColumn(c *column, e evidence) {
	narrowest := types.Int
	if t.detect {
		narrowest = types.BigInt
	}
	c.notation = e.notationOf(&c.profile, t.markOf(c.Name))
	c.Type = c.profile.typeIn(c.notation, narrowest)
	if c.Type.Kind == types.NullKind {
		c.Type = types.String
	}
}

// notationOf returns the notation of a column, to which the options give a decimal mark or "".
func (e evidence) notationOf(p *profile, mark string) notation {
	isNumeric := p.fits(decimalPoint) || p.fits(decimalComma)
	switch only := p.onlyNotation(); {
	case isNumeric && mark == ".":
		return decimalPoint
	case isNumeric && mark == ",":
		return decimalComma
	case only == decimalComma && !p.commas && !p.pointOrGroup && !p.plain.Seen() && !e.mayGroupByPoints:
		return unsure // each value is like 555.123.456, which could be a code
	case only < notations:
		return only
	case isNumeric:
		return e.markOfThousands(p)
	case p.fits(dayFirst) && p.ordered:
		return e.either(dayFirst, monthFirst)
	case p.fits(dayFirst):
		return dayFirst
	default:
		return standard
	}
}

// either returns the one of two notations that other columns show.
func (e evidence) either(a, b notation) notation {
	switch {
	case e.shown[a] == e.shown[b]:
		return unsure
	case e.shown[a]:
		return a
	default:
		return b
	}
}

// markOfThousands judges a column in which every number with a mark is like 1.250 or like 1,250.
// Other columns can confirm that the mark is a decimal one. That they use another is no proof that it is not:
// a list of prices with decimal commas may have latitudes with points.
func (e evidence) markOfThousands(p *profile) notation {
	shown := e.either(decimalPoint, decimalComma)
	switch {
	case p.commas && p.pointOrGroup:
		return unsure
	case p.commas && (shown == decimalComma || !e.semicolons):
		return shown // no program that writes 1.5 between commas or tabs writes 1,250 for a fraction
	case p.commas:
		return unsure
	case shown == decimalPoint, !e.mayGroupByPoints && !e.shown[decimalComma]:
		return decimalPoint
	default:
		return unsure
	}
}
