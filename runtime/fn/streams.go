package fn

import "github.com/sqlc-go/sqlc-go/runtime/value"

// Stream yields the rows of one call of a table function, which may never end. Each is valid until yield returns.
type Stream = func(yield func(value.Cell) bool) error

// Streams are those that a loop has opened for one batch, and that the step after it reads.
type Streams []Stream

// OpenStream returns the handle that stands in for a stream where a list would.
func (cx *Context) OpenStream(rows Stream) value.Packed {
	cx.Streams = append(cx.Streams, rows)
	return value.PackIn(&cx.Arena, int32(len(cx.Streams)-1))
}

// At returns the stream that a handle stands for.
func (s Streams) At(handle value.Packed) Stream { return s[handle.Int64()] }
