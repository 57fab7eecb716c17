// Package csvfn is the SQL functions on lines of CSV.
package csvfn

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	decoders = textfmt.ByOptions(csv.NewDecoder)
	encoders = textfmt.ByOptions(csv.NewHexEncoder)
)

// From reads line as a struct of the result's type.
//
//sql:func $from_csv(line string, options any) ? +stable
func From(cx *fn.Context, t *types.Type, line string, options value.List) (value.Packed, error) {
	decoder, err := decoders.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	row, fault := decoder.Decode(cx, line, t)
	// A line that is empty or a comment is no record, so there is none to call corrupt.
	if fault != nil && (decoder.Mode == textfmt.FailFast || !decoder.Skips(line)) {
		row, err = decoder.Recover(cx, t, line, row, fault)
	}
	return row.V, err
}

// To returns row as a line of CSV, or NULL if the line would be empty.
//
//sql:func $to_csv(row any, options any) string +stable
func To(cx *fn.Context, row value.List, t *types.Type, options value.List) (string, bool, error) {
	encoder, err := encoders.Get(cx, string(options))
	if err != nil {
		return "", false, err
	}
	line, err := encoder.Append(cx, cx.Buffer(), row, t)
	return cx.Keep(line), len(line) > 0, err
}

// SchemaOf returns the type of line, in DDL.
//
//sql:func $schema_of_csv(line string, options any) string +stable
func SchemaOf(cx *fn.Context, line string, options value.List) (string, error) {
	decoder, err := decoders.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	var fields []types.Field
	for i, t := range decoder.Infer(cx, nil, line) {
		if t.Kind == types.NullKind {
			t = types.String
		}
		fields = append(fields, types.Field{Name: fmt.Sprint("_c", i), Type: t})
	}
	return types.Struct(fields...).SQL(), nil
}
