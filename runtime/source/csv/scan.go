package csv

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// plan is what the parsers of one scan share.
type plan struct {
	request  source.Request
	bindings []binding
	// checksNumbers says that a number's notation is looked up even if SQL could read it as it is, as it could 1.250.
	checksNumbers bool
	// notations returns that of each requested column. It may have to survey the files, so it waits until a value needs it.
	notations func() ([]notation, error)
}

// binding is where a file holds the requested columns.
type binding struct {
	*file
	width int
	// required is how many fields a record must have. The columns after those have defaults.
	required int
	fields   []int // -1 for a column that the file lacks
}

func (t *table) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	found, shared, err := t.planScan(ctx, data, request)
	if err != nil {
		return nil, err
	}
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		return textfile.Respelled(t.newScanParser(b, data, shared), b, data, request.Columns)
	}), nil
}

func (t *table) newScanParser(b *textfile.Batch, data files.Data, shared *plan) *parser {
	p := t.newParser(b)
	p.plan = shared
	p.decoder.Allow(textfile.LoneYearsIn(data, t.detect))
	return p
}

func (t *table) planScan(ctx context.Context, data files.Data, request source.Request) ([]*file, *plan, error) {
	if err := csvfmt.CheckReadable(types.Struct(request.Columns...)); err != nil {
		return nil, nil, err
	}
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return nil, nil, err
	}
	shared := &plan{request: request, checksNumbers: t.detect && t.mayNeedNotations(found)}
	shared.notations = sync.OnceValues(func() ([]notation, error) { return t.notations(ctx, found, shared) })
	shared.bindings, err = t.bindAll(found, data.Declared, request)
	return found, shared, err
}

// mayNeedNotations reports whether the files show signs of decimal commas, or have been surveyed so that it costs nothing to ask.
func (t *table) mayNeedNotations(found []*file) bool {
	t.surveying.Lock()
	defer t.surveying.Unlock()
	return slices.ContainsFunc(found, func(f *file) bool { return f.mayGroupByPoints.Load() }) ||
		!slices.ContainsFunc(found, func(f *file) bool { return f.header != nil && f.profiles == nil })
}

// bindAll finds the wanted columns by their position among the declared ones or those of the first file, or else by name.
func (t *table) bindAll(found []*file, declared []types.Field, request source.Request) ([]binding, error) {
	wanted := request.Columns
	positional := slices.DeleteFunc(slices.Clone(declared), t.IsCorruptColumn)
	bindings, held, first := make([]binding, len(found)), make([]bool, len(wanted)), (*file)(nil)
	for i, f := range found {
		var own []types.Field
		for _, name := range f.names() {
			own = append(own, types.Field{Name: name})
		}
		if first == nil && own != nil {
			first = f
			if declared == nil {
				positional = own
			}
		}
		width, required := len(own), min(t.requiredFields(own, request), f.required)
		if t.byPosition || !f.hasHeader && declared != nil {
			own = positional
			width, required = len(own), t.requiredFields(own, request)
		}
		bindings[i] = binding{file: f, width: width, required: required}
		for j, want := range wanted {
			field, err := names.Find(own, want.Name)
			if err != nil {
				return nil, sqlerr.Wrap(err, "COLUMN_ALREADY_EXISTS", "cannot read column %s of %s", types.QuoteName(want.Name), f.Name)
			}
			bindings[i].fields = append(bindings[i].fields, field)
			held[j] = held[j] || field >= 0 || request.HasDefault(want.Name) || t.IsCorruptColumn(want)
		}
	}
	if missing := slices.Index(held, false); missing >= 0 && first != nil {
		return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "%s has no column %s%s",
			first.Name, types.QuoteName(wanted[missing].Name), t.whyNotFound(first, wanted[missing].Name))
	}
	return bindings, nil
}

