package output

import (
	"bytes"
	"encoding/base64"
	"io"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// CSV is RFC 4180 with a header. NULL is an empty field and the empty string is "", which encoding/csv cannot tell apart.
// A text that looks like something else gets quotes, and a row of NULLs starts with "", lest it be skipped as an empty row.
// Nested values are JSON, and binary ones Base64.
func CSV(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator(',').format(w, schema, zone)
}

// TSV is [CSV] with tabs.
func TSV(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return separator('\t').format(w, schema, zone)
}

type separator byte

func (s separator) format(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	var header []byte
	for i, field := range schema {
		if i > 0 {
			header = append(header, byte(s))
		}
		header = quoteIf(csv.MisleadsAsName, append(header, field.Name...), len(header))
	}
	appendCell := func(buf []byte, column int, c value.Cell) []byte {
		switch t := schema[column].Type; {
		case c.Null:
			return buf
		case t.IsNested():
			return quoteIf(csv.Misleads, appendJSON(buf, c, t, zone), len(buf))
		case t.Kind == types.BinaryKind:
			return quoteIf(csv.Misleads, base64.StdEncoding.AppendEncode(buf, value.Bytes(c.V)), len(buf))
		case t.Kind == types.StringKind:
			return quoteIf(csv.Misleads, append(buf, c.V...), len(buf))
		case t.Kind == types.TimestampKind:
			return appendOffsetIfRepeated(cast.AppendString(buf, c.V, t, zone), time.UnixMicro(c.V.Int64()).In(zone))
		default:
			return cast.AppendString(buf, c.V, t, zone)
		}
	}
	return &lines{w: w, buf: append(header, '\n'), separator: byte(s), appendCell: appendCell, nullRow: `""`}
}

// quoteIf puts the field that runs from start to the end of buf in quotes, if it needs them.
func quoteIf(needsQuotes func(string) bool, buf []byte, start int) []byte {
	if !needsQuotes(value.View(buf[start:])) {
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
