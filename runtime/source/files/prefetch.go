package files

// ReadAhead is about the most bytes that a reader of an object store fetches before they are read.
const ReadAhead = 16 << 20

// Extent is the bytes of a file from Start up to End.
type Extent struct{ Start, End int64 }

// Prefetcher is a [Reader] that can fetch bytes before they are read. Readers that are open on one file share what each has fetched.
type Prefetcher interface {
	// Expect says that from now on these extents will be read, each from its start, and little else. It does not wait for them.
	Expect(extents []Extent)
}

// Expect calls [Prefetcher.Expect] if r has it.
func Expect(r Reader, extents []Extent) {
	if prefetcher, ok := r.(Prefetcher); ok {
		prefetcher.Expect(extents)
	}
}

func (c cancellable) Expect(extents []Extent) { Expect(c.Reader, extents) }