// whyNotFound names the option that would find a column whose name is in the header, but was not cut out of it.
func (t *table) whyNotFound(f *file, name string) string {
	isWanted := func(cell string) bool { return strings.EqualFold(strings.Trim(cell, ` "`), name) }
	for _, cell := range f.header {
		if strings.EqualFold(strings.TrimSpace(cell), name) {
			option := "ignoreTrailingWhiteSpace"
			if strings.HasPrefix(cell, " ") {
				option = "ignoreLeadingWhiteSpace"
			}
			return fmt.Sprintf(", but one named %q; %s", cell, t.Advise(source.With(option, "true")))
		}
		for _, separator := range usualSeparators {
			if slices.ContainsFunc(strings.Split(cell, separator), isWanted) {
				return fmt.Sprintf(", as its header is separated by %q; %s", separator, t.Advise(source.With("sep", separator)))
			}
		}
	}
	return ""
}

// requiredFields lets a record end before the last columns if those have defaults, unless the option mode says what such a record is.
func (t *table) requiredFields(columns []types.Field, request source.Request) int {
	n := len(columns)
	for n > 0 && !t.isSet("mode") && request.HasDefault(columns[n-1].Name) {
		n--
	}
	return n
}

func (t *table) notations(ctx context.Context, found []*file, shared *plan) ([]notation, error) {
	columns, err := t.columns(ctx, found, true)
	if err != nil {
		return nil, err
	}
	all := make([]notation, len(shared.request.Columns))
	for i, want := range shared.request.Columns {
		at := slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(c.Name, want.Name) })
		all[i] = standard
		if at >= 0 && want.Type.IsNumeric() == columns[at].Type.IsNumeric() {
			all[i] = columns[at].notation
			if all[i] == decimalComma && !shared.checksNumbers && columns[at].profile.pointOrGroup {
				all[i] = unsure // a 1.250 may have been read as SQL reads it by now
			}
		}
	}
	return all, nil
}

// parser reads blocks for one worker.
type parser struct {
	*table
	*textfile.Batch
	textfile.Converter
	plan    *plan
	decoder *csvfmt.Decoder
	// patterned is the types of times for which the options give a pattern.
	patterned  []*types.Type
	plainDates bool

	cutter cutter
	file   *file
	// knowsMissing says that NA and the like are NULL where they stand among numbers, times or booleans.
	knowsMissing bool
	// footerFault is why it is not known where the data of the block ends.
	footerFault error
	required    int // see [binding]
	width       int
	anyWidth    bool // a record may have any number of fields
	fields      []int
	pos         int
	// lengths has the number of fields of each record that lacked some.
	lengths map[vector.Row]int
	present [vector.Size]vector.Row
	scratch vector.Vector
}

func (t *table) newParser(b *textfile.Batch) *parser {
	p := &parser{table: t, Batch: b, decoder: t.newDecoder(), lengths: map[vector.Row]int{}}
	if t.datePattern {
		p.patterned = append(p.patterned, types.Date)
	}
	if t.isSet("timestampFormat") {
		p.patterned = append(p.patterned, types.Timestamp)
	}
	p.plainDates = p.patterned == nil && !t.isSet("preferDate")
	return p
}

func (p *parser) Start(file int) {
	b := p.plan.bindings[file]
	p.begin(b.file, b.width)
	p.fields, p.required = b.fields, b.required
}

func (p *parser) begin(f *file, width int) {
	text := p.Text
	p.footerFault = nil
	if p.Last {
		text, p.footerFault = p.withoutFooter(f, p.Block)
	}
	p.cutter.reset(f.dialect, text)
	p.file, p.width, p.required, p.pos = f, width, f.required, 0
	p.knowsMissing = p.works("nullValue") && !f.marked
}

func (p *parser) Next() (n int, err error) {
	c := &p.cutter
	c.bounds = c.bounds[:0]
	clear(p.lengths)
	for n < vector.Size {
		start := c.skipToRecord(p.pos)
		p.pos = start
		if start == len(c.text) {
			break
		}
		end, at, fault := c.record(start)
		p.Records[n], p.pos = textfile.Span{Start: int32(start), End: int32(end)}, end+1
		if p.file.repeatsHeader(c.text[start:end]) {
			c.bounds = c.bounds[:n*(p.width+1)]
			continue
		}
		if fault != nil || len(c.bounds) != (n+1)*(p.width+1) {
			if err := p.mend(vector.Row(n), at, fault); err != nil {
				return 0, err
			}
		}
		n++
	}
	return n, p.footerFault
}

