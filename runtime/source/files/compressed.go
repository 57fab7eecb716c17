package files

import (
	"compress/bzip2"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Decompressor returns the content of a compressed stream.
type Decompressor func(io.Reader) (io.ReadCloser, error)

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// DecompressorFor returns the decompressor of a file that starts with head, or nil if it needs none.
func DecompressorFor(head string) Decompressor {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"):
		return newZstdReader
	case bzip2Magic.MatchString(head):
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	default:
		return nil
	}
}

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
