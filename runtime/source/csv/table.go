// Package csv reads and writes CSV and TSV files as tables.
//
// A table that is given by its path is read as people save such files: the header, the separator and the types are
// worked out. With USING csv, Spark's defaults hold instead.
package csv

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
)

var kind = files.Kind{Name: "csv", Extensions: []string{"csv", "tsv"}, New: newTable}

// Provider opens CSV tables.
var Provider = kind.Provider()

// Table returns the table in a CSV file, a folder of them, or the files that a glob matches.
// What the options leave open is worked out from the files.
func Table(path string, options ...source.Option) source.Table { return kind.Table(path, options...) }

// TableFS is [Table] for a path in fsys.
func TableFS(fsys fs.FS, path string, options ...source.Option) source.Table {
	return kind.TableFS(fsys, path, options...)
}

// table is the format of one table's files.
type table struct {
	textfile.Settings
	options source.Options
	dialect dialect
	// detect says that what the options leave open is worked out.
	detect                         bool
	header, inferTypes, byPosition bool
	nullText, emptyText            string
	decimalMark                    string
	datePattern, quoteAll          bool
	lineEnd                        string

	known     files.Cache[*file]
	surveying sync.Mutex
}

var ownOptions = []string{
	"sep", "delimiter", "quote", "escape", "comment", "header", "inferSchema", "enforceSchema", "preferDate",
	"ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace", "nullValue", "emptyValue", "nanValue", "positiveInf", "negativeInf",
	"quoteAll", "escapeQuotes", "charToEscapeQuoteEscaping", "unescapedQuoteHandling", "maxCharsPerColumn", "maxColumns",
	"detect", "decimalSeparator",
}

func newTable(d source.Definition) (files.Format, error) {
	settings, err := textfile.NewSettings(d, ownOptions...)
	if err != nil {
		return nil, err
	}
	o := textfile.OptionsOf(d.Options)
	t := &table{Settings: settings, options: d.Options, detect: o.Flag("detect", d.Detect)}
	t.header, t.inferTypes = o.Flag("header", t.detect), o.Flag("inferSchema", t.detect)
	t.byPosition = o.Flag("enforceSchema", !t.detect)
	t.nullText, t.emptyText, t.datePattern = o.Text("nullValue", ""), o.Text("emptyValue", ""), t.isSet("dateFormat")
	if t.decimalMark = o.Text("decimalSeparator", ""); !slices.Contains([]string{"", ".", ","}, t.decimalMark) {
		o.Reject("decimalSeparator", "a point or a comma")
	}
	t.quoteAll, t.lineEnd = o.Flag("quoteAll", false), o.Text("lineSep", "\n")
	t.dialect = t.dialectOf(o, d.Path)
	_, err = csvfmt.NewDecoder(o)
	return t, err
}

func (t *table) dialectOf(o *textfmt.Options, location string) dialect {
	mark := func(name, unset string) byte {
		char := o.Char(name, unset)
		if len(char) > 1 || char == "\n" || char == "\r" {
			o.Reject(name, "an ASCII character within a line")
		}
		return (char + "\x00")[0]
	}
	d := dialect{
		separator: cmp.Or(csvfmt.Delimiter(o), ","), quote: mark("quote", `"`), escape: mark("escape", `\`), comment: mark("comment", ""),
		// A stray quote would swallow the lines after it, so they are kept apart where no error would say so.
		multiLine:   o.Flag("multiLine", t.detect || t.Mode == textfmt.FailFast),
		trimLeading: o.Flag("ignoreLeadingWhiteSpace", false), trimTrailing: o.Flag("ignoreTrailingWhiteSpace", false),
		skipEmptyRows: t.detect,
	}
	if d.escape == 0 || t.works("escape") {
		d.escape = d.quote
	}
	if t.works("sep", "delimiter") && strings.Contains(strings.ToLower(path.Base(location))+".", ".tsv.") {
		d.separator = "\t"
	}
	if strings.ContainsAny(d.separator, "\r\n") || d.quote != 0 && strings.IndexByte(d.separator, d.quote) >= 0 {
		o.Reject("sep", "free of quotes and line breaks")
	}
	return d
}

func (t *table) isSet(names ...string) bool { return len(t.options.Without(names...)) < len(t.options) }

// works reports whether the option with these names is to be worked out.
func (t *table) works(names ...string) bool { return t.detect && !t.isSet(names...) }

func (t *table) writesLF() bool { return t.lineEnd == "\n" }

// quotesOnlyTexts reports whether the table's new files leave numbers bare, and quote the texts that look like them.
func (t *table) quotesOnlyTexts() bool { return t.detect && t.dialect.quote == '"' && !t.quoteAll }

func (t *table) newDecoder() *csvfmt.Decoder {
	decoder, _ := csvfmt.NewDecoder(textfile.OptionsOf(t.options)) // newTable has checked the options
	return decoder
}

// Statistics estimates the rows from the start of each file.
func (t *table) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return source.Statistics{}, err
	}
	return textfile.Statistics(found), nil
}
