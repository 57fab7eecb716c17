package files

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/pierrec/lz4/v4"
)

// mostInChunk bounds what a damaged file can make us allocate. Hadoop's chunks hold 256 KiB unless it is set up otherwise.
const mostInChunk = 64 << 20

var errNoHadoopBlock = errors.New("it is not compressed in Hadoop's blocks, as its name says, or it is damaged")

// decodeChunk decompresses a chunk into buf, which has room for all that it may hold, and returns its size.
type decodeChunk func(chunk, buf []byte) (int, error)

func decodeLZ4(chunk, buf []byte) (int, error) { return lz4.UncompressBlock(chunk, buf) }

func decodeSnappy(chunk, buf []byte) (int, error) {
	if size, err := snappy.DecodedLen(chunk); err != nil || size > len(buf) {
		return 0, errNoHadoopBlock
	}
	plain, err := snappy.Decode(buf, chunk)
	return len(plain), err
}

func hadoopBlocks(decode decodeChunk) Decompressor {
	return func(r io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(&blockReader{from: r, decode: decode}), nil
	}
}

// blockReader reads what Hadoop's BlockCompressorStream writes. A block is its plain size, then chunks until that is reached.
// A chunk is its compressed size and its bytes. Sizes are big-endian, in four bytes.
type blockReader struct {
	from   io.Reader
	decode decodeChunk
	// left is the plain size of the rest of the block, and unread what is left of the last chunk.
	left               int64
	chunk, buf, unread []byte
}

func (r *blockReader) Read(p []byte) (_ int, err error) {
	for len(r.unread) == 0 {
		if r.left == 0 {
			r.left, err = r.readSize()
		} else if err = r.readChunk(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *blockReader) readSize() (int64, error) {
	var size [4]byte
	if _, err := io.ReadFull(r.from, size[:]); err != nil {
		return 0, err
	}
	return int64(binary.BigEndian.Uint32(size[:])), nil
}

func (r *blockReader) readChunk() error {
	size, err := r.readSize()
	if err != nil {
		return err
	}
	if size > mostInChunk {
		return errNoHadoopBlock
	}
	r.chunk = slices.Grow(r.chunk[:0], int(size))[:size]
	if _, err := io.ReadFull(r.from, r.chunk); err != nil {
		return err
	}
	const bestRatio = 255 // that of LZ4
	room := min(r.left, mostInChunk, bestRatio*size)
	r.buf = slices.Grow(r.buf[:0], int(room))[:room]
	n, err := r.decode(r.chunk, r.buf)
	if err != nil {
		return errNoHadoopBlock
	}
	r.unread = r.buf[:n]
	r.left -= int64(n)
	return nil
}
