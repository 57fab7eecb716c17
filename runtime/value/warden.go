package value

import (
	"context"
	"unsafe"
)

// Warden holds the functions of a query to its memory limit, and stops them when it is cancelled.
// Most of them return no error, and no try_ function may turn either into NULL, so it unwinds them by panicking.
type Warden interface {
	context.Context
	// Admit returns the error for a value of size bytes, if it is too large. It panics if the query has stopped.
	Admit(size int) error
	// Hold panics if the values of one batch may not be copied to that many bytes, or if the query has stopped.
	Hold(size int)
	// Count charges an allocation to the limit for as long as it is in use. It panics if there is no room.
	Count(first *byte, size int)
}

// watchedSize is the least that is worth telling a warden of.
const watchedSize = 1 << 20

// Admit returns the error, if any, for making a value of size bytes. A function whose result can be
// many times as large as its arguments asks before it allocates.
func (a *Arena) Admit(size int) error {
	if size < watchedSize {
		return nil
	}
	return a.admit(size)
}

func (a *Arena) admit(size int) error {
	switch {
	case size > MaxSize:
		return ErrTooLarge
	case a.Warden == nil:
		return nil
	}
	return a.Warden.Admit(size)
}

// Fit is Admit for a function that returns no error: it panics with it.
func (a *Arena) Fit(size int) {
	if size >= watchedSize {
		a.fit(size)
	}
}

func (a *Arena) fit(size int) {
	if err := a.admit(size); err != nil {
		panic(err)
	}
}

// Hold panics if a batch of rows may not come to size bytes.
func (a *Arena) Hold(size int) {
	if size >= watchedSize && a.Warden != nil {
		a.Warden.Hold(size)
	}
}

// Checkpoint panics if the query has stopped. A function that takes more than linear time calls it now and then.
func (a *Arena) Checkpoint() {
	if a.Warden != nil {
		_ = a.Warden.Admit(0) // nothing is too small
	}
}

// Progress is a Checkpoint for every few thousand turns of a loop, which it is given the numbers of.
func (a *Arena) Progress(turn int) {
	const turns = 1 << 12
	if turn&(turns-1) == turns-1 {
		a.Checkpoint()
	}
}

// Count charges a new slice, which is kept beyond the call that made it, to the arena's query.
func Count[T any](a *Arena, s []T) {
	if size := cap(s) * int(unsafe.Sizeof(*new(T))); size >= watchedSize && a.Warden != nil {
		a.Warden.Count((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size)
	}
}
