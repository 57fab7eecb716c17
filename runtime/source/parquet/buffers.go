package parquet

import (
	"math/bits"
	"sync"
)

// buffer is memory for a page. Buffers outlive scans, since fresh memory costs more to fault in than to fill.
type buffer struct{ bytes []byte }

// pools holds idle buffers by the logarithm of their capacity.
var pools [bits.UintSize]sync.Pool

// newBuffer returns a buffer of size bytes, whose contents are arbitrary.
func newBuffer(size int) *buffer {
	const slack = 64 // zstd is faster with room to spare
	class := bits.Len(uint(size + slack - 1))
	b, ok := pools[class].Get().(*buffer)
	if !ok {
		b = &buffer{make([]byte, 1<<class)}
	}
	b.bytes = b.bytes[:size]
	return b
}

// release gives up b, which may be nil.
func (b *buffer) release() {
	if b != nil {
		pools[bits.Len(uint(cap(b.bytes)))-1].Put(b)
	}
}
