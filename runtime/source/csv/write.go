package csv

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// style is how new files are written.
type style struct {
	storage textfile.Settings
	dialect dialect
	header  bool
	// decimalCommas has, in lower case, the names of the columns whose numbers take a comma.
	decimalCommas map[string]bool
	// inPlace says that the file keeps an old name, which therefore cannot tell a reader anything.
	inPlace bool
}

// writer is a table with the style of its new files.
type writer struct {
	*table
	style style
}

func (t *table) writer() writer {
	return writer{t, style{storage: t.Settings, dialect: t.dialect, header: t.header}}
}

func (t *table) Extension() string { return t.writer().Extension() }

func (t *table) NewEncoder(ctx context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	return t.writer().NewEncoder(ctx, w, schema, zone)
}

// Marks in the name of a file tell a reader that works things out what the content may not show.
const (
	sparkMark    = ".spark" // commas, and a backslash before a quote
	quotesMark   = ".exact" // quotes tell a text from a number, and an empty string from NULL
	noHeaderMark = ".noheader"
)

func (w writer) Extension() string {
	var extension string
	if !w.detect && w.dialect.isSparks() {
		extension += sparkMark
	}
	if w.quotesOnlyTexts() {
		extension += quotesMark
	}
	if !w.style.header {
		extension += noHeaderMark
	}
	if w.detect && w.style.dialect.separator == "\t" {
		return extension + ".tsv" + w.style.storage.Extension()
	}
	return extension + ".csv" + w.style.storage.Extension()
}

// NewEncoder writes what the same options read back. So, unlike Spark, it trims no blanks unless it is told to.
func (w writer) NewEncoder(_ context.Context, to io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	for _, f := range schema {
		if !f.Type.IsAtomic() || f.Type.Kind == types.BinaryKind || f.Type.Kind == types.VariantKind {
			return nil, sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "CSV cannot hold the column %s, which is %s",
				types.QuoteName(f.Name), f.Type.SQL())
		}
	}
	if w.hasMargins() {
		return nil, errUnreadable("some of the rows", "the option `skipRows`, `headerRows` or `skipFooter` would leave them out")
	}
	lines, err := w.newLineEncoder(schema)
	if err != nil {
		return nil, err
	}
	var header []byte
	if w.style.header {
		if header, err = lines.firstLine(); err != nil {
			return nil, err
		}
	}
	if !w.style.inPlace || !w.detect {
		return w.style.storage.NewParallelEncoder(to, zone, header, lines.appendRecord, lines.forLaterRows)
	}
	return lines.newReplacingEncoder(to, zone, header)
}

// newReplacingEncoder writes a file that keeps an old name, so that only its header can carry a mark.
func (e *lineEncoder) newReplacingEncoder(to io.Writer, zone *time.Location, header []byte) (files.Encoder, error) {
	if slices.ContainsFunc(e.record.Fields, func(f types.Field) bool { return f.Type.Kind == types.StringKind }) {
		e.texts = csvfmt.NewTexts(e.names())
	}
	if e.canMarkHeader() {
		marking := func(text io.Writer) io.WriteCloser {
			return &csvfmt.MarkingWriter{To: text, Names: e.names(), Separator: rune(e.dialect.separator[0]), Texts: e.texts, Spell: e.spellHeader}
		}
		return e.style.storage.NewFilteredEncoder(to, zone, marking, e.appendRecord)
	}
	encoder, err := e.newCheckedEncoder(to, zone, header, e.appendRecord)
	if err != nil || e.texts == nil {
		return encoder, err
	}
	return unmarkedEncoder{encoder, e.texts}, nil
}

// canMarkHeader reports whether the file will have the quotes and the line ends among which a mark is recognised.
func (w writer) canMarkHeader() bool {
	d := w.style.dialect
	isUsual := csvfmt.MisleadsAsName("a"+d.separator+"b") && d.comment == 0
	return w.style.header && isUsual && w.quotesOnlyTexts() && w.writesLF()
}

// lineEncoder spells the lines of one file.
type lineEncoder struct {
	writer
	record         *types.Type
	plain, quoting *csvfmt.Encoder
	reader         cutter
	texts          *csvfmt.Texts // nil unless the texts decide on a mark
	written        int           // bytes, at least
}

