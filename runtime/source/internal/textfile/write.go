package textfile

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// AppendRecord appends a row, with no end of line.
type AppendRecord func(cx *fn.Context, buf []byte, row value.List) ([]byte, error)

// NewEncoder returns the encoder of a file with a record on each line, after a header unless that is nil.
func (s Settings) NewEncoder(w io.Writer, zone *time.Location, header []byte, record AppendRecord) (files.Encoder, error) {
	e := &encoder{to: w, record: record, lineEnd: s.lineEnd}
	e.cx.Begin(fn.Settings{Zone: cmp.Or(zone, time.UTC)})
	switch s.compression {
	case "gzip":
		e.push(gzip.NewWriter(w))
	case "zstd":
		compressor, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		e.push(compressor)
	case "bzip2":
		return nil, sqlerr.New("CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION", "bzip2 cannot be written; gzip and zstd can")
	}
	if s.Encoding != nil {
		e.push(transform.NewWriter(e.to, s.Encoding.NewEncoder()))
	}
	if header != nil {
		e.buf = slices.Concat(header, []byte(s.lineEnd))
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
