package csv

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// checkedEncoder writes a file that can carry no mark. It fails rather than leave one in which a row would not be taken for data.
type checkedEncoder struct {
	files.Encoder
	writer
	header []byte
	// excerpt is the file without its middle, at which no reader looks. The lines from headEnd to middleEnd go next.
	excerpt            []byte
	headEnd, middleEnd int
	rows               int
	repeatsHeader      bool
}

func (w writer) newCheckedEncoder(to io.Writer, zone *time.Location, header []byte, record textfile.AppendRecord) (_ files.Encoder, err error) {
	e := &checkedEncoder{writer: w, header: header}
	if header != nil {
		e.excerpt = slices.Concat(header, []byte("\n"))
	}
	e.Encoder, err = w.style.storage.NewEncoder(to, zone, header, func(cx *fn.Context, buf []byte, row value.List) ([]byte, error) {
		start := len(buf)
		buf, err := record(cx, buf, row)
		e.keep(buf[start:])
		return buf, err
	})
	return e, err
}

func (e *checkedEncoder) keep(line []byte) {
	e.rows++
	e.repeatsHeader = e.repeatsHeader || bytes.Equal(line, e.header)
	e.excerpt = append(e.excerpt, line...)
	e.excerpt = append(e.excerpt, '\n')
	switch {
	case e.rows <= sampleRows:
		e.headEnd, e.middleEnd = len(e.excerpt), len(e.excerpt)
	case len(e.excerpt)-e.middleEnd > mostSummed:
		e.excerpt = slices.Delete(e.excerpt, e.headEnd, e.middleEnd)
		e.middleEnd = len(e.excerpt)
	}
}

func (e *checkedEncoder) Finish() error {
	if cause, remedy := e.misjudgement(); cause != "" {
		return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "%s", cause).Suggest("%s", e.Advise(remedy))
	}
	return e.Encoder.Finish()
}

// misjudgement returns what a reader would get wrong, or "", and the option that would keep it from that.
func (e *checkedEncoder) misjudgement() (cause string, remedy source.Option) {
	text := value.View(e.excerpt)
	f := &file{File: new(textfile.File)}
	var rows []row
	f.dialect, rows = e.chooseDialect("", text, true, false)
	if len(rows) == 0 {
		return "", remedy
	}
	l := e.layoutOf(text, rows, true)
	isPlain := l.doubt == nil && l.preamble == 0
	if !e.style.header && (!isPlain || l.headerRows > 0) {
		return "the file has no header, and its new first row would be read as one", source.With("header", "false")
	}
	if e.style.header && (!isPlain || l.headerRows != 1) {
		return "the file's new first rows would not be read as a header and data", source.With("detect", "false")
	}
	e.takeHeader(f, l)
	e.takeBody(f, text, l)
	if e.repeatsHeader && f.headerLine != "" {
		return "a new row is the same as the header, and would be left out", source.With("detect", "false")
	}
	if f.body != nil {
		body := textfile.Block{Text: text[f.Start:], Offset: f.Start}
		if end, unsure := f.footerStart(body); unsure != nil || end < len(body.Text) {
			return "the file's new last row would be read as a footer", withCount("skipFooter", 0)
		}
	}
	return "", remedy
}
