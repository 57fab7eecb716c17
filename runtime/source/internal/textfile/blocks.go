package textfile

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klauspost/readahead"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Block is whole records of a file, as a view of a buffer that the next block reuses.
type Block struct {
	File   *File
	Text   string
	Offset int64
	// Last says that the file ends with this block.
	Last bool

	ctx context.Context
}

// Malformed returns the error for a fault at an offset in the block.
func (b *Block) Malformed(at int, fault error) *sqlerr.Error {
	return b.File.Malformed(b.ctx, b.Offset+int64(at), fault)
}

// Place returns FILE:LINE:COLUMN for an offset in the block.
func (b *Block) Place(at int) string { return b.File.Place(b.ctx, b.Offset+int64(at)) }

type split struct{ file, index int }

func splitsOf(all []*File) (splits []split) {
	for i, f := range all {
		for index := range f.splits() {
			splits = append(splits, split{i, index})
		}
	}
	return splits
}

// blocks reads splits for one worker. That of a seekable file is one block; any other file is one split of many.
type blocks struct {
	window
	opened files.Reader
	closer io.Closer
	split  int
	next   int64 // of a stream, the offset of the next block
	done   bool
}

func (b *blocks) open(f *File, split int) (err error) {
	b.split, b.next, b.done = split, f.Start, false
	if f == b.file && b.opened != nil {
		return nil
	}
	if err := b.Close(); err != nil {
		return err
	}
	b.file = f
	if f.live != nil {
		return nil
	}
	if f.seekable() {
		if b.opened, err = f.Open(b.ctx); err == nil {
			b.closer = b.opened
		}
		return err
	}
	s, err := f.stream(b.ctx)
	if err != nil {
		return err
	}
	var text io.ReadCloser = s
	if f.Size > SplitSize { // so that one core decompresses while another parses
		const buffers, size = 8, 256 << 10
		text, err = readahead.NewReadCloserSize(s, buffers, size)
	}
	b.window = window{ctx: b.ctx, file: f, from: text, buf: b.buf[:0]}
	b.closer = text
	return err
}

// read returns the split's next block, or one with no file.
func (b *blocks) read() (block Block, err error) {
	if b.done {
		return block, nil
	}
	e, f := extent{begin: b.next}, b.file
	if f.live != nil {
		block, err = f.live.block(b.next)
		b.next += int64(len(block.Text))
		b.done = block.Last
		return block, err
	}
	if f.seekable() {
		if e, err = b.load(f, b.opened, b.split); err != nil || e.begin == e.end {
			return block, err
		}
		b.done, block.Last = true, e.end == f.size()
	} else {
		if e.begin <= b.end() {
			b.buf, b.base = append(b.buf[:0], b.text(e.begin)...), e.begin
		}
		if e.end, err = b.findEnd(e.begin, e.begin+SplitSize); err != nil {
			return block, err
		}
		if err := b.fill(e.end + f.Tail); err != nil {
			return block, err
		}
		if f.Tail > 0 && b.atEnd {
			e.end = b.end()
		}
		b.next, b.done = e.end, b.atEnd && e.end == b.end()
		block.Last = b.done
	}
	block.File, block.Text, block.Offset = f, b.text(e.begin)[:e.end-e.begin], e.begin
	block.ctx = b.ctx
	return block, f.CheckText(b.ctx, block.Text, block.Offset)
}

func (b *blocks) Close() error {
	closer := b.closer
	b.opened, b.closer = nil, nil
	if closer == nil {
		return nil
	}
	if err := closer.Close(); err != nil {
		return files.Error(b.file.Name, err)
	}
	return nil
}

// Holder is a format's own record of a file.
type Holder interface{ text() *File }

func (f *File) text() *File { return f }

func textsOf[H Holder](held []H) []*File {
	all := make([]*File, len(held))
	for i, h := range held {
		all[i] = h.text()
	}
	return all
}

// Statistics adds up the estimates of the files.
func Statistics[H Holder](held []H) (total source.Statistics) {
	for _, h := range held {
		total.Rows += h.text().Rows
	}
	return total
}

// eachBlock gives every block of the files, with the index of its file, to one of several workers.
// Of several errors it returns that of the earliest split.
func eachBlock[H Holder](ctx context.Context, held []H, newWorker func() func(file int, block Block) error) error {
	var (
		group  sync.WaitGroup
		taken  atomic.Int64
		failed atomic.Bool
	)
	all := textsOf(held)
	splits := splitsOf(all)
	errs := make([]error, len(splits))
	for range min(len(splits), runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			b := blocks{window: window{ctx: ctx}}
			defer b.Close()
			visit := newWorker()
			for !failed.Load() {
				i := int(taken.Add(1)) - 1
				if i >= len(splits) {
					return
				}
				s := splits[i]
				errs[i] = sqlerr.Guard(func() error {
					return b.each(all[s.file], s.index, func(block Block) error { return visit(s.file, block) })
				})
				failed.CompareAndSwap(false, errs[i] != nil)
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (b *blocks) each(f *File, split int, visit func(Block) error) error {
	if err := b.open(f, split); err != nil {
		return err
	}
	for b.ctx.Err() == nil {
		block, err := b.read()
		if err != nil || block.File == nil {
			return err
		}
		if err := visit(block); err != nil {
			return err
		}
	}
	return context.Cause(b.ctx)
}
