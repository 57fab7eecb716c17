// Package csv reads and writes CSV and TSV files as tables.
//
// A table that is given by its path is read as people save such files: the header, the separator and the types are
// worked out. With USING csv, Spark's defaults hold instead.
package csv

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
)

var kind = files.Kind{Name: "csv", Extensions: []string{"csv", "tsv", "tab", "psv"}, Lines: true, New: newTable}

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
	// columnMarks has the decimal marks that are set for single columns, by their names in lower case.
	columnMarks map[string]string
	// skipRows counts lines above the table. headerRows and skipFooter count records.
	skipRows, headerRows, skipFooter int
	datePattern, quoteAll            bool
	lineEnd                          string

	known     files.Cache[*file]
	surveying sync.Mutex
}

var ownOptions = []string{
	"sep", "delimiter", "quote", "escape", "comment", "header", "inferSchema", "enforceSchema", "preferDate",
	"ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace", "nullValue", "emptyValue", "nanValue", "positiveInf", "negativeInf",
	"quoteAll", "escapeQuotes", "charToEscapeQuoteEscaping", "unescapedQuoteHandling", "maxCharsPerColumn", "maxColumns",
	"detect", "decimalSeparator", "skipRows", "headerRows", "skipFooter", textfmt.WholeOption,
}

// columnMarkPrefix starts the name of the option that sets the decimal mark of the column whose name follows.
const columnMarkPrefix = "decimalSeparator."

func newTable(d source.Definition) (files.Format, error) {
	markOptions := columnMarkOptions(d.Options)
	settings, err := textfile.NewSettings(d, slices.Concat(ownOptions, markOptions)...)
	if err != nil {
		return nil, err
	}
	o := textfile.OptionsOf(d.Options)
	t := &table{Settings: settings, options: d.Options, detect: o.Flag("detect", d.Detect)}
	t.header, t.inferTypes = o.Flag("header", t.detect), o.Flag("inferSchema", t.detect)
	t.byPosition = o.Flag("enforceSchema", !t.detect)
	t.nullText, t.emptyText, t.datePattern = o.Text("nullValue", ""), o.Text("emptyValue", ""), t.isSet("dateFormat")
	t.readMarks(o, markOptions)
	t.readMargins(o)
	t.quoteAll, t.lineEnd = o.Flag("quoteAll", false), o.Text("lineSep", "\n")
	t.dialect = t.dialectOf(o, d.Path)
	_, err = csvfmt.NewDecoder(o)
	if whole := textfmt.NewWholeColumn(o); whole != "" {
		return wholeTable{textfile.Whole{Column: whole, Recovery: t.Recovery}, t}, err
	}
	return t, err
}

func columnMarkOptions(options source.Options) (names []string) {
	for _, option := range options {
		if len(option.Name) > len(columnMarkPrefix) && strings.EqualFold(option.Name[:len(columnMarkPrefix)], columnMarkPrefix) {
			names = append(names, option.Name)
		}
	}
	return names
}

func (t *table) readMarks(o *textfmt.Options, ofColumns []string) {
	markIn := func(option string) string {
		mark := o.Text(option, "")
		if !slices.Contains([]string{"", ".", ","}, mark) {
			o.Reject(option, "a point or a comma")
		}
		return mark
	}
	t.decimalMark = markIn("decimalSeparator")
	t.columnMarks = map[string]string{}
	for _, option := range ofColumns {
		if !t.detect {
			o.Reject("detect", "true if `"+option+"` is set")
		}
		t.columnMarks[strings.ToLower(option[len(columnMarkPrefix):])] = markIn(option)
	}
}

// markOf returns the decimal mark that the options give a column, or "".
func (t *table) markOf(column string) string {
	if len(t.columnMarks) == 0 {
		return t.decimalMark
	}
	return cmp.Or(t.columnMarks[strings.ToLower(column)], t.decimalMark)
}

func (t *table) readMargins(o *textfmt.Options) {
	count := func(option string, least, most int) int {
		n, err := strconv.Atoi(o.Text(option, strconv.Itoa(least)))
		if err != nil || n < least || n > most {
			o.Reject(option, fmt.Sprintf("a whole number from %d to %d", least, most))
		}
		return n
	}
	const mostSkipped = 10_000
	t.skipRows = count("skipRows", 0, mostSkipped)
	t.skipFooter = count("skipFooter", 0, mostSkipped)
	t.headerRows = count("headerRows", 1, longestPreamble)
	if t.isSet("headerRows") && !t.header {
		o.Reject("header", "true if `headerRows` is set")
	}
}

// hasMargins reports whether the options leave out rows that a file which we write would not have.
func (t *table) hasMargins() bool { return t.skipRows > 0 || t.skipFooter > 0 || t.headerRows > 1 }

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
	if t.works("sep", "delimiter") {
		d.separator = cmp.Or(separatorByName(path.Base(location)), d.separator)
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
