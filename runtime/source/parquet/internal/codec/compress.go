package codec

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
)

var zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) { return zstd.NewWriter(nil, zstd.WithZeroFrames(true)) })

// Compress returns src compressed, in the memory of buf if that is large enough. The codec is Snappy, Zstandard, gzip,
// raw LZ4 or none.
func Compress(codec format.CompressionCodec, buf, src []byte) ([]byte, error) {
	switch buf = buf[:0]; codec {
	case format.Snappy:
		return compressSnappy(buf[:cap(buf)], src), nil
	case format.Zstd:
		encoder, err := zstdEncoder()
		if err != nil {
			return nil, err
		}
		return encoder.EncodeAll(src, buf), nil
	case format.Gzip:
		out := bytes.NewBuffer(buf)
		w := gzip.NewWriter(out)
		_, err := w.Write(src)
		err = cmp.Or(err, w.Close())
		return out.Bytes(), err
	case format.LZ4Raw:
		buf = slices.Grow(buf, lz4.CompressBlockBound(len(src)))
		n, err := lz4.CompressBlock(src, buf[:cap(buf)], nil)
		return buf[:n], err
	default:
		return append(buf, src...), nil
	}
}

// compressSnappy takes the slower encoder where the faster one, which seeks matches of six bytes, has passed over many shorter ones.
func compressSnappy(buf, src []byte) []byte {
	buf = s2.EncodeSnappy(buf, src)
	if len(buf) > len(src)/8*7 && sharesHalfWords(src) {
		return s2.EncodeSnappyBetter(buf[:cap(buf)], src)
	}
	return buf
}

// sharesHalfWords reports whether, by a sample, most numbers of eight bytes have the high half of the one before,
// as timestamps do. A page's levels come first, so the numbers are counted from its end.
func sharesHalfWords(page []byte) bool {
	const word, samples = 8, 16
	step := len(page) / word / samples * word
	if step < 2*word {
		return false
	}
	alike := 0
	for end := len(page); end >= step; end -= step {
		if bytes.Equal(page[end-word/2:end], page[end-word-word/2:end-word]) {
			alike++
		}
	}
	return alike > samples/2
}
