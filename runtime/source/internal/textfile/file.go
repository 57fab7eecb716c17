// Package textfile is what the CSV and JSON sources share: it turns files into blocks of whole records for workers to
// parse at once, converts the common spellings of values, and says where a record is malformed.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// File is a file of records. Offsets count the bytes of its text: decompressed, in UTF-8, after any byte-order mark.
// Its format sets the exported fields before it is scanned.
type File struct {
	files.File
	// Start is the offset of the first record.
	Start   int64
	Framing Framing
	// Rows is an estimate.
	Rows int64

	decompress files.Decompressor
	encoding   encoding.Encoding // nil for UTF-8
	markSize   int64

	mutex   sync.Mutex
	begins  []int64        // of the splits, as far as they are settled
	guesses map[int]extent // by split
}

const byteOrderMark = "\uFEFF"

// Open finds how a file is stored. A nil encoding is UTF-8, and a byte-order mark overrules any.
func Open(listed files.File, charset encoding.Encoding) (*File, error) {
	f := &File{File: listed}
	magic, _, err := f.read(16)
	if err != nil {
		return nil, err
	}
	if f.decompress = files.DecompressorFor(magic); f.decompress != nil {
		if magic, _, err = f.read(16); err != nil {
			return nil, err
		}
	}
	switch {
	case strings.HasPrefix(magic, byteOrderMark):
		f.markSize = int64(len(byteOrderMark))
	case strings.HasPrefix(magic, "\xff\xfe"), strings.HasPrefix(magic, "\xfe\xff"):
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	default:
		f.encoding = charset
	}
	return f, nil
}

// seekable reports whether the text can be read from any offset.
func (f *File) seekable() bool { return f.decompress == nil && f.encoding == nil }

// stream is a file's text from its start.
type stream struct {
	io.Reader
	closers []io.Closer
}

func (s *stream) Close() (err error) {
	for _, closer := range s.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

func (f *File) stream() (*stream, error) {
	opened, err := f.Open()
	if err != nil {
		return nil, err
	}
	s := &stream{io.NewSectionReader(opened, 0, f.Size), []io.Closer{opened}}
	if f.decompress != nil {
		plain, err := f.decompress(bufio.NewReaderSize(s.Reader, headSize))
		if err != nil {
			return nil, files.Error(f.Name, errors.Join(err, s.Close()))
		}
		s.Reader, s.closers = plain, append(s.closers, plain)
	}
	if _, err := io.CopyN(io.Discard, s.Reader, f.markSize); err != nil {
		return nil, files.Error(f.Name, errors.Join(err, s.Close()))
	}
	if f.encoding != nil {
		s.Reader = transform.NewReader(bufio.NewReaderSize(s.Reader, headSize), f.encoding.NewDecoder())
	}
	return s, nil
}

// read returns the first n bytes of the text, and whether there are no more.
func (f *File) read(n int) (text string, whole bool, err error) {
	s, err := f.stream()
	if err != nil {
		return "", false, err
	}
	defer s.Close()
	var head bytes.Buffer
	head.Grow(min(n, int(min(f.Size, maxRecord))) + bytes.MinRead)
	if _, err := head.ReadFrom(io.LimitReader(s, int64(n))); err != nil {
		return "", false, files.Error(f.Name, err)
	}
	return head.String(), head.Len() < n, nil
}

const headSize = 128 << 10

// Head calls enough with ever more of the start of the text, until it is satisfied or has had the whole.
func (f *File) Head(enough func(head string, whole bool) bool) error {
	for n := headSize; n <= maxRecord; n *= 2 {
		head, whole, err := f.read(n)
		if err != nil {
			return err
		}
		if at := strings.IndexByte(head[:min(len(head), 8)], 0); at >= 0 {
			return f.errEncoding(int64(at))
		}
		if enough(head, whole) || whole {
			return nil
		}
	}
	return f.errTooLong(0)
}

// Estimate sets Rows from the number of records in a sample of that many bytes.
func (f *File) Estimate(records, size int) {
	const usualCompression = 4
	if f.Rows = f.Size * int64(records) / int64(max(size, 1)); f.decompress != nil {
		f.Rows *= usualCompression
	}
	f.Rows = max(f.Rows, int64(records))
}

// Place returns FILE:LINE:COLUMN for an offset. It reads the file again, so that scans need not count lines.
func (f *File) Place(offset int64) string {
	s, err := f.stream()
	if err != nil {
		return f.Name
	}
	defer s.Close()
	line, column, previous := 1, 1, byte(0)
	for before, buf := io.LimitReader(s, offset), make([]byte, headSize); err == nil; {
		var n int
		n, err = before.Read(buf)
		for _, c := range buf[:n] {
			if c == '\r' || c == '\n' && previous != '\r' {
				line, column = line+1, 1
			} else if c != '\n' && utf8.RuneStart(c) {
				column++
			}
			previous = c
		}
	}
	return fmt.Sprintf("%s:%d:%d", f.Name, line, column)
}

// CheckText fails unless text, which is at that offset, is UTF-8.
func (f *File) CheckText(text string, offset int64) error {
	if utf8.ValidString(text) {
		return nil
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
			return f.errEncoding(offset + int64(i))
		}
	}
	return nil
}

func (f *File) errEncoding(offset int64) error {
	return sqlerr.New("MALFORMED_CHARACTER_CODING", "%s is not UTF-8 text: "+
		"set the option `encoding` to the file's, such as windows-1252 or UTF-16LE", f.Place(offset))
}

func (f *File) errTooLong(offset int64) error {
	return sqlerr.New("FAILED_READ_FILE.NO_HINT", "a record at or soon after %s is longer than %d MiB, or a quote is not closed",
		f.Place(offset), maxRecord>>20)
}
