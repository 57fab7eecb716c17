// Package json reads JSON Lines and JSON arrays as tables, and writes JSON Lines. Each object is a row.
package json

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
)

var kind = files.Kind{Name: "json", Extensions: []string{"json", "jsonl", "ndjson", "geojson"}, Lines: true, New: newTable}

// Provider opens JSON tables.
var Provider = kind.Provider()

// Table returns the table in a JSON file, a folder of them, or the files that a glob matches.
func Table(path string, options ...source.Option) source.Table { return kind.Table(path, options...) }

// TableFS is [Table] for a path in fsys.
func TableFS(fsys fs.FS, path string, options ...source.Option) source.Table {
	return kind.TableFS(fsys, path, options...)
}

// table is the format of one table's files.
type table struct {
	textfile.Settings
	options source.Options
	syntax  jsonfmt.Syntax
	// A file is read a line at a time if mayBeLines allows and its start looks so, or if mayBeDocument does not allow.
	mayBeLines, mayBeDocument     bool
	scalarsAsStrings, datePattern bool
	preferDecimal, ignoreCase     bool
	// foldsNames says that members whose names differ only in case are inferred as one, unless an object has both.
	foldsNames bool
	// detect says that the table is given by its path, and so need not keep to Spark's defaults.
	detect bool

	known     files.Cache[*file]
	surveying sync.Mutex
}

var ownOptions = []string{
	"allowComments", "allowUnquotedFieldNames", "allowSingleQuotes", "allowNumericLeadingZeros", "allowNonNumericNumbers",
	"allowBackslashEscapingAnyCharacter", "allowUnquotedControlChars", "primitivesAsString", "prefersDecimal", "inferTimestamp",
	"dropFieldIfAllNull", "ignoreNullFields", "pretty", "writeNonAsciiCharacterAsCodePoint", "inferSchema", "ignoreCase",
	textfmt.WholeOption,
}

func newTable(d source.Definition) (files.Format, error) {
	settings, err := textfile.NewSettings(d, ownOptions...)
	if err != nil {
		return nil, err
	}
	o := textfile.OptionsOf(d.Options)
	t := &table{Settings: settings, options: d.Options, syntax: jsonfmt.SyntaxOf(o)}
	t.mayBeLines, t.mayBeDocument = !o.Flag("multiLine", false), o.Flag("multiLine", true)
	t.scalarsAsStrings, t.preferDecimal = o.Flag("primitivesAsString", false), o.Flag("prefersDecimal", false)
	t.ignoreCase = o.Flag("ignoreCase", false)
	t.detect = d.Detect
	t.foldsNames = o.Flag("ignoreCase", d.Detect)
	_, t.datePattern = o.Lookup("dateFormat")
	_, err = jsonfmt.NewInferrer(o)
	if whole := textfmt.NewWholeColumn(o); whole != "" {
		return wholeTable{textfile.Whole{Column: whole, Recovery: t.Recovery}, t}, err
	}
	return t, cmp.Or(err, o.Err())
}

// file is a file with what its start says about it.
type file struct {
	*textfile.File
	// lines says that no record spans two. If one may, array says whether the records stand in arrays.
	lines, array bool

	shape *shape // of its records, once it has been surveyed
}

func (t *table) sniff(ctx context.Context, listed files.File) (*file, error) {
	text, err := t.Open(ctx, listed)
	if err != nil {
		return nil, err
	}
	f := &file{File: text}
	parser := jsonfmt.Parser{Syntax: t.syntax}
	err = text.Head(ctx, func(head string, _ bool) bool {
		start := head[parser.SkipBlanks(head):]
		f.array = strings.HasPrefix(start, "[")
		f.lines = !t.mayBeDocument || t.mayBeLines && t.startsWithLine(start)
		if f.lines {
			f.Estimate(strings.Count(head, "\n")+1, len(head))
			f.MostlySound = areMostlyObjects(head)
		} else {
			f.Estimate(strings.Count(head, "}"), len(head))
		}
		return start != ""
	})
	if !f.lines {
		f.Framing = t.recordEnd
	}
	return f, err
}

// startsWithLine reports whether head seems to be JSON Lines, perhaps with a first record that is malformed.
func (t *table) startsWithLine(head string) bool {
	end := textfile.LineEnd(head, 0)
	if end < 0 {
		return head == "" || head[0] != '[' && t.Mode != textfmt.FailFast
	}
	parser := jsonfmt.Parser{Syntax: t.syntax}
	first, err := parser.Parse(head)
	if fault, failed := errors.AsType[*jsonfmt.SyntaxError](err); failed {
		second := strings.TrimLeft(head[end:], "\r\n")
		return fault.Offset <= len(head)-len(second) && strings.HasPrefix(second, "{")
	}
	_, firstEnd := first.Bounds()
	return firstEnd <= end
}

// areMostlyObjects reports whether most lines start and end as an object does.
func areMostlyObjects(head string) bool {
	balance := 0
	for line := range strings.Lines(head) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") && strings.HasSuffix(line, "}") {
			balance++
		} else if line != "" {
			balance--
		}
	}
	return balance > 0
}

// recordEnd is the framing of objects that may span lines. Brackets need no counting: only objects are records.
func (t *table) recordEnd(text string, from int) int {
	parser := jsonfmt.Parser{Syntax: t.syntax}
	for pos, depth := 0, 0; pos < len(text); pos++ {
		switch c := text[pos]; c {
		case '{':
			depth++
		case '}':
			if depth = max(depth-1, 0); depth == 0 && pos >= from {
				return pos + 1
			}
		case '"', '\'':
			for pos++; pos < len(text) && text[pos] != c; pos++ {
				if text[pos] == '\\' {
					pos++
				}
			}
		case '/':
			comment := parser.SkipBlanks(text[pos:])
			if comment == 0 && t.syntax.Comments {
				return -1
			}
			pos += max(comment-1, 0)
		}
	}
	return -1
}

// Statistics estimates the rows from the start of each file.
func (t *table) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return source.Statistics{}, err
	}
	return textfile.Statistics(found), nil
}
