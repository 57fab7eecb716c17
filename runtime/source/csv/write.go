package csv

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	csvfmt "github.com/sqlc-go/sqlc-go/runtime/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (t *table) Extension() string {
	if t.detect && t.dialect.separator == "\t" {
		return ".tsv" + t.Settings.Extension()
	}
	return ".csv" + t.Settings.Extension()
}

// NewEncoder writes what the same options read back. So, unlike Spark, it trims no blanks unless it is told to.
func (t *table) NewEncoder(_ context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	names, texts := make([]value.Cell, len(schema)), make([]types.Field, len(schema))
	for i, f := range schema {
		if f.Type.IsNested() || f.Type.Kind == types.BinaryKind || f.Type.Kind == types.NullKind || f.Type.Kind == types.CalendarKind {
			return nil, sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "CSV cannot hold the column %s, which is %s",
				types.QuoteName(f.Name), f.Type.SQL())
		}
		names[i], texts[i].Type = value.Some(f.Name), types.String
	}
	if t.decimalMark == "," {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "decimal commas cannot be written")
	}
	options := append(source.Options{
		source.With("sep", strings.ReplaceAll(t.dialect.separator, `\`, `\\`)),
		source.With("escape", string(t.dialect.escape)),
		source.With("ignoreLeadingWhiteSpace", "false"),
		source.With("ignoreTrailingWhiteSpace", "false"),
	}, t.options...)
	encoder, err := csvfmt.NewEncoder(textfile.WritingOptions(options))
	if err != nil {
		return nil, err
	}
	var header []byte
	if t.header {
		if header, err = encoder.Append(new(fn.Context), nil, value.ListOf(names...), types.Struct(texts...)); err != nil {
			return nil, err
		}
	}
	record, reader := types.Struct(schema...), cutter{dialect: t.dialect}
	return t.Settings.NewEncoder(w, zone, header, func(cx *fn.Context, buf []byte, row value.List) ([]byte, error) {
		start := len(buf)
		buf, err := encoder.Append(cx, buf, row, record)
		if line := value.View(buf[start:]); reader.isFiller(line) {
			return t.quoteFirstField(buf[:start], strings.Clone(line)), err
		}
		return buf, err
	})
}

// quoteFirstField appends a line that a reader would otherwise skip, such as that of one NULL.
func (t *table) quoteFirstField(buf []byte, line string) []byte {
	first, _, _ := strings.Cut(line, t.dialect.separator)
	buf = append(append(append(buf, t.dialect.quote), first...), t.dialect.quote)
	return append(buf, line[len(first):]...)
}