// mend gives the last record the right number of fields, and rejects it unless defaults make up for those that it lacks.
func (p *parser) mend(row vector.Row, at int, fault error) error {
	c, first := &p.cutter, int(row)*(p.width+1)
	found := len(c.bounds) - first - 1
	if found < p.width {
		p.lengths[row] = found
	}
	if fault == nil && !p.anyWidth && (found < p.required || found > p.width) {
		at, fault = int(c.bounds[first+min(found, p.width)]), fmt.Errorf("it has %d fields, not %d", found, p.width)
	}
	if fault != nil && c.text[p.Records[row].Start] == '#' {
		fault = fmt.Errorf("%w; if it is a comment, %s", fault, p.Advise(source.With("comment", "#")))
	}
	for len(c.bounds) <= first+p.width {
		c.bounds = append(c.bounds, c.bounds[len(c.bounds)-1])
	}
	c.bounds = c.bounds[:first+p.width+1]
	if fault == nil {
		return nil
	}
	return p.Reject(row, at, fault)
}

// gather sets the texts of a field, marks its NULLs in v, and returns the other rows.
func (p *parser) gather(field int, rows []vector.Row, texts *[vector.Size]string, v *vector.Vector) []vector.Row {
	c, present := &p.cutter, p.present[:0]
	text, bounds, stride, skip := c.text, c.bounds[field:], p.width+1, int32(len(c.separator))
	quote, plain := c.quote, !c.trimLeading && !c.trimTrailing && p.nullText == ""
	for _, i := range rows {
		pair := bounds[int(i)*stride:][:2]
		if start, end := pair[0]+skip, pair[1]; plain && start < end && text[start] != quote {
			texts[i&vector.Mask], present = text[start:end], append(present, i)
			continue
		}
		cell, quoted := c.field(&p.Arena, pair[0], pair[1])
		if cell == "" && quoted {
			cell = p.emptyText
		}
		isEmptyString := cell == "" && quoted && p.isEmptyString(int(i))
		texts[i&vector.Mask] = cell
		if cell == p.nullText && !isEmptyString || cell == "" && !quoted {
			v.WriteNulls()[i] = true
		} else {
			present = append(present, i)
		}
	}
	return present
}

// Load gives a column its default where the file lacks it, or where a record that is let through ends before it.
func (p *parser) Load(column int, rows []vector.Row, into *vector.Vector) error {
	field := p.fields[column]
	if field >= 0 {
		if err := p.loadField(column, rows, into); err != nil || len(p.lengths) == 0 {
			return err
		}
	}
	filler, unknown := p.plan.request.Default(p.plan.request.Columns[column].Name, p.File.Name)
	for _, i := range rows {
		if length, short := p.lengths[i]; field < 0 || short && length <= field {
			if unknown != nil {
				return unknown
			}
			into.SetCell(i, filler)
		}
	}
	return nil
}

