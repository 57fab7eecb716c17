package textfile

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/lines"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// AppendRecord appends a row, with no end of line.
type AppendRecord func(cx *fn.Context, buf []byte, row value.List) ([]byte, error)

// Replacing returns the settings for a file that takes the name of another. It is compressed as that name promises,
// and keeps a byte-order mark, by which other programs tell the encoding.
func (s Settings) Replacing(ctx context.Context, old files.File) Settings {
	s.compression = cmp.Or(files.CodecOf(old.Name), s.compression)
	text, err := Settings{}.Open(ctx, old)
	switch {
	case err != nil: // a file that cannot be read can still be replaced
	case text.markSize > 0:
		s.Encoding = unicode.UTF8BOM
	case text.encoding != nil:
		s.Encoding = text.encoding
	}
	return s
}

// NewEncoder returns the encoder of a file with a record on each line, after a header unless that is nil.
func (s Settings) NewEncoder(w io.Writer, zone *time.Location, header []byte, record AppendRecord) (files.Encoder, error) {
	return s.NewParallelEncoder(w, zone, header, record, nil)
}

// NewParallelEncoder is [Settings.NewEncoder] on all cores. head spells the start of the file, and newRecord gives one more for the rest.
func (s Settings) NewParallelEncoder(
	w io.Writer, zone *time.Location, header []byte, head AppendRecord, newRecord func() AppendRecord,
) (files.Encoder, error) {
	e, err := s.newEncoder(w, zone, head)
	if err != nil {
		return nil, err
	}
	if header != nil {
		e.header = slices.Concat(header, []byte(s.lineEnd))
	}
	if newRecord != nil {
		e.lines.NewSpell = func() lines.Spell { return s.spell(zone, newRecord()) }
	}
	return e, nil
}

// NewFilteredEncoder is [Settings.NewEncoder] for lines that pass through a filter before they are encoded and compressed.
func (s Settings) NewFilteredEncoder(
	w io.Writer, zone *time.Location, filter func(io.Writer) io.WriteCloser, record AppendRecord,
) (files.Encoder, error) {
	e, err := s.newEncoder(w, zone, record)
	if err != nil {
		return nil, err
	}
	e.push(filter(e.lines.To))
	return e, nil
}

func (s Settings) newEncoder(w io.Writer, zone *time.Location, record AppendRecord) (*encoder, error) {
	e := &encoder{lines: lines.Writer{To: w, Head: s.spell(zone, record)}}
	if s.compression != "none" && s.compression != "uncompressed" && s.compression != "" {
		compressor, err := files.Compress(w, s.compression)
		if err != nil {
			return nil, err
		}
		e.push(compressor)
	}
	if s.Encoding != nil {
		e.push(transform.NewWriter(e.lines.To, s.Encoding.NewEncoder()))
	}
	return e, nil
}

func (s Settings) spell(zone *time.Location, record AppendRecord) lines.Spell {
	var cx fn.Context
	cx.Begin(fn.Settings{Zone: cmp.Or(zone, time.UTC)})
	var cells []vector.Cells
	return func(text []byte, columns []*vector.Vector, rows []vector.Row) (_ []byte, err error) {
		cells = vector.AppendCells(cells[:0], columns, rows)
		for _, i := range rows {
			cx.Reset()
			row := cx.NewList()
			for column := range cells {
				row.Add(cells[column].At(i))
			}
			text, err = record(&cx, text, cx.KeepList(&row))
			if err != nil {
				return text, err
			}
			text = append(text, s.lineEnd...)
		}
		return text, nil
	}
}

type encoder struct {
	lines  lines.Writer
	layers []io.Closer // innermost first
	header []byte      // until it is written
}

func (e *encoder) push(layer io.WriteCloser) {
	e.lines.To = layer
	e.layers = append(e.layers, layer)
}

func (e *encoder) Write(columns []*vector.Vector, rows []vector.Row) error {
	if err := e.writeHeader(); err != nil {
		return err
	}
	return e.lines.Write(columns, rows)
}

func (e *encoder) writeHeader() error {
	header := e.header
	e.header = nil
	if header == nil {
		return nil
	}
	_, err := e.lines.To.Write(header)
	return err
}

func (e *encoder) Finish() error {
	err := cmp.Or(e.writeHeader(), e.lines.Finish())
	for _, layer := range slices.Backward(e.layers) {
		err = cmp.Or(err, layer.Close())
	}
	return err
}
