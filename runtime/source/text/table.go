// Package text reads and writes files of lines, as Spark's text source does. Each line is a row with the one column value.
package text

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/serde"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var kind = files.Kind{Name: "text", Extensions: []string{"txt"}, Lines: true, New: newTable}

// Provider opens tables of lines.
var Provider = kind.Provider()

// Table returns the lines of a file, a folder of them, or the files that a glob matches.
func Table(path string, options ...source.Option) source.Table { return kind.Table(path, options...) }

// TableFS is [Table] for a path in fsys.
func TableFS(fsys fs.FS, path string, options ...source.Option) source.Table {
	return kind.TableFS(fsys, path, options...)
}

// table is the format of one table's files.
type table struct {
	textfile.Settings
	// lineEnd is "" if LF, CRLF and CR all end a line.
	lineEnd string
	// whole says that a file is one row.
	whole bool

	known files.Cache[*textfile.File]
}

func newTable(d source.Definition) (_ files.Format, err error) {
	if _, isHives := d.Options.Lookup(hive.SerDeOption); isHives {
		return serde.NewFormat(d)
	}
	if err := d.Options.AllowInFiles("wholetext", "lineSep", "compression", "codec", "encoding", "charset"); err != nil {
		return nil, err
	}
	t := new(table)
	if t.whole, err = d.Options.Flag("wholetext"); err != nil {
		return nil, err
	}
	lineEnd, isSet := d.Options.Lookup("lineSep")
	if isSet && lineEnd == "" {
		return nil, sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the option `lineSep` must not be empty")
	}
	d.Options = d.Options.Without("wholetext", "lineSep")
	t.Settings, err = textfile.NewSettings(d)
	if isSet {
		t.lineEnd, t.Settings = lineEnd, t.WithLineEnd(lineEnd)
	}
	return t, err
}

func (t *table) Schema(context.Context, []files.File) ([]types.Field, error) {
	return []types.Field{{Name: "value", Type: types.String, Nullable: true}}, nil
}

func checkColumns(columns []types.Field) error {
	if len(columns) > 1 {
		return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "a text file holds one column, not %d", len(columns))
	}
	if len(columns) == 1 && columns[0].Type.Kind != types.StringKind {
		return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "a text file cannot hold the column %s, which is %s",
			types.QuoteName(columns[0].Name), columns[0].Type.SQL())
	}
	return nil
}

func (t *table) sniff(ctx context.Context, listed files.File) (*textfile.File, error) {
	f, err := t.Open(ctx, listed)
	if err != nil {
		return nil, err
	}
	f.Framing = t.recordEnd
	return f, f.Head(ctx, func(head string, _ bool) bool {
		f.Estimate(strings.Count(head, "\n")+1, len(head))
		if t.whole {
			f.Rows = 1
		}
		return true
	})
}

// Statistics estimates the rows from the start of each file.
func (t *table) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return source.Statistics{}, err
	}
	return textfile.Statistics(found), nil
}

func (t *table) Extension() string { return ".txt" + t.Settings.Extension() }

// NewEncoder writes each text as it is, and an empty line for NULL, as Spark does.
func (t *table) NewEncoder(_ context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	if err := checkColumns(schema); err != nil {
		return nil, err
	}
	return t.Settings.NewEncoder(w, zone, nil, func(_ *fn.Context, buf []byte, row value.List) ([]byte, error) {
		if row.Len() == 0 || row.At(0).Null {
			return buf, nil
		}
		return append(buf, row.At(0).V...), nil
	})
}
