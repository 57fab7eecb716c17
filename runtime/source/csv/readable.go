package csv

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/search"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// These refuse to write what the table would read wrongly, or not at all.

func errUnreadable(what, cause string) *sqlerr.Error {
	return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "%s would not be read back from CSV: %s", what, cause)
}

// checkTexts checks the strings of a row, and observes them.
func (e *lineEncoder) checkTexts(row value.List) error {
	for i, c := range row.All() {
		field := e.record.Fields[i]
		if c.Null || field.Type.Kind != types.StringKind {
			continue
		}
		if cause := e.faultOf(string(c.V)); cause != "" {
			return errUnreadable("a value of column "+types.QuoteName(field.Name), cause)
		}
		if e.texts != nil {
			e.texts.Observe(i, string(c.V))
		}
	}
	return nil
}

var lineEnds = search.NewSet("\r\n")

// faultOf returns why a text cannot be written, or "".
func (e *lineEncoder) faultOf(text string) string {
	switch {
	case !utf8.ValidString(text):
		return "it is not valid UTF-8; make_valid_utf8 or base64 gives a text that is"
	case !e.dialect.multiLine && lineEnds.OccursIn(text):
		return "it has a line break, which needs the option `multiLine` set to true"
	case text != "" && text == e.nullText:
		return "it is the text that the option `nullValue` gives to NULL"
	}
	return ""
}

// checkLine checks the next line of the file.
func (e *lineEncoder) checkLine(line []byte) error {
	start := e.written
	e.written += len(line) + len("\n")
	if e.dialect.quote != 0 && start >= textfile.EncodingProbe {
		return nil
	}
	switch at := bytes.IndexByte(line, 0); {
	case at < 0:
		return nil
	case e.dialect.quote == 0: // the encoder has put NUL for each quote
		shown := textfmt.Excerpt(strings.ReplaceAll(string(line), "\x00", `"`))
		return errUnreadable("the line "+shown, "it needs quotes, and the option `quote` is empty")
	case start+at < textfile.EncodingProbe:
		return errUnreadable("a text with the character U+0000", "at the start of a file, it looks like UTF-16")
	}
	return nil
}

// unmarkedEncoder writes a file that can carry no mark, and fails if its texts turn out to need one.
type unmarkedEncoder struct {
	files.Encoder
	texts *csvfmt.Texts
}

func (e unmarkedEncoder) Finish() error {
	if e.texts.NeedMark() {
		return errUnmarked("an empty string, or a column of texts that look like numbers, times or booleans,")
	}
	return e.Encoder.Finish()
}

func errUnmarked(what string) error {
	return errUnreadable(what, "this file has no way to tell it from other values").
		Suggest("write to a folder, or to a file with a header, and leave the options for quotes and line ends unset")
}
