// Package spill keeps rows on disk for a while. Its files have no name, so they are private, and vanish however the
// process ends.
package spill

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// File is a temporary file that any number of goroutines append to and read. Its zero value is empty,
// and is made in os.TempDir when it is first written.
type File struct {
	// Budget, if set, may limit the size.
	Budget *memory.Budget

	once sync.Once
	file *os.File
	err  error
	size atomic.Int64
}

// Block is some rows, or bytes, in a File.
type Block struct {
	Rows, Size int
	offset     int64
	kept       []byte // if set, the rows were never written
}

// Keep returns a block of the rows of t that stays in memory. Any File can read it.
func Keep(t *vector.Table) (Block, error) {
	data, err := t.AppendBinary(make([]byte, 0, t.Used()+64*len(t.Columns)+16))
	return Block{Rows: t.Len, Size: len(data), kept: data}, err
}

func failed(err error) error {
	return sqlerr.Wrap(err, "SPILL_OUT_OF_MEMORY", "cannot keep rows that exceed the memory limit in %s", os.TempDir()).
		Suggest("free some space there, point TMPDIR elsewhere, or raise the memory limit")
}

// WriteBytes appends data.
func (f *File) WriteBytes(data []byte) (Block, error) {
	f.once.Do(func() { f.file, f.err = create(os.TempDir()) })
	if f.err != nil {
		return Block{}, failed(f.err)
	}
	block := Block{Size: len(data), offset: f.size.Add(int64(len(data))) - int64(len(data))}
	if err := f.Budget.Spill(int64(len(data))); err != nil {
		return Block{}, err
	}
	if _, err := f.file.WriteAt(data, block.offset); err != nil {
		return Block{}, failed(err)
	}
	return block, nil
}

// ReadBytes returns a block's bytes, in buf if they fit.
func (f *File) ReadBytes(block Block, buf []byte) ([]byte, error) {
	buf = slices.Grow(buf[:0], block.Size)[:block.Size]
	if _, err := f.file.ReadAt(buf, block.offset); err != nil {
		return nil, failed(err)
	}
	return buf, nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// recycle leaves a large buffer to the collector, since no budget counts what the pool holds.
func recycle(buf *[]byte) {
	if cap(*buf) <= 8<<20 {
		buffers.Put(buf)
	}
}

// Write appends the rows of t.
func (f *File) Write(t *vector.Table) (block Block, err error) {
	buf := buffers.Get().(*[]byte)
	defer recycle(buf)
	*buf, err = t.AppendBinary((*buf)[:0])
	if err == nil {
		block, err = f.WriteBytes(*buf)
	}
	block.Rows = t.Len
	return block, err
}

// Read replaces the rows of t by those of a block.
func (f *File) Read(block Block, t *vector.Table) (err error) {
	if block.kept != nil {
		return t.UnmarshalBinary(block.kept)
	}
	buf := buffers.Get().(*[]byte)
	defer recycle(buf)
	*buf, err = f.ReadBytes(block, *buf)
	if err != nil {
		return err
	}
	if err := t.UnmarshalBinary(*buf); err != nil {
		return failed(err)
	}
	return nil
}

// Size returns the bytes written.
func (f *File) Size() int64 { return f.size.Load() }

// Close gives the space back. Nothing else may be using the file.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close() // its content is no longer wanted
		_ = f.Budget.Spill(-f.Size())
		f.Budget = nil
	}
}
