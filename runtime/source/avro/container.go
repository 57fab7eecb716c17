package avro

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"github.com/ulikunitz/xz"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

const (
	magic    = "Obj\x01"
	syncSize = 16
	// maxBlock bounds the memory that a damaged length can claim.
	maxBlock = 1 << 30
)

// file is a container file's header.
type file struct {
	files.File
	root  *node
	codec string
	sync  [syncSize]byte
	start int64 // of the first block
	rows  int64 // an estimate
	// resolved reads the file's rows as those of the table's own schema, if it has one.
	resolved *avro.Schema
	// hybridCalendar says that Spark wrote days before October 1582 in the Julian calendar.
	hybridCalendar bool
}

var (
	errTruncated = errors.New("it is cut short or damaged")
	errTooLarge  = errors.New("it is damaged, or holds more than 1 GiB")
)

// input reads a file onwards from an offset.
type input struct {
	*bufio.Reader
	section *io.SectionReader
	budget  *memory.Budget
}

func (in *input) seek(opened io.ReaderAt, size, offset int64) error {
	if in.Reader == nil {
		in.Reader = bufio.NewReaderSize(nil, 64<<10)
	}
	in.section = io.NewSectionReader(opened, 0, size)
	in.Reset(in.section)
	_, err := in.section.Seek(offset, io.SeekStart)
	return err
}

func (in *input) offset() int64 {
	read, _ := in.section.Seek(0, io.SeekCurrent) // cannot fail
	return read - int64(in.Buffered())
}

func (in *input) long() (int64, error) {
	n, err := binary.ReadVarint(in)
	return n, damaged(err)
}

// counted reads a length, then that many bytes into buf.
func (in *input) counted(buf []byte) ([]byte, error) {
	n, err := in.long()
	if err != nil {
		return nil, err
	}
	if n < 0 || n > min(maxBlock, in.section.Size()-in.offset()) {
		return nil, errTruncated
	}
	if err := in.budget.Admit("it", n); err != nil {
		return nil, err
	}
	buf = slices.Grow(buf[:0], int(n))[:n]
	_, err = io.ReadFull(in, buf)
	return buf, damaged(err)
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

func (t *table) readHeader(ctx context.Context, listed files.File) (*file, error) {
	opened, err := listed.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	f := &file{File: listed}
	if err := f.parseHeader(opened, memory.Of(ctx), t.reader); err != nil {
		return nil, files.Error(f.Name, err)
	}
	return f, nil
}

func (f *file) parseHeader(opened io.ReaderAt, budget *memory.Budget, reader *avro.Schema) error {
	in := input{budget: budget}
	if err := in.seek(opened, f.Size, 0); err != nil {
		return err
	}
	metadata, err := in.metadata()
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(in, f.sync[:]); err != nil {
		return damaged(err)
	}
	_, legacy := metadata["org.apache.spark.legacyDateTime"]
	version := metadata[sparktype.VersionKey]
	f.start, f.codec, f.hybridCalendar = in.offset(), metadata["avro.codec"], legacy || version != "" && version < "3"
	count, _ := in.long() // a file may have no block, and a scan reports a damaged one
	size, _ := in.long()
	f.rows = int64(float64(max(count, 0)) * float64(f.Size-f.start) / float64(max(size, 0)+syncSize))
	schema, err := parseSchema(metadata["avro.schema"], false)
	if err == nil && reader != nil {
		f.resolved, err = avro.Resolve(schema, reader)
		schema = reader
	}
	if err == nil {
		f.root, err = rootOf(schema)
	}
	return err
}

func (in *input) metadata() (map[string]string, error) {
	var start [len(magic)]byte
	if _, err := io.ReadFull(in, start[:]); err != nil && !errors.Is(damaged(err), errTruncated) {
		return nil, err
	} else if string(start[:]) != magic {
		return nil, errors.New("it is not an Avro container file")
	}
	metadata := map[string]string{}
	for {
		count, err := in.long()
		if count < 0 && err == nil {
			count = -count
			_, err = in.long()
		}
		if count == 0 || err != nil {
			return metadata, err
		}
		for range count {
			name, err := in.counted(nil)
			if err != nil {
				return nil, err
			}
			text, err := in.counted(nil)
			if err != nil {
				return nil, err
			}
			metadata[string(name)] = string(text)
		}
	}
}

// skipPast moves past the next sync marker, if one ends before limit.
func (in *input) skipPast(marker []byte, limit int64) error {
	for in.offset() < limit {
		window, err := in.Peek(in.Size())
		skip := len(window) - (syncSize - 1)
		at := bytes.Index(window, marker)
		switch {
		case at >= 0:
			skip = at + syncSize
		case errors.Is(err, io.EOF):
			skip, at = len(window), 0
		case err != nil:
			return err
		}
		if _, err := in.Discard(skip); at >= 0 || err != nil {
			return err
		}
	}
	return nil
}

// block reads a block into buf, still compressed.
func (in *input) block(f *file, buf []byte) (rows int64, _ []byte, err error) {
	if rows, err = in.long(); err != nil {
		return 0, nil, err
	}
	if buf, err = in.counted(buf); err != nil {
		return 0, nil, err
	}
	var marker [syncSize]byte
	if _, err = io.ReadFull(in, marker[:]); err == nil && (marker != f.sync || rows < 0 || rows > maxBlock) {
		err = errTruncated
	}
	return rows, buf, damaged(err)
}

// newCodec returns nil for blocks that are not compressed.
func newCodec(name string) (ocf.Codec, error) {
	switch name {
	case "", "null":
		return nil, nil
	case "snappy":
		return ocf.SnappyCodec(), nil
	case "deflate":
		return ocf.DeflateCodec(flate.DefaultCompression), nil
	case "zstandard":
		return ocf.ZstdCodec(nil, nil)
	default:
		return nil, fmt.Errorf("its compression, %q, is not supported", name)
	}
}

// decompressor keeps a codec from block to block.
type decompressor struct {
	name  string
	codec ocf.Codec
}

// decompress returns a block's content, or an error if that is more than most bytes.
func (d *decompressor) decompress(name string, block []byte, most int64) (_ []byte, err error) {
	switch name {
	case "bzip2":
		return readAtMost(bzip2.NewReader(bytes.NewReader(block)), most)
	case "xz":
		stream, err := xz.NewReader(bytes.NewReader(block))
		if err != nil {
			return nil, err
		}
		return readAtMost(stream, most)
	}
	if name != d.name {
		if err := d.Close(); err != nil {
			return nil, err
		}
		if d.codec, err = newCodec(name); err != nil {
			return nil, err
		}
		d.name = name
	}
	if d.codec == nil {
		return block, nil
	}
	plain, err := d.codec.(ocf.BoundedDecompressor).DecompressBounded(block, most)
	if err != nil && strings.Contains(err.Error(), "exceed") { // the library has no error value for it
		return nil, errTooLarge
	}
	return plain, err
}

func readAtMost(r io.Reader, most int64) ([]byte, error) {
	plain, err := io.ReadAll(io.LimitReader(r, most+1))
	if int64(len(plain)) > most {
		return nil, errTooLarge
	}
	return plain, err
}

func (d *decompressor) Close() error {
	codec := d.codec
	*d = (decompressor{})
	if codec == nil {
		return nil
	}
	return codec.Close()
}
