// Package textfile is what the CSV and JSON sources share: it turns files into blocks of whole records for workers to
// parse at once, converts the common spellings of values, and says where a record is malformed.
package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source"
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
	// Tail is how many bytes of its end are kept in its last block, where a format looks for a footer.
	Tail int64
	// MostlySound says that most of its first records are well formed, so that a lenient mode would keep most of the data.
	MostlySound bool

	advisor    Advisor
	decompress files.Decompressor
	encoding   encoding.Encoding // nil for UTF-8
	markSize   int64
	live       *liveText // nil unless the file is a stream

	mutex   sync.Mutex
	begins  []int64        // of the splits, as far as they are settled
	guesses map[int]extent // by split
}

const byteOrderMark = "\uFEFF"

// Open finds how a file is stored. A byte-order mark overrules the option `encoding`.
func (s Settings) Open(ctx context.Context, listed files.File) (*File, error) {
	f := &File{File: listed, advisor: s.Advisor}
	if from := listed.Stream(); from != nil {
		f.live = newLiveText(ctx, f, from, s.Encoding)
		return f, nil
	}
	magic, _, err := f.read(ctx, 16)
	if err != nil {
		return nil, err
	}
	if f.decompress = files.DecompressorFor(f.Name, magic); f.decompress != nil {
		if magic, _, err = f.read(ctx, 16); err != nil {
			return nil, err
		}
	}
	switch {
	case strings.HasPrefix(magic, byteOrderMark):
		f.markSize = int64(len(byteOrderMark))
	case strings.HasPrefix(magic, "\xff\xfe"), strings.HasPrefix(magic, "\xfe\xff"):
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	default:
		f.encoding = s.Encoding
	}
	return f, nil
}

// seekable reports whether the text can be read from any offset.
func (f *File) seekable() bool { return f.decompress == nil && f.encoding == nil && f.live == nil }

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

func (f *File) stream(ctx context.Context) (*stream, error) {
	opened, err := f.Open(ctx)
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
func (f *File) read(ctx context.Context, n int) (text string, whole bool, err error) {
	s, err := f.stream(ctx)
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

// EncodingProbe is the number of bytes at the start of a text in which a NUL shows that it is not UTF-8.
const EncodingProbe = 8

// Head calls enough with ever more of the start of the text, until it is satisfied or has had the whole.
func (f *File) Head(ctx context.Context, enough func(head string, whole bool) bool) error {
	if f.live != nil {
		return f.live.head(enough)
	}
	for n := range growingSizes(ctx, headSize) {
		head, whole, err := f.read(ctx, int(n))
		if err != nil {
			return err
		}
		if at := strings.IndexByte(head[:min(len(head), EncodingProbe)], 0); at >= 0 {
			return f.errEncoding(ctx, int64(at))
		}
		if enough(head, whole) || whole {
			return nil
		}
	}
	return f.errTooLong(ctx, 0)
}

// Estimate sets Rows from the number of records in a sample of that many bytes.
func (f *File) Estimate(records, size int) {
	const usualCompression = 4
	f.Rows = f.Size * int64(records) / int64(max(size, 1))
	if f.decompress != nil {
		f.Rows *= usualCompression
	}
	f.Rows = max(f.Rows, int64(records))
}

// Place returns FILE:LINE:COLUMN for an offset. It reads the file again, so that scans need not count lines.
func (f *File) Place(ctx context.Context, offset int64) string {
	if f.live != nil {
		return f.live.positionOf(offset).in(f.Name)
	}
	s, err := f.stream(ctx)
	if err != nil {
		return f.Name
	}
	defer s.Close()
	var p position
	for before, buf := io.LimitReader(s, offset), make([]byte, headSize); err == nil; {
		var n int
		n, err = before.Read(buf)
		p.advance(buf[:n])
	}
	return p.in(f.Name)
}

// position counts the lines, and the characters of the last line, that lie before a place in a text.
type position struct {
	lines, characters int
	previous          byte
}

func (p *position) advance(text []byte) {
	for _, c := range text {
		if c == '\r' || c == '\n' && p.previous != '\r' {
			p.lines++
			p.characters = 0
		} else if c != '\n' && utf8.RuneStart(c) {
			p.characters++
		}
		p.previous = c
	}
}

func (p position) in(file string) string {
	return fmt.Sprintf("%s:%d:%d", file, p.lines+1, p.characters+1)
}

// CheckText fails unless text, which is at that offset, is UTF-8.
func (f *File) CheckText(ctx context.Context, text string, offset int64) error {
	if utf8.ValidString(text) {
		return nil
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
			return f.errEncoding(ctx, offset+int64(i))
		}
	}
	return nil
}

func (f *File) errEncoding(ctx context.Context, offset int64) error {
	return sqlerr.New("MALFORMED_CHARACTER_CODING", "%s is not UTF-8 text: %s, or whichever is the file's", f.Place(ctx, offset),
		f.advisor.Advise(source.With("encoding", "windows-1252"), source.With("encoding", "UTF-16LE")))
}

func (f *File) errTooLong(ctx context.Context, offset int64) error {
	record := "a record at or soon after " + f.Place(ctx, offset)
	if err := memory.Of(ctx).Admit(record+", unless a quote is not closed,", maxRecord); err != nil {
		return err
	}
	return sqlerr.New("FAILED_READ_FILE.NO_HINT", "%s is longer than %d MiB, or a quote is not closed", record, maxRecord>>20)
}

// growingSizes yields ever more bytes in which to look for the end of a record, up to the most that one may take.
func growingSizes(ctx context.Context, first int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for size, last := first, int64(0); size > last && yield(size); {
			size, last = memory.Of(ctx).Cap(min(2*size, maxRecord)), size
		}
	}
}

// Malformed returns the error for a fault at an offset.
func (f *File) Malformed(ctx context.Context, offset int64, fault error) *sqlerr.Error {
	return sqlerr.Wrap(fault, textfmt.Malformed, "malformed record at %s", f.Place(ctx, offset))
}
