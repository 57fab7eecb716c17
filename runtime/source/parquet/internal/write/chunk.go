package write

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/codec"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const (
	pageEntries     = 16 << 10
	pageBytes       = 1 << 20 // so that a reader with little memory can take a page of long strings, and one is soon compressed
	dictionaryBytes = 1 << 20
	// A dictionary is used if its entries recur this often on average.
	dictionaryReuse = 4
	// After a dictionary has failed, this many row groups go without trying.
	dictionaryPause = 7
)

// leaf is a primitive column of the file, and its chunk of the row group at hand.
type leaf struct {
	place
	t        *types.Type
	physical format.Type
	codec    format.CompressionCodec
	paused   int
	stripe   striped

	pages []byte
	meta  *format.ColumnMetaData // its offsets count from the start of pages
}

// workspace is the memory that encoding a chunk needs.
type workspace struct {
	page, compressed []byte
	codes, slots     []uint32
	firsts           []int32 // for each entry of the dictionary, a value that has it
	narrow           []int32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (l *leaf) encode(ctx context.Context, s striped) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	count, v := s.values.Len(), valuesOf(s.values, l.physical, w)
	entries := max(count, len(s.definitions))
	l.pages, l.meta = l.pages[:0], &format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.path, Codec: l.codec, NumValues: int64(entries),
		Statistics: &format.Statistics{NullCount: new(int64(entries - count))},
	}
	encoding := format.Plain
	if l.useDictionary(v, count, w) {
		encoding = format.RLEDictionary
		if err := l.putDictionary(v, w); err != nil {
			return err
		}
	}
	if count > 0 {
		l.meta.Statistics.MinValue, l.meta.Statistics.MaxValue = v.bounds()
	}
	stats := &format.PageEncodingStats{PageType: format.DataPage, Encoding: encoding}
	l.meta.Encodings, l.meta.EncodingStats = append(l.meta.Encodings, format.RLE, encoding), append(l.meta.EncodingStats, stats)
	for start, first := 0, 0; start < entries; stats.Count++ {
		var end, last int
		for most := pageEntries; most > 0; most /= 2 {
			end = s.endOfRow(min(start+most, entries))
			if last = first + l.startPage(s, start, end, w); encoding != format.Plain || s.fitsPage(first, last) {
				break
			}
		}
		if encoding == format.Plain {
			w.page = v.appendPlain(w.page, first, last)
		} else {
			width := max(bits.Len(uint(len(w.firsts)-1)), 1)
			w.page = appendHybrid(append(w.page, byte(width)), w.codes[first:last], width)
		}
		err := l.putPage(&format.PageHeader{Type: format.DataPage, DataPageHeader: &format.DataPageHeader{
			NumValues: int32(end - start), Encoding: encoding,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}}, w)
		start, first = end, last
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
	}
	return nil
}

// endOfRow returns the first entry from that one on that starts a row, since a page holds whole rows.
func (s striped) endOfRow(entry int) int {
	for entry < len(s.repetitions) && s.repetitions[entry] != 0 {
		entry++
	}
	return entry
}

// fitsPage reports whether the values from first up to last are within pageBytes.
func (s striped) fitsPage(first, last int) bool {
	if s.values.Type.Layout() != types.StringLayout || s.values.DataSize() <= pageBytes {
		return true
	}
	size := 0
	for i := first; i < last && size <= pageBytes; i++ {
		size += len(s.values.String(i))
	}
	return size <= pageBytes
}

func (l *leaf) useDictionary(v values, count int, w *workspace) bool {
	l.paused--
	if l.paused >= 0 || count < dictionaryReuse {
		return false
	}
	if v.code(w, count/dictionaryReuse) {
		return true
	}
	l.paused = dictionaryPause
	return false
}

func (l *leaf) putDictionary(v values, w *workspace) error {
	w.page = w.page[:0]
	for _, i := range w.firsts {
		w.page = v.appendPlain(w.page, int(i), int(i)+1)
	}
	err := l.putPage(&format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: &format.DictionaryPageHeader{
		NumValues: int32(len(w.firsts)), Encoding: format.Plain,
	}}, w)
	l.meta.DictionaryPageOffset, l.meta.DataPageOffset = new(int64(0)), int64(len(l.pages))
	l.meta.Encodings = []format.Encoding{format.Plain}
	l.meta.EncodingStats = []*format.PageEncodingStats{
		{PageType: format.DictionaryPage, Encoding: format.Plain, Count: 1},
	}
	return err
}

// startPage sets the page to the levels of some entries, and returns how many of those have values.
func (l *leaf) startPage(s striped, start, end int, w *workspace) int {
	w.page = w.page[:0]
	if s.definitions == nil {
		w.page = prefixed(w.page, func(page []byte) []byte { return appendRun(page, 1, end-start, 1) })
		return end - start
	}
	levels := func(all []uint8, greatest uint8) {
		w.page = prefixed(w.page, func(page []byte) []byte { return appendHybrid(page, all[start:end], bits.Len8(greatest)) })
	}
	if l.repeating > 0 {
		levels(s.repetitions, l.repeating)
	}
	levels(s.definitions, l.defined)
	return bytes.Count(s.definitions[start:end], []byte{l.defined})
}

// prefixed appends what add appends, after its length.
func prefixed(page []byte, add func([]byte) []byte) []byte {
	start := len(page)
	page = add(append(page, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(page[start:], uint32(len(page)-start-4))
	return page
}

// maxPage leaves room for a page to grow when it is compressed.
const maxPage = math.MaxInt32 / 4 * 3

func (l *leaf) putPage(header *format.PageHeader, w *workspace) (err error) {
	if len(w.page) > maxPage {
		return errors.New("its values are too long for Parquet's pages")
	}
	if w.compressed, err = codec.Compress(l.codec, w.compressed, w.page); err != nil {
		return err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(w.page)), int32(len(w.compressed))
	header.Crc = new(int32(crc32.ChecksumIEEE(w.compressed)))
	head := format.Append(nil, header)
	l.pages = append(append(l.pages, head...), w.compressed...)
	l.meta.TotalUncompressedSize += int64(len(head) + len(w.page))
	l.meta.TotalCompressedSize = int64(len(l.pages))
	return nil
}