func (p *parser) loadField(column int, rows []vector.Row, into *vector.Vector) (err error) {
	field, t := p.fields[column], into.Type
	if t.Kind == types.VariantKind {
		return p.loadVariants(column, rows, into)
	}
	if t.Layout() == types.StringLayout {
		p.gather(field, rows, vector.Values[string](into), into)
		return nil
	}
	rows = p.gather(field, rows, &p.Texts, into)
	n := standard
	if t.IsNumeric() && (p.plan.checksNumbers || p.markOf(p.plan.request.Columns[column].Name) == ",") {
		if n, err = p.notation(column); err != nil {
			return err
		}
	}
	if n != decimalComma && n != unsure && (t.Kind != types.DateKind || !p.datePattern) {
		rows = p.Convert(rows, into)
	}
	for _, i := range rows {
		cell, fault, err := p.read(column, p.Texts[i], t, n)
		into.SetCell(i, cell)
		if fault != nil {
			err = p.reject(i, p.StartOf(column, i), column, fault)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// StartOf implements [textfile.FieldParser].
func (p *parser) StartOf(column int, row vector.Row) int {
	field := p.fields[column]
	if length, short := p.lengths[row]; field < 0 || short && length <= field {
		return int(p.Records[row].Start)
	}
	return int(p.cutter.bounds[int(row)*(p.width+1)+field]) + len(p.cutter.separator)
}

func (p *parser) notation(column int) (notation, error) {
	t, mark := p.plan.request.Columns[column].Type, p.markOf(p.plan.request.Columns[column].Name)
	switch {
	case t.IsNumeric() && mark == ",":
		return decimalComma, nil
	case t.IsNumeric() && mark == ".", t.Kind == types.DecimalKind && !p.detect:
		return decimalPoint, nil
	case !p.detect || !t.IsNumeric() && !textfmt.IsTime(t):
		return standard, nil
	}
	all, err := p.plan.notations()
	if err != nil {
		return standard, err
	}
	return all[column], nil
}

// read converts text in the notation n. If that is standard and will not do, it asks for the column's.
func (p *parser) read(column int, text string, t *types.Type, n notation) (cell value.Cell, fault, err error) {
	if p.detect {
		text = strings.TrimSpace(text)
	}
	if text == "" || p.knowsMissing && csvfmt.IsMissing(text) {
		return value.Null, nil, nil
	}
	if p.detect && t.IsNumeric() {
		text = plainNumber(text)
	}
	// The decoder would drop any comma from a decimal, and read 1,5 as 15.
	if n == standard && (!t.IsNumeric() || !strings.Contains(text, ",")) || n == unsure && !strings.ContainsAny(text, ".,") {
		if v, ok := p.decoder.Read(&p.Context, text, t); ok {
			return value.Some(v), nil, nil
		}
	}
	if n, err = p.notation(column); err != nil {
		return value.Null, nil, err
	}
	if n == unsure && strings.ContainsAny(text, "/-.,") {
		return value.Null, ambiguity{Text: text, Type: t}, nil
	}
	if rewritten, ok := n.rewrite(&p.Arena, text); ok && (!t.IsNumeric() || !strings.Contains(rewritten, ",")) {
		if v, ok := p.decoder.Read(&p.Context, rewritten, t); ok {
			return value.Some(v), nil, nil
		}
	}
	return value.Null, &textfmt.Mismatch{Text: text, Type: t}, nil
}

// ambiguity is a value that has two readings.
type ambiguity textfmt.Mismatch

func (a ambiguity) Error() string {
	if a.Type.IsNumeric() {
		return "in " + textfmt.Excerpt(a.Text) + " the decimal mark could be a point or a comma"
	}
	return "in " + textfmt.Excerpt(a.Text) + " the day or the month could come first"
}

// choices returns the options that would settle it in a column.
func (a ambiguity) choices(column string) []source.Option {
	if a.Type.IsNumeric() {
		return []source.Option{source.With(columnMarkPrefix+column, "."), source.With(columnMarkPrefix+column, ",")}
	}
	option, clock := "dateFormat", ""
	if a.Type.Kind != types.DateKind {
		option, clock = "timestampFormat", clockPattern(a.Text)
	}
	mark := string(a.Text[strings.IndexAny(a.Text, "/-.,")])
	return []source.Option{source.With(option, "d"+mark+"M"+mark+"yyyy"+clock), source.With(option, "M"+mark+"d"+mark+"yyyy"+clock)}
}

// clockPattern returns the pattern of what follows a date, in text and in the values that are like it.
func clockPattern(text string) string {
	if strings.Contains(text, "T") {
		return "['T'H:mm[:ss[.SSSSSS]][XXX]]"
	}
	return "[ H:mm[:ss[.SSSSSS]][XXX]]"
}

func (p *parser) reject(row vector.Row, at, column int, fault error) error {
	name := p.plan.request.Columns[column].Name
	if a, ambiguous := fault.(ambiguity); ambiguous { //nolint:errorlint // it is never wrapped
		place := "column " + types.QuoteName(name) + " at " + p.Place(at)
		return p.errAmbiguous(place, &doubt{cause: a.Error(), choices: a.choices(name)})
	}
	return p.Reject(row, at, fmt.Errorf("in column %s, %w", types.QuoteName(name), fault))
}
