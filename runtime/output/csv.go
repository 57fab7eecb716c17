package output

import (
	"bytes"
	"encoding/base64"
	"io"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// CSV is RFC 4180 with a header. NULL is an empty field and the empty string is "", which encoding/csv cannot tell apart.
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
		header = s.quoteField(append(header, field.Name...), len(header))
	}
	appendCell := func(buf []byte, column int, c value.Cell) []byte {
		switch t := schema[column].Type; {
		case c.Null:
			return buf
		case t.IsNested():
			return s.quoteField(appendJSON(buf, c, t, zone), len(buf))
		case t.Kind == types.BinaryKind:
			return s.quoteField(base64.StdEncoding.AppendEncode(buf, value.Bytes(c.V)), len(buf))
		default:
			return s.quoteField(cast.AppendString(buf, c.V, t, zone), len(buf))
		}
	}
	return &lines{w: w, buf: append(header, '\n'), separator: byte(s), appendCell: appendCell}
}

// quoteField puts the field that runs from start to the end of buf in quotes, if it needs them.
func (s separator) quoteField(buf []byte, start int) []byte {
	if len(buf) > start && !bytes.ContainsAny(buf[start:], "\"\r\n") && bytes.IndexByte(buf[start:], byte(s)) < 0 {
		return buf
	}
	escaped := bytes.ReplaceAll(buf[start:], []byte(`"`), []byte(`""`))
	return append(append(append(buf[:start], '"'), escaped...), '"')
}
