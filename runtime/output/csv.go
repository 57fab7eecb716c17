package output

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/lines"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// CSV is RFC 4180 with a header. NULL is an empty field and the empty string is "", which encoding/csv cannot tell apart.
// A text that looks like something else gets quotes, and a row of NULLs starts with "", lest it be skipped as an empty row.
// Nested values and variants are JSON, and binary ones Base64.
func CSV(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator(',').format(w, schema, zone)
}

// TSV is [CSV] with tabs.
func TSV(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator('\t').format(w, schema, zone)
}

// CSVFile is [CSV] with the marks by which a CSV table reads every text back as it was. It holds back some rows until Finish.
func CSVFile(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator(',').formatFile(w, schema, zone)
}

// TSVFile is [CSVFile] with tabs.
func TSVFile(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator('\t').formatFile(w, schema, zone)
}

type separator byte

func (s separator) format(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	rows := s.rows(w, schema, zone, nil)
	names := csv.Names(schema)
	rows.buf = append(s.header(names, csv.PlainHeader(names)), '\n')
	return rows
}

func (s separator) formatFile(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	marking := &csv.MarkingWriter{To: w, Names: csv.Names(schema), Separator: rune(s)}
	marking.Spell = func(h csv.Header) ([]byte, error) { return s.header(marking.Names, h), nil }
	if slices.ContainsFunc(schema, func(f types.Field) bool { return f.Type.Layout() == types.StringLayout }) {
		marking.Texts = csv.NewTexts(marking.Names)
	}
	rows := s.rows(nil, schema, zone, marking.Texts)
	rows.marksLoneEmpty = true
	later := s.rows(nil, schema, zone, nil) // the header is settled by then
	later.marksLoneEmpty = true
	return markedFile{&lines.Writer{To: marking, Head: rows.spell, NewSpell: func() lines.Spell { return later.spell }}, marking}
}

type markedFile struct {
	*lines.Writer
	marking *csv.MarkingWriter
}

func (f markedFile) Finish() error {
	if err := f.Writer.Finish(); err != nil {
		return err
	}
	return f.marking.Close()
}

func (s separator) header(names []string, h csv.Header) (line []byte) {
	for i, name := range names {
		if i > 0 {
			line = append(line, byte(s))
		}
		line = quoteIf(h.Quoted[i], append(line, name...), len(line))
	}
	return line
}

// rows returns the writer of the lines after the header. It shows its texts to seen, unless that is nil.
func (s separator) rows(w io.Writer, schema []types.Field, zone *time.Location, seen *csv.Texts) *lineFormat {
	finishText := func(buf []byte, start, column int) []byte {
		text := value.View(buf[start:])
		if seen != nil {
			seen.Observe(column, text)
		}
		return quoteIf(csv.Misleads(text), buf, start)
	}
	appendCell := func(buf []byte, column int, c value.Cell) []byte {
		switch t := schema[column].Type; {
		case c.Null:
			return buf
		case t.Kind == types.IntKind, t.Kind == types.BigIntKind:
			return decimal.AppendInteger(buf, c.V.Int64())
		case t.IsNested(), t.Kind == types.VariantKind:
			return finishText(json.Print(buf, c, t, zone), len(buf), column)
		case t.Kind == types.BinaryKind:
			return finishText(base64.StdEncoding.AppendEncode(buf, value.Bytes(c.V)), len(buf), column)
		case t.Kind == types.StringKind:
			return finishText(append(buf, c.V...), len(buf), column)
		case t.Kind == types.TimestampKind:
			return appendOffsetIfRepeated(cast.AppendString(buf, c.V, t, zone), time.UnixMicro(c.V.Int64()).In(zone))
		default:
			return cast.AppendString(buf, c.V, t, zone)
		}
	}
	return &lineFormat{w: w, separator: byte(s), appendCell: appendCell, nullRow: `""`}
}

// quoteIf puts the field that runs from start to the end of buf in quotes, if it needs them.
func quoteIf(needsQuotes bool, buf []byte, start int) []byte {
	if !needsQuotes {
		return buf
	}
	escaped := bytes.ReplaceAll(buf[start:], []byte(`"`), []byte(`""`))
	return append(append(append(buf[:start], '"'), escaped...), '"')
}

// appendOffsetIfRepeated tells a time from the same one before the clocks went back, which is what it would be read as.
func appendOffsetIfRepeated(buf []byte, moment time.Time) []byte {
	change, _ := moment.ZoneBounds()
	_, before := change.Add(-time.Second).Zone()
	_, after := moment.Zone()
	if change.IsZero() || after%60 != 0 || moment.Sub(change) >= time.Duration(before-after)*time.Second {
		return buf
	}
	return moment.AppendFormat(buf, "Z07:00")
}
