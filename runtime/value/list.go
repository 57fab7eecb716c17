package value

import (
	"encoding/binary"
	"iter"
)

// List is a packed sequence of cells: an array's elements, a struct's fields, or a map's keys and values in turn.
//
// Its bytes are the cells' bytes, then each cell's end offset, then the count, all as little-endian uint32.
// An offset's top bit marks a NULL. The empty list is the empty string.
type List string

const nullMark = 1 << 31

// word returns the n-th uint32 from the end, counting from 1.
func (l List) word(n int) uint32 { return binary.LittleEndian.Uint32(Bytes(l[len(l)-4*n:])) }

// Len returns the number of cells.
func (l List) Len() int {
	if l == "" {
		return 0
	}
	return int(l.word(1))
}

// At returns the i-th cell.
func (l List) At(i int) Cell {
	fromEnd := l.Len() - i + 1
	start, end := uint32(0), l.word(fromEnd)
	if end&nullMark != 0 {
		return Null
	}
	if i > 0 {
		start = l.word(fromEnd+1) &^ nullMark
	}
	return Some(l[start:end])
}

// All yields each cell with its index.
func (l List) All() iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		for i := range l.Len() {
			if !yield(i, l.At(i)) {
				return
			}
		}
	}
}

// ListOf returns the list of cells, on the heap.
func ListOf(cells ...Cell) List {
	var b ListBuilder
	for _, c := range cells {
		b.Add(c)
	}
	return List(View(b.AppendTo(nil)))
}

// ListBuilder copies cells into a list. Its zero value is empty.
type ListBuilder struct {
	data, ends []byte
}

// Add appends a copy of c.
func (b *ListBuilder) Add(c Cell) {
	mark := uint32(nullMark)
	if !c.Null {
		b.data, mark = append(b.data, c.V...), 0
	}
	b.ends = binary.LittleEndian.AppendUint32(b.ends, uint32(len(b.data))|mark)
}

// shortList is the most bytes of a list whose cells and offsets grow together.
const shortList = 1 << 10

// Reserve makes room for more cells that have that many bytes in all, if the list stays short. Cells and offsets then
// share one allocation, at first of a cache line, which suits the many short lists of an aggregate.
func (b *ListBuilder) Reserve(cells, bytes int) {
	if len(b.data)+bytes > cap(b.data) || len(b.ends)+4*cells > cap(b.ends) {
		b.move(len(b.data)+bytes, len(b.ends)+4*cells)
	}
}

func (b *ListBuilder) move(dataSize, endsSize int) {
	const cacheLine = 64
	size := dataSize + endsSize
	if size > shortList {
		return
	}
	times := max(cacheLine/size, 2)
	space := make([]byte, times*size)
	split := times * dataSize
	b.data = append(space[:0:split], b.data...)
	b.ends = append(space[split:split], b.ends...)
}

// Footprint returns the bytes that the list takes in the builder: with the room to spare, if it is short.
func (b *ListBuilder) Footprint() int {
	return max(b.Size(), min(cap(b.data)+cap(b.ends), 2*shortList))
}

// AddAll appends a copy of each cell of other.
func (b *ListBuilder) AddAll(other *ListBuilder) {
	b.Reserve(other.Len(), len(other.data))
	base := uint32(len(b.data))
	b.data = append(b.data, other.data...)
	for ends := other.ends; len(ends) > 0; ends = ends[4:] {
		b.ends = binary.LittleEndian.AppendUint32(b.ends, base+binary.LittleEndian.Uint32(ends))
	}
}

// Len returns the number of cells added.
func (b *ListBuilder) Len() int { return len(b.ends) / 4 }

// Size returns the number of bytes that the list takes.
func (b *ListBuilder) Size() int { return len(b.data) + len(b.ends) + 4 }

// Reset empties the builder and keeps its memory.
func (b *ListBuilder) Reset() { b.data, b.ends = b.data[:0], b.ends[:0] }

// AppendTo appends the finished list to buf. It panics with [ErrTooLarge] if the offsets cannot describe it.
func (b *ListBuilder) AppendTo(buf []byte) []byte {
	if len(b.ends) == 0 {
		return buf
	}
	if b.Size() > MaxSize {
		panic(ErrTooLarge)
	}
	return binary.LittleEndian.AppendUint32(append(append(buf, b.data...), b.ends...), uint32(b.Len()))
}
