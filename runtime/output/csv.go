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
	var header []byte
	for i, field := range schema {
		if i > 0 {
			header = append(header, ',')
		}
		header = quoteField(append(header, field.Name...), len(header))
	}
	appendCell := func(buf []byte, column int, c value.Cell) []byte {
		switch t := schema[column].Type; {
		case c.Null:
			return buf
		case t.IsNested():
			return quoteField(appendJSON(buf, c, t, zone), len(buf))
		case t.Kind == types.BinaryKind:
			return quoteField(base64.StdEncoding.AppendEncode(buf, value.Bytes(c.V)), len(buf))
		default:
			return quoteField(cast.AppendString(buf, c.V, t, zone), len(buf))
		}
	}
	return &lines{w: w, buf: append(header, '\n'), separator: ',', appendCell: appendCell}
}

// quoteField puts the field that runs from start to the end of buf in quotes, if it needs them.
func quoteField(buf []byte, start int) []byte {
	if len(buf) > start && !bytes.ContainsAny(buf[start:], ",\"\r\n") {
		return buf
	}
	escaped := bytes.ReplaceAll(buf[start:], []byte(`"`), []byte(`""`))
	return append(append(append(buf[:start], '"'), escaped...), '"')
}
