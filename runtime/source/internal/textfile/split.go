package textfile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// SplitSize is the bytes of text in a split, give or take a record. Only tests change it.
var SplitSize int64 = 1 << 20

const (
	slack     = 4 << 10 // read past a split's end in the hope of finding that of its last record
	maxRecord = 256 << 20
)

// Framing is given text that starts between two records. It returns the offset after the first byte, at from or later,
// that ends a record, or -1 if text is too short to tell. If it is nil, every line break ends a record.
type Framing func(text string, from int) int

// LineEnd is the framing of a record on each line. CRLF counts as a line and an empty line.
func LineEnd(text string, from int) int {
	if at := strings.IndexAny(text[from:], "\r\n"); at >= 0 {
		return from + at + 1
	}
	return -1
}

type extent struct{ begin, end int64 }

func (f *File) splits() int {
	if !f.seekable() {
		return 1
	}
	size := f.size() - f.Start
	if size > 0 {
		size = max(size-f.Tail, 1)
	}
	return int((size + SplitSize - 1) / SplitSize)
}

func (f *File) size() int64 { return f.Size - f.markSize }

// mark returns the offset after which the first end of a record begins a split. Split 0 begins at its mark.
func (f *File) mark(split int) int64 {
	if split >= f.splits() {
		return f.size()
	}
	return f.Start + int64(split)*SplitSize
}

// window is a part of a file's text, in a buffer that is reused.
type window struct {
	ctx   context.Context
	file  *File
	from  io.Reader // the text after buf
	buf   []byte
	base  int64 // the offset of buf
	atEnd bool
}

func (w *window) seek(f *File, opened io.ReaderAt, offset int64) {
	*w = window{ctx: w.ctx, file: f, from: io.NewSectionReader(opened, f.markSize+offset, f.size()-offset), buf: w.buf[:0], base: offset}
}

func (w *window) end() int64 { return w.base + int64(len(w.buf)) }

func (w *window) text(from int64) string { return value.View(w.buf[from-w.base:]) }

// fill reads up to an offset, or to the end of the file.
func (w *window) fill(offset int64) error {
	for !w.atEnd && w.end() < offset {
		held, wanted := len(w.buf), int(offset-w.base)
		w.buf = slices.Grow(w.buf, wanted-held)
		n, err := w.from.Read(w.buf[held:wanted])
		w.buf, w.atEnd = w.buf[:held+n], errors.Is(err, io.EOF)
		if err != nil && !w.atEnd {
			return files.Error(w.file.Name, err)
		}
	}
	if w.atEnd && w.file.seekable() && w.end() < w.file.size() {
		return files.Error(w.file.Name, io.ErrUnexpectedEOF)
	}
	return nil
}

// peekEnd returns the first end of a record at or after mark, if one that begins at begin leads to it within the buffer.
func (w *window) peekEnd(begin, mark int64) (end int64, ok bool) {
	if begin > mark {
		return begin, true
	}
	framing := w.file.Framing
	if framing == nil {
		framing = LineEnd
	}
	if mark < w.end() {
		if n := framing(w.text(begin), int(mark-begin)); n >= 0 {
			return begin + int64(n), true
		}
	}
	return w.end(), w.atEnd
}

// findEnd is peekEnd that reads as much as it takes.
func (w *window) findEnd(begin, mark int64) (int64, error) {
	for extra := range growingSizes(w.ctx, slack) {
		if err := w.fill(mark + extra); err != nil {
			return 0, err
		}
		if end, ok := w.peekEnd(begin, mark); ok {
			return end, nil
		}
	}
	return 0, w.file.errTooLong(w.ctx, begin)
}

// load reads a split of a seekable file, and returns the extent of its records.
//
// Whether a line break ends a record can depend on all the text before it. So each worker finds where its split would end
// if its first line break did, and posts that. A posted end is used only once its begin has proved to be the true one.
func (w *window) load(f *File, opened io.ReaderAt, split int) (e extent, err error) {
	mark, next := f.mark(split), f.mark(split+1)
	w.seek(f, opened, mark)
	if err := w.fill(next + slack); err != nil {
		return e, err
	}
	if e, ok := f.settled(split); ok && e.begin < e.end {
		return e, w.fill(e.end)
	}
	guess, guessed := extent{begin: mark}, false
	if split > 0 {
		if n := LineEnd(w.text(mark), 0); n >= 0 {
			guess.begin += int64(n)
		} else {
			guess.begin = max(w.end(), next+1)
		}
	}
	guess.end, guessed = w.peekEnd(guess.begin, next)
	if f.Framing == nil {
		e.begin = guess.begin
	} else if e.begin, err = f.settle(w.ctx, opened, split, guess, guessed); err != nil {
		return e, err
	}
	if guessed && e.begin == guess.begin {
		return guess, nil
	}
	if e.end, err = w.findEnd(e.begin, next); err == nil && f.Framing != nil {
		_, err = f.settle(w.ctx, opened, split, e, true)
	}
	return e, err
}

func (f *File) settled(split int) (extent, bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if split+1 >= len(f.begins) {
		return extent{}, false
	}
	return extent{f.begins[split], f.begins[split+1]}, true
}

// settle posts a guess, if there is one, and returns where the split truly begins. It waits for no other worker:
// it reads the earlier splits itself where their guesses are missing or wrong.
func (f *File) settle(ctx context.Context, opened io.ReaderAt, split int, guess extent, guessed bool) (int64, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.begins == nil {
		f.begins, f.guesses = []int64{f.Start}, map[int]extent{}
	}
	if guessed && split+1 >= len(f.begins) {
		f.guesses[split] = guess
	}
	w := window{ctx: ctx}
	for {
		last := len(f.begins) - 1
		e, posted := f.guesses[last]
		if begin := f.begins[last]; !posted || e.begin != begin {
			if last >= split {
				return f.begins[split], nil
			}
			var err error
			w.seek(f, opened, begin)
			if e.end, err = w.findEnd(begin, f.mark(last+1)); err != nil {
				return 0, err
			}
		}
		delete(f.guesses, last)
		f.begins = append(f.begins, e.end)
	}
}
