package files

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/sqlc-go/sqlc-go/internal/base/inorder"
)

const (
	gzipLevel = 6
	// gzipHeader names DEFLATE, and no file, time or system.
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
	// gzipPart is the bytes that one goroutine compresses, and deflateWindow how far back a match may reach.
	gzipPart      = 512 << 10
	deflateWindow = 32 << 10
)

// gzipWriter compresses on all cores as pigz does: each part knows the end of the one before, and ends at a whole byte.
// So the file is a single member, which every reader reads to its end.
type gzipWriter struct {
	to      io.Writer
	filling *deflatePart
	running inorder.Queue[*deflatePart]
	crc     uint32
	size    uint32 // wraps around, as the format says
}

type deflatePart struct {
	before, text []byte
	compressed   bytes.Buffer
}

func newGzipWriter(to io.Writer) *gzipWriter {
	first := new(deflatePart)
	first.compressed.WriteString(gzipHeader)
	return &gzipWriter{to: to, filling: first}
}

func (w *gzipWriter) Write(text []byte) (int, error) {
	w.crc = crc32.Update(w.crc, crc32.IEEETable, text)
	w.size += uint32(len(text))
	for rest := text; len(rest) > 0; {
		if len(w.filling.text) == gzipPart {
			if err := w.rotate(); err != nil {
				return 0, err
			}
		}
		n := min(len(rest), gzipPart-len(w.filling.text))
		w.filling.text = append(w.filling.text, rest[:n]...)
		rest = rest[n:]
	}
	return len(text), nil
}

// rotate starts to compress the part that is full. The next is a new one until each core has two, and after that the oldest.
func (w *gzipWriter) rotate() (err error) {
	full, next := w.filling, new(deflatePart)
	if w.running.Len() >= 2*runtime.GOMAXPROCS(0) {
		if next, err = w.writeOldest(); err != nil {
			return err
		}
	}
	w.running.Start(full, func() error { return full.compress((*flate.Writer).Flush) })
	next.before = append(next.before[:0], full.text[gzipPart-deflateWindow:]...)
	next.text = next.text[:0]
	w.filling = next
	return nil
}

func (w *gzipWriter) writeOldest() (*deflatePart, error) {
	part, err := w.running.Oldest()
	if err == nil {
		_, err = part.compressed.WriteTo(w.to)
	}
	return part, err
}

var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, gzipLevel) // the level is valid
	return deflater
}}

func (p *deflatePart) compress(end func(*flate.Writer) error) error {
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	deflater.ResetDict(&p.compressed, p.before)
	if _, err := deflater.Write(p.text); err != nil {
		return err
	}
	return end(deflater)
}

func (w *gzipWriter) Close() error {
	last := w.filling
	w.running.Start(last, func() error { return last.compress((*flate.Writer).Close) })
	for w.running.Len() > 0 {
		if _, err := w.writeOldest(); err != nil {
			return err
		}
	}
	_, err := w.to.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, w.crc), w.size))
	return err
}
