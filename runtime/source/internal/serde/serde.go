// Package serde reads and writes the text files of Hive's LazySimpleSerDe and OpenCSVSerde. The options of a table are
// the SerDe's own properties. As in Hive, each line is a row, and what is not a value of its column's type is NULL.
package serde

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Provider opens a table whose option [hive.SerDeOption] names the class. It knows more files for its own than the text source does.
var Provider = files.Kind{Name: "text", Extensions: []string{"", "txt", "csv", "tsv", "tbl", "dat"}, New: NewFormat}.Provider()

// ColumnsOption, if set, is how many of the table's columns the files hold. The others were added later, and are NULL.
const ColumnsOption = "columns.stored"

const headerOption = "skip.header.line.count"

// dialect is how a line holds a row.
type dialect interface {
	// split appends the texts of the first n fields of a line, or of as many as it has.
	split(cx *fn.Context, fields []string, line string, n int) []string
	// plain reports whether a field's text is its value as it stands.
	plain(text string) bool
	decode(cx *fn.Context, text string, t *types.Type) value.Cell
	// appendField appends a value, and a separator before it unless it is the first.
	appendField(cx *fn.Context, buf []byte, first bool, c value.Cell, t *types.Type) []byte
	// holds reports whether a column can have that type.
	holds(t *types.Type) bool
}

// format is the format of one table's files.
type format struct {
	textfile.Settings
	dialect
	headerLines, stored int

	known files.Cache[*textfile.File]
}

// NewFormat returns the format of such a table.
func NewFormat(d source.Definition) (_ files.Format, err error) {
	f, o := &format{}, d.Options
	encoding := source.Options{source.With("encoding", o.Text("serialization.encoding", "UTF-8"))}
	if f.Settings, err = textfile.NewSettings(source.Definition{Options: encoding}); err != nil {
		return nil, err
	}
	if f.headerLines, err = count(o, headerOption, 0); err != nil {
		return nil, err
	}
	if f.stored, err = count(o, ColumnsOption, len(d.Schema)-len(d.PartitionBy)); err != nil {
		return nil, err
	}
	switch class := o.Text(hive.SerDeOption, ""); class {
	case hive.DelimitedSerDe:
		f.dialect, err = newDelimited(o, f.stored)
	case hive.OpenCSVSerDe:
		f.dialect, err = newOpenCSV(o, f.stored)
	default:
		err = sqlerr.New("UNSUPPORTED_FEATURE", "the SerDe %q is not supported", class)
	}
	return f, err
}

func count(o source.Options, name string, unset int) (int, error) {
	n, err := strconv.Atoi(o.Text(name, strconv.Itoa(unset)))
	if err != nil || n < 0 {
		return 0, sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the property `%s` must be a whole number", name)
	}
	return n, nil
}

func (f *format) Schema(context.Context, []files.File) ([]types.Field, error) {
	return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "the files of a Hive text table do not name their columns")
}

// lineEnd, unlike that of other formats, takes CRLF for one break: an empty line is a row here.
func lineEnd(text string, from int) int {
	end := textfile.LineEnd(text, from)
	switch {
	case end < 0 || text[end-1] == '\n':
		return end
	case end == len(text):
		return -1
	case text[end] == '\n':
		return end + 1
	default:
		return end
	}
}

// lzoExtensions end the names of files that are compressed with LZO.
var lzoExtensions = []string{".lzo", ".lzo_deflate"}

func (f *format) sniff(ctx context.Context, listed files.File) (*textfile.File, error) {
	if codec := path.Ext(listed.Name); slices.Contains(lzoExtensions, codec) {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: text that is compressed as %s is not supported", listed.Name, codec)
	}
	file, err := f.Open(ctx, listed)
	if err != nil {
		return nil, err
	}
	file.Framing = lineEnd
	return file, file.Head(ctx, func(head string, whole bool) bool {
		file.Estimate(strings.Count(head, "\n"), len(head))
		start := 0
		for line := 0; line < f.headerLines && start >= 0; line++ {
			start = lineEnd(head, start)
		}
		file.Start = int64(start)
		if start < 0 && whole {
			file.Start = int64(len(head))
		}
		return start >= 0
	})
}

// Statistics estimates the rows from the start of each file.
func (f *format) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := f.known.Get(ctx, data.Files, f.sniff)
	if err != nil {
		return source.Statistics{}, err
	}
	return textfile.Statistics(found), nil
}

func (f *format) Extension() string { return ".txt" }

func (f *format) check(schema []types.Field) error {
	for _, column := range schema {
		if !f.holds(column.Type) {
			return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "a Hive text table cannot hold the column %s, which is %s",
				types.QuoteName(column.Name), column.Type.SQL())
		}
	}
	return nil
}

// NewEncoder reads each line back, and refuses a value that would return as another. Hive writes it, and damages the row.
func (f *format) NewEncoder(_ context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	if err := f.check(schema); err != nil {
		return nil, err
	}
	var fields []string
	return f.Settings.NewEncoder(w, zone, nil, func(cx *fn.Context, buf []byte, row value.List) ([]byte, error) {
		if f.headerLines > 0 { // only a row is refused, so that the table can start empty
			return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION",
				"a table with %s cannot be written: Hive would skip lines that Spark takes for rows", headerOption)
		}
		start := len(buf)
		for i, column := range schema {
			buf = f.appendField(cx, buf, i == 0, row.At(i), column.Type)
		}
		fields = f.split(cx, fields[:0], value.View(buf[start:]), len(schema))
		for i, column := range schema {
			if c := row.At(i); i < len(fields) && !f.returns(cx, fields[i], c, column.Type) || i >= len(fields) && !c.Null {
				return nil, errDamaged(column, c, zone)
			}
		}
		return buf, nil
	})
}

// returns allows for what the format has no way to say: which of two hours that a clock shows twice, and NULL in OpenCSV.
func (f *format) returns(cx *fn.Context, text string, c value.Cell, t *types.Type) bool {
	switch back := f.decode(cx, text, t); {
	case strings.ContainsAny(text, lineBreaks) || !utf8.ValidString(text):
		return false
	case c.Null:
		return back.Null || back.V == ""
	case back.Null:
		return false
	case t.Kind == types.TimestampKind || t.IsFloating():
		return true
	default:
		return back.V == c.V
	}
}

func errDamaged(column types.Field, c value.Cell, zone *time.Location) error {
	shown := string(cast.AppendOutput(nil, c, column.Type, cmp.Or(zone, time.UTC)))
	return sqlerr.New("TASK_WRITE_FAILED", "the value %.60q of %s would not be read back from this table's text",
		shown, types.QuoteName(column.Name)).
		Suggest("use Parquet; a delimited table holds its delimiters and line breaks if it is ESCAPED BY a character")
}