func (w writer) newLineEncoder(schema []types.Field) (_ *lineEncoder, err error) {
	e := &lineEncoder{writer: w, record: types.Struct(schema...), reader: cutter{dialect: w.style.dialect}}
	options := append(source.Options{
		source.With("sep", strings.ReplaceAll(w.style.dialect.separator, `\`, `\\`)),
		source.With("escape", string(w.style.dialect.escape)),
		source.With("ignoreLeadingWhiteSpace", "false"),
		source.With("ignoreTrailingWhiteSpace", "false"),
		source.With("emptyValue", strings.Trim(strings.Repeat(string(w.dialect.quote), 2), "\x00")),
	}, w.options.Without("escape")...)
	if e.plain, err = csvfmt.NewEncoder(textfile.WritingOptions(options)); err != nil {
		return nil, err
	}
	e.quoting, err = csvfmt.NewEncoder(textfile.WritingOptions(append(options, source.With("quoteAll", "true"))))
	return e, err
}

// forLaterRows returns what spells rows beside e, once that has passed the start of the file.
func (e *lineEncoder) forLaterRows() textfile.AppendRecord {
	later := *e
	later.reader = cutter{dialect: e.style.dialect}
	return later.appendRecord
}

func (e *lineEncoder) names() []string { return csvfmt.Names(e.record.Fields) }

// firstLine returns the header with no mark.
func (e *lineEncoder) firstLine() ([]byte, error) {
	for _, name := range e.names() {
		if cause := e.faultOf(name); cause != "" && name != e.nullText {
			return nil, errUnreadable("the name "+textfmt.Excerpt(name), cause)
		}
	}
	line, err := e.spellHeader(csvfmt.PlainHeader(e.names()))
	if err != nil {
		return nil, err
	}
	return line, e.checkLine(line)
}

func (e *lineEncoder) spellHeader(header csvfmt.Header) (buf []byte, err error) {
	for i, f := range e.record.Fields {
		if i > 0 {
			buf = append(buf, e.style.dialect.separator...)
		}
		if !header.Quoted[i] && e.canMarkHeader() { // the encoder would quote a #, and so spoil the mark
			buf = append(buf, f.Name...)
			continue
		}
		encoder := e.plain
		if e.dialect.quote != 0 && header.Quoted[i] {
			encoder = e.quoting
		}
		if buf, err = encoder.AppendCell(new(fn.Context), buf, value.Some(f.Name), types.String, true); err != nil {
			return nil, err
		}
	}
	return buf, nil
}

func (e *lineEncoder) appendRecord(cx *fn.Context, buf []byte, row value.List) (_ []byte, err error) {
	if err := e.checkTexts(row); err != nil {
		return buf, err
	}
	start := len(buf)
	if e.detect || e.decimalMark == "," {
		buf, err = e.appendCells(cx, buf, row)
	} else {
		buf, err = e.plain.Append(cx, buf, row, e.record)
	}
	if err != nil {
		return buf, err
	}
	switch line := value.View(buf[start:]); {
	case e.reader.isFiller(line):
		buf = e.quoteFirstField(buf[:start], strings.Clone(line))
	case e.quotesOnlyTexts() && e.nullText == "" && csvfmt.IsLoneEmpty(line, e.style.dialect.separator):
		if !e.writesLF() || e.style.inPlace && !e.style.header {
			return buf, errUnmarked("an empty string in a row with no other value")
		}
		buf = append(buf, '\r')
	}
	return buf, e.checkLine(buf[start:])
}

// quoteFirstField appends a line that a reader would otherwise skip, such as that of one NULL.
func (e *lineEncoder) quoteFirstField(buf []byte, line string) []byte {
	d := e.style.dialect
	first, _, _ := strings.Cut(line, d.separator)
	buf = appendQuoted(buf, first, d.quote)
	return append(buf, line[len(first):]...)
}

// appendCells spells each value so that a reader which works things out cannot take it for another.
func (e *lineEncoder) appendCells(cx *fn.Context, buf []byte, row value.List) (_ []byte, err error) {
	for i, c := range row.All() {
		if i > 0 {
			buf = append(buf, e.style.dialect.separator...)
		}
		field, encoder, start := e.record.Fields[i], e.plain, len(buf)
		if field.Type.Kind == types.StringKind && !c.Null && e.dialect.quote != 0 && csvfmt.Misleads(string(c.V)) {
			encoder = e.quoting
		}
		if buf, err = encoder.AppendCell(cx, buf, c, field.Type, true); err != nil {
			return buf, err
		}
		if field.Type.IsNumeric() && !c.Null {
			buf = e.localize(buf, start, field.Name)
		}
	}
	return buf, nil
}

// localize gives the number at the end of buf its column's decimal mark.
func (e *lineEncoder) localize(buf []byte, start int, column string) []byte {
	point := bytes.IndexByte(buf[start:], '.')
	if point < 0 {
		return buf
	}
	d, fraction := e.style.dialect, value.View(buf[start+point+1:])
	mark := e.markOf(column)
	if (d.separator == ";" || e.style.decimalCommas != nil || len(e.columnMarks) > 0) && mark == "" && len(fraction) == 3 && textfile.SkipDigits(fraction, 0) == 3 {
		buf = append(buf, '0') // 1.234 could be a thousand and more
	}
	if mark == "." || mark == "" && !e.style.decimalCommas[strings.ToLower(column)] {
		return buf
	}
	buf[start+point] = ','
	if d.separator == "," && buf[start] != d.quote {
		number := string(buf[start:])
		return appendQuoted(buf[:start], number, e.dialect.quote)
	}
	return buf
}

// appendQuoted puts quotes around a text that has none.
func appendQuoted(buf []byte, text string, quote byte) []byte {
	buf = append(buf, quote)
	buf = append(buf, text...)
	return append(buf, quote)
}
