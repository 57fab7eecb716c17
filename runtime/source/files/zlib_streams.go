package files

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

// zlibStreams reads streams that follow each other, as they do in files that were joined. The library stops after one.
type zlibStreams struct {
	io.ReadCloser
	// from is an [io.ByteReader], so that the library takes no byte past the end of a stream.
	from *bufio.Reader
}

func newZlibStreams(r io.Reader) (io.ReadCloser, error) {
	from := bufio.NewReader(r)
	first, err := zlib.NewReader(from)
	if err != nil {
		return nil, err
	}
	return &zlibStreams{ReadCloser: first, from: from}, nil
}

func (z *zlibStreams) Read(into []byte) (int, error) {
	for {
		n, err := z.ReadCloser.Read(into)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if _, err := z.from.Peek(1); err != nil {
			return n, err
		}
		if err := z.ReadCloser.(zlib.Resetter).Reset(z.from, nil); err != nil || n > 0 {
			return n, err
		}
	}
}
