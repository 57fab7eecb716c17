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
	if err := csvfmt.CheckReadable(types.Struct(request.Columns...)); err != nil {
		return nil, err
	}
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return nil, err
	}
	shared := &plan{request: request}
	if shared.bindings, err = t.bindAll(found, data.Declared, request); err != nil {
		return nil, err
	}
	shared.notations = sync.OnceValues(func() ([]notation, error) { return t.notations(ctx, found, shared) })
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		p := t.newParser(b)
		p.plan = shared
		return p
	}), nil
}

// bindAll finds the wanted columns by their position among the declared ones or those of the first file, or else by name.
func (t *table) bindAll(found []*file, declared []types.Field, request source.Request) ([]binding, error) {
	wanted := request.Columns
	positional := slices.DeleteFunc(slices.Clone(declared), t.IsCorruptColumn)
	bindings, held, first := make([]binding, len(found)), make([]bool, len(wanted)), ""
	for i, f := range found {
		var own []types.Field
		for _, name := range f.names() {
			own = append(own, types.Field{Name: name})
		}
		if first == "" && own != nil {
			first = f.Name
			if declared == nil {
				positional = own
			}
		}
		if t.byPosition || !f.hasHeader && declared != nil {
			own = positional
		}
		bindings[i] = binding{file: f, width: len(own), required: t.requiredFields(own, request)}
		for j, want := range wanted {
			field, err := names.Find(own, want.Name)
			if err != nil {
				return nil, sqlerr.Wrap(err, "COLUMN_ALREADY_EXISTS", "cannot read column %s of %s", types.QuoteName(want.Name), f.Name)
			}
			bindings[i].fields = append(bindings[i].fields, field)
			held[j] = held[j] || field >= 0 || request.HasDefault(want.Name) || t.IsCorruptColumn(want)
		}
	}
	if missing := slices.Index(held, false); missing >= 0 && first != "" {
		return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "%s has no column %s", first, types.QuoteName(wanted[missing].Name))
	}
	return bindings, nil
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

	cutter   cutter
	required int  // see [binding]
	marked   bool // see [file]
	endsInLF bool // see [file]
	width    int
	fields   []int
	pos      int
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
	p.cutter.reset(f.dialect, p.Text)
	p.width, p.required, p.pos = width, width, 0
	p.marked, p.endsInLF = f.marked, f.endsInLF
}

func (p *parser) Next() (n int, err error) {
	c := &p.cutter
	c.bounds = c.bounds[:0]
	clear(p.lengths)
	for ; n < vector.Size; n++ {
		start := c.skipToRecord(p.pos)
		p.pos = start
		if start == len(c.text) {
			break
		}
		end, at, fault := c.record(start)
		p.Records[n], p.pos = textfile.Span{Start: int32(start), End: int32(end)}, end+1
		if fault != nil || len(c.bounds) != (n+1)*(p.width+1) {
			if err := p.mend(vector.Row(n), at, fault); err != nil {
				return 0, err
			}
		}
	}
	return n, nil
}

// mend gives the last record the right number of fields, and rejects it unless defaults make up for those that it lacks.
func (p *parser) mend(row vector.Row, at int, fault error) error {
	c, first := &p.cutter, int(row)*(p.width+1)
	found := len(c.bounds) - first - 1
	if found < p.width {
		p.lengths[row] = found
	}
	if fault == nil && (found < p.required || found > p.width) {
		at, fault = int(c.bounds[first+min(found, p.width)]), fmt.Errorf("it has %d fields, not %d", found, p.width)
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
	if t.Layout() == types.StringLayout {
		p.gather(field, rows, vector.Values[string](into), into)
		return nil
	}
	rows = p.gather(field, rows, &p.Texts, into)
	// Only where commas may be decimal marks can a plain spelling, such as 1.234, mean something else.
	n, doubtful := standard, t.IsNumeric() && (p.decimalMark == "," || p.detect && p.cutter.separator == ";")
	if doubtful {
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
			at := int(p.cutter.bounds[int(i)*(p.width+1)+field]) + len(p.cutter.separator)
			err = p.reject(i, at, column, fault)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) notation(column int) (notation, error) {
	switch t := p.plan.request.Columns[column].Type; {
	case t.IsNumeric() && p.decimalMark == ",":
		return decimalComma, nil
	case t.IsNumeric() && p.decimalMark == ".", t.Kind == types.DecimalKind && !p.detect:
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
	if text == "" {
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
	if n == unsure {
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
	option := "the day or the month could come first: set the option `dateFormat`, such as to d/M/yyyy or M/d/yyyy"
	if a.Type.IsNumeric() {
		option = "the decimal mark could be a point or a comma: set the option `decimalSeparator`"
	} else if a.Type.Kind != types.DateKind {
		option = "the day or the month could come first: set the option `timestampFormat`, such as to d/M/yyyy H:mm"
	}
	return "in " + textfmt.Excerpt(a.Text) + " " + option
}

func (p *parser) reject(row vector.Row, at, column int, fault error) error {
	name := types.QuoteName(p.plan.request.Columns[column].Name)
	if _, ambiguous := fault.(ambiguity); ambiguous { //nolint:errorlint // it is never wrapped
		return sqlerr.Wrap(fault, "FAILED_READ_FILE.NO_HINT", "column %s at %s is ambiguous", name, p.Place(at)).
			Suggest("in SQL: CREATE TEMPORARY VIEW name USING csv OPTIONS (path '...', detect true, option 'value')")
	}
	return p.Reject(row, at, fmt.Errorf("in column %s, %w", name, fault))
}
