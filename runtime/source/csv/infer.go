package csv

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// column is an inferred column.
type column struct {
	types.Field
	profile  profile
	notation notation
}

// Schema returns the columns. If it infers their types, it reads every record, so that no value can fail to fit later.
func (t *table) Schema(ctx context.Context, listed []files.File) ([]types.Field, error) {
	found, err := t.known.Get(ctx, listed, t.sniff)
	if err != nil {
		return nil, err
	}
	columns, err := t.columns(ctx, found, t.inferTypes)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s is empty, so it has no columns", listed[0].Name)
	}
	schema := make([]types.Field, len(columns))
	for i, c := range columns {
		schema[i] = c.Field
	}
	return schema, names.Check(schema, "the header of "+listed[0].Name)
}

// columns returns the columns of all the files. Without a survey, all are strings.
func (t *table) columns(ctx context.Context, found []*file, survey bool) (columns []column, err error) {
	found = slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.header == nil })
	if survey {
		if err := t.survey(ctx, found); err != nil {
			return nil, err
		}
	}
	var fields []types.Field
	for _, f := range found {
		if f.hasHeader != found[0].hasHeader {
			return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA",
				"only one of %s and %s seems to have a header: set the option `header`", found[0].Name, f.Name)
		}
		for i, name := range f.names() {
			at := i
			if f != found[0] && !t.byPosition {
				at = source.FindColumn(fields, name)
			}
			if at >= len(columns) && f != found[0] || survey && t.detect && f.isPadding(i) {
				continue
			}
			if at < 0 || f == found[0] {
				at, fields = len(fields), append(fields, types.Field{Name: name, Type: types.String, Nullable: true})
				columns = append(columns, column{Field: fields[at], notation: standard})
			}
			if survey {
				columns[at].profile.merge(&f.profiles[i])
			}
		}
	}
	if survey && len(found) > 0 {
		t.settle(columns, found[0].separator)
	}
	return columns, nil
}

// isPadding reports whether a field has neither name nor values, as when a spreadsheet saves an empty column.
func (f *file) isPadding(field int) bool {
	return f.hasHeader && f.header[field] == "" && f.profiles[field] == profile{}
}

// settle gives each column its type and notation. A file's columns are taken to share their decimal mark and order of dates.
func (t *table) settle(columns []column, separator string) {
	var shown [notations]bool
	for i := range columns {
		if n := columns[i].profile.onlyNotation(); n < notations && !columns[i].profile.quoting.marksText() {
			shown[n] = true
		}
	}
	narrowest := types.Int
	if t.detect {
		narrowest = types.BigInt
	}
	for i := range columns {
		c := &columns[i]
		c.notation = t.notationOf(&c.profile, shown, separator)
		if c.Type = c.profile.typeIn(c.notation, narrowest); c.Type.Kind == types.NullKind {
			c.Type = types.String
		}
	}
}

func (t *table) notationOf(p *profile, shown [notations]bool, separator string) notation {
	either := func(a, b notation) notation {
		switch {
		case shown[a] == shown[b]:
			return unsure
		case shown[a]:
			return a
		default:
			return b
		}
	}
	switch only := p.onlyNotation(); {
	case only == decimalComma && separator != ";" && t.decimalMark == "":
		return unsure // 1,5 could be a list
	case only < notations:
		return only
	case p.fits(dayFirst) && p.fits(monthFirst) && p.ordered:
		return either(dayFirst, monthFirst)
	case p.fits(dayFirst):
		return dayFirst
	case !p.fits(decimalPoint):
		return standard
	case separator == ";":
		return either(decimalPoint, decimalComma)
	case p.commas && (!shown[decimalPoint] || shown[decimalComma]):
		return unsure
	default:
		return decimalPoint
	}
}

// survey profiles every field of the files that have not been surveyed.
func (t *table) survey(ctx context.Context, found []*file) error {
	t.surveying.Lock()
	defer t.surveying.Unlock()
	found = slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.profiles != nil })
	totals := make([][]profile, len(found))
	for i, f := range found {
		totals[i] = make([]profile, len(f.header))
	}
	newWorker := func() func(*file, textfile.Block) ([]profile, error) {
		p := t.newParser(&textfile.Batch{Lenient: t.Mode != textfmt.FailFast})
		p.Begin(fn.Settings{Zone: time.UTC})
		return p.profileBlock
	}
	merge := func(file int, profiles []profile) {
		for field := range profiles {
			totals[file][field].merge(&profiles[field])
		}
	}
	if err := textfile.Survey(ctx, found, newWorker, merge); err != nil {
		return err
	}
	for i, f := range found {
		f.profiles = totals[i]
	}
	return nil
}

func (p *parser) profileBlock(f *file, block textfile.Block) ([]profile, error) {
	p.Block = block
	p.begin(f, len(f.header))
	profiles := make([]profile, p.width)
	for {
		n, err := p.Next()
		if n == 0 || err != nil {
			return profiles, err
		}
		for field := range profiles {
			if profile := &profiles[field]; !profile.isText() {
				p.Reset()
				if p.marked {
					p.observeQuotes(&profile.quoting, field, n)
				}
				p.observeAll(profile, p.gather(field, vector.First(n), &p.Texts, &p.scratch))
			}
		}
	}
}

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
	quoting         quoting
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

func (p *profile) typeIn(n notation, narrowest *types.Type) *types.Type {
	if p.quoting.marksText() || p.misfits[decimalPoint] && p.misfits[decimalComma] || p.misfits[dayFirst] && p.misfits[monthFirst] {
		return types.String
	}
	numbers := p.plain
	numbers.Merge(p.numbers[decimalComma])
	if n != decimalComma && !p.misfits[decimalPoint] {
		numbers = p.plain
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
	for _, i := range rows {
		text, alike := p.Texts[i&vector.Mask], false
		if dates {
			_, alike = textfile.PlainDate(text)
		} else {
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
	for n, mark := range [...]string{decimalPoint: ".", decimalComma: ","} {
		rewritten, ok := notation(n).rewrite(&p.Arena, text)
		read[n] = ok && cmp.Or(p.decimalMark, mark) == mark && c.numbers[n].Add(rewritten)
		fits = fits || read[n]
	}
	if fits {
		c.misfits[decimalPoint] = c.misfits[decimalPoint] || !read[decimalPoint]
		c.misfits[decimalComma] = c.misfits[decimalComma] || !read[decimalComma]
		c.commas = c.commas || strings.Contains(text, ",")
	}
	return fits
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
	c.ordered = c.ordered || textfile.SkipDigits(text, 0) <= 2
	return true
}
