package output

import (
	"io"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/lines"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// JSON is JSON Lines: an object for each row. Numbers keep all their digits, timestamps are ISO 8601, and binary is Base64.
func JSON(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return jsonLines(w, schema, zone)
}

// jsonFile is [JSON] on all cores, so it holds back some rows until Finish.
func jsonFile(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	spell := jsonLines(nil, schema, zone).spell
	return &lines.Writer{To: w, Head: spell, NewSpell: func() lines.Spell { return spell }}
}

func jsonLines(w io.Writer, schema []types.Field, zone *time.Location) *lineFormat {
	labels := make([][]byte, len(schema))
	printers := make([]func([]byte, value.Cell) []byte, len(schema))
	for i, field := range schema {
		printers[i] = json.PreparePrint(field.Type, zone)
		labels[i] = json.PrintName(nil, field.Name)
	}
	appendMember := func(buf []byte, column int, c value.Cell) []byte {
		buf = append(buf, labels[column]...)
		return printers[column](buf, c)
	}
	return &lineFormat{w: w, open: "{", close: "}", separator: ',', appendCell: appendMember}
}
