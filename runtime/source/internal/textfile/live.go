package textfile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// liveText is the text of a stream, which is read once and never waited for while a whole record is at hand.
type liveText struct {
	window
	passed position // of the start of the window
}

func newLiveText(ctx context.Context, f *File, from io.Reader, charset encoding.Encoding) *liveText {
	var decoder transform.Transformer = transform.Nop
	if charset != nil {
		decoder = charset.NewDecoder()
	}
	return &liveText{window: window{ctx: ctx, file: f, from: transform.NewReader(from, unicode.BOMOverride(decoder))}}
}

// receive waits for more text, and takes only what has arrived.
func (t *liveText) receive() error {
	if int64(len(t.buf)) >= memory.Of(t.ctx).Cap(maxRecord) {
		return t.file.errTooLong(t.ctx, t.base)
	}
	// Each search for the end of a record starts at its beginning, so a very long one is searched only now and then.
	if held := int64(len(t.buf)); held > SplitSize {
		return t.fill(t.end() + held/8)
	}
	t.buf = slices.Grow(t.buf, slack)
	n, err := t.from.Read(t.buf[len(t.buf):cap(t.buf)])
	t.buf = t.buf[:len(t.buf)+n]
	t.atEnd = errors.Is(err, io.EOF)
	if err != nil && !t.atEnd {
		return files.Error(t.file.Name, err)
	}
	return nil
}

// head is [File.Head]. It adds a line at a time, so that what is found does not depend on how the bytes arrive.
func (t *liveText) head(enough func(head string, whole bool) bool) error {
	for shown := 0; ; {
		end := t.nextHeadEnd(shown)
		if end < 0 && !t.atEnd {
			if err := t.receive(); err != nil {
				return err
			}
			continue
		}
		whole := end < 0
		if whole {
			end = len(t.buf)
		}
		head := string(t.buf[:end]) // a copy, since the window moves on
		if at := strings.IndexByte(head[:min(end, EncodingProbe)], 0); at >= 0 {
			return t.file.errEncoding(t.ctx, int64(at))
		}
		if enough(head, whole) || whole {
			return nil
		}
		shown = end
	}
}

// nextHeadEnd returns the size of the next head to show, or -1 if that has yet to arrive. A long head doubles.
func (t *liveText) nextHeadEnd(shown int) int {
	most := shown + max(shown, slack)
	if shown < slack {
		if end := LineEnd(t.text(0)[:min(most, len(t.buf))], shown); end >= 0 {
			return end
		}
	}
	if most <= len(t.buf) {
		return most
	}
	return -1
}

// block returns the records from an offset on that have arrived whole. It waits for the first.
func (t *liveText) block(begin int64) (Block, error) {
	used := t.buf[:begin-t.base]
	t.passed.advance(used)
	t.buf = append(t.buf[:0], t.buf[len(used):]...)
	t.base = begin
	size := t.wholeRecords()
	for size == 0 && !t.atEnd {
		if err := t.receive(); err != nil {
			return Block{}, err
		}
		size = t.wholeRecords()
	}
	block := Block{File: t.file, Text: t.text(begin)[:size], Offset: begin, Last: t.atEnd, ctx: t.ctx}
	return block, t.file.CheckText(t.ctx, block.Text, begin)
}

// wholeRecords returns the size of those at the start of the window.
func (t *liveText) wholeRecords() (size int) {
	text := t.text(t.base)
	if t.atEnd {
		return len(text)
	}
	if t.file.Framing == nil {
		return strings.LastIndexAny(text, "\r\n") + 1
	}
	for size < len(text) {
		n := t.file.Framing(text[size:], 0)
		if n < 0 {
			break
		}
		size += n
	}
	return size
}

// positionOf takes an offset within the window.
func (t *liveText) positionOf(offset int64) position {
	p := t.passed
	p.advance(t.buf[:offset-t.base])
	return p
}
