package files

import (
	"compress/bzip2"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Decompressor returns the content of a compressed stream.
type Decompressor func(io.Reader) (io.ReadCloser, error)

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// DecompressorFor returns the decompressor of a file that starts with head, or nil if it needs none.
// Only the name tells Hadoop's codecs, which have no magic number.
func DecompressorFor(name, head string) Decompressor {
	switch codec := CodecOf(name); {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"):
		return newZstdReader
	case bzip2Magic.MatchString(head), codec == "bzip2" && strings.HasPrefix(head, "BZh"): // an empty one has no block
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	case strings.HasPrefix(head, "\x04\x22\x4d\x18"):
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(lz4.NewReader(r)), nil }
	case head == "":
		return nil
	case codec == "deflate":
		return newZlibStreams
	case codec == "snappy":
		return hadoopBlocks(decodeSnappy)
	case codec == "lz4":
		return hadoopBlocks(decodeLZ4)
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
