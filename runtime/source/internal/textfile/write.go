package textfile

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	e, err := s.newEncoder(w, zone, record)
	if err != nil {
		return nil, err
	}
	if header != nil {
		e.buf = slices.Concat(header, []byte(s.lineEnd))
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
	e.push(filter(e.to))
	return e, nil
}

func (s Settings) newEncoder(w io.Writer, zone *time.Location, record AppendRecord) (*encoder, error) {
	e := &encoder{to: w, record: record, lineEnd: s.lineEnd}
	e.cx.Begin(fn.Settings{Zone: cmp.Or(zone, time.UTC)})
	if s.compression != "none" && s.compression != "uncompressed" && s.compression != "" {
		compressor, err := files.Compress(w, s.compression)
		if err != nil {
			return nil, err
		}
		e.push(compressor)
	}
	if s.Encoding != nil {
		e.push(transform.NewWriter(e.to, s.Encoding.NewEncoder()))
	}
	return e, nil
}

type encoder struct {
	to      io.Writer
	layers  []io.Closer // innermost first
	record  AppendRecord
	lineEnd string
	cx      fn.Context
	buf     []byte
}

func (e *encoder) push(layer io.WriteCloser) { e.to, e.layers = layer, append(e.layers, layer) }

func (e *encoder) Write(columns []*vector.Vector, rows []vector.Row) (err error) {
	for _, i := range rows {
		e.cx.Reset()
		row := e.cx.NewList()
		for _, column := range columns {
			row.Add(column.Cell(i))
		}
		if e.buf, err = e.record(&e.cx, e.buf, e.cx.KeepList(&row)); err != nil {
			return err
		}
		e.buf = append(e.buf, e.lineEnd...)
	}
	return e.flush()
}

func (e *encoder) flush() error {
	_, err := e.to.Write(e.buf)
	e.buf = e.buf[:0]
	return err
}

func (e *encoder) Finish() error {
	err := e.flush()
	for _, layer := range slices.Backward(e.layers) {
		err = cmp.Or(err, layer.Close())
	}
	return err
}
