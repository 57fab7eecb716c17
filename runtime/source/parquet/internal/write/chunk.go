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
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/codec"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	pageEntries = 16 << 10
	pageBytes   = 1 << 20 // so that a reader with little memory can take a page of long strings, and one is soon compressed
)

// leaf is a primitive column of the file, and its chunk of the row group at hand.
type leaf struct {
	place
	t        *types.Type
	physical format.Type
	codec    format.CompressionCodec
	stripe   striped
	texts    *vector.Vector // on their way to the stripe

	dictionary dictionary
	// coding says that the chunk's dictionary has had room so far. paused counts the chunks that are still to go without one.
	coding bool
	paused int

	// head is the dictionary's page, if the chunk has ended and has one. pages are those of its data.
	head, pages []byte
	meta        *format.ColumnMetaData
	extremes    *vector.Column // of each slab
}

// workspace is the memory that encoding a slab needs.
type workspace struct {
	page, compressed []byte
	codes            []uint32
	firsts           []int32 // for each new entry of the dictionary, a value that has it
	narrow           []int32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// encode adds a slab's values to the chunk.
func (l *leaf) encode(ctx context.Context, s striped, at position) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	if at.startsGroup {
		l.startChunk()
	}
	if l.t.Kind == types.TimeKind {
		s.values = timesInMicros(s.values)
	}
	v := valuesOf(s.values, l.physical, w)
	encoding := format.Plain
	if l.code(v, s.values.Len(), at, w) {
		encoding = format.RLEDictionary
		l.extremes.AppendRows(s.values, w.firsts)
	} else if s.values.Len() > 0 {
		addExtremes(l.extremes, s.values)
	}
	if err := l.putDataPages(ctx, s, v, encoding, w); err != nil || !at.endsGroup {
		return err
	}
	return l.endChunk(w)
}

func (l *leaf) startChunk() {
	l.head = l.head[:0]
	l.pages = l.pages[:0]
	l.meta = &format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.path, Codec: l.codec, Encodings: []format.Encoding{format.RLE},
		Statistics: &format.Statistics{NullCount: new(int64(0))},
	}
	if l.extremes == nil {
		l.extremes = vector.NewColumn(l.t)
	}
	l.extremes.Reset()
	l.dictionary.reset()
	l.paused--
	l.coding = l.paused < 0
}

// code reports whether it has set the workspace's codes. Once a dictionary is full, the rest of the chunk is plain.
func (l *leaf) code(v values, count int, at position, w *workspace) bool {
	d := &l.dictionary
	l.coding = l.coding && count+d.used > 0 // no coded page may follow a plain one
	if !l.coding {
		return false
	}
	switch {
	case d.used > 0:
		d.limit = groupRows / dictionaryReuse
	case at.endsGroup:
		d.limit = count / dictionaryReuse
	default:
		d.limit = count * 4 / 5 // as many as a full slab has of the most that a row group may
	}
	w.codes = resized(w.codes, count)
	w.firsts = w.firsts[:0]
	l.coding = v.code(d, w)
	if !l.coding {
		l.paused = dictionaryPause
		return false
	}
	for _, i := range w.firsts {
		d.page = v.appendPlain(d.page, int(i), int(i)+1)
	}
	d.used += len(w.firsts)
	return true
}

func (l *leaf) putDataPages(ctx context.Context, s striped, v values, encoding format.Encoding, w *workspace) error {
	entries := max(s.values.Len(), len(s.definitions))
	l.meta.NumValues += int64(entries)
	*l.meta.Statistics.NullCount += int64(entries - s.values.Len())
	for start, first := 0, 0; start < entries; {
		var end, last int
		for most := pageEntries; most > 0; most /= 2 {
			end = s.endOfRow(min(start+most, entries))
			last = first + l.startPage(s, start, end, w)
			if encoding != format.Plain || s.fitsPage(first, last) {
				break
			}
		}
		if encoding == format.Plain {
			w.page = v.appendPlain(w.page, first, last)
		} else {
			width := max(bits.Len(uint(l.dictionary.used-1)), 1)
			w.page = appendHybrid(append(w.page, byte(width)), w.codes[first:last], width)
		}
		header := &format.PageHeader{Type: format.DataPage, DataPageHeader: &format.DataPageHeader{
			NumValues: int32(end - start), Encoding: encoding,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}}
		if err := cmp.Or(l.putPage(&l.pages, header, w.page, w), context.Cause(ctx)); err != nil {
			return err
		}
		l.countPage(format.DataPage, encoding)
		start, first = end, last
	}
	return nil
}

func (l *leaf) endChunk(w *workspace) error {
	l.meta.Statistics.MinValue, l.meta.Statistics.MaxValue = boundsOf(l.extremes, l.physical, w)
	if l.dictionary.used == 0 {
		return nil
	}
	l.countPage(format.DictionaryPage, format.Plain)
	header := &format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: &format.DictionaryPageHeader{
		NumValues: int32(l.dictionary.used), Encoding: format.Plain,
	}}
	return l.putPage(&l.head, header, l.dictionary.page, w)
}

func (l *leaf) countPage(kind format.PageType, encoding format.Encoding) {
	if !slices.Contains(l.meta.Encodings, encoding) {
		l.meta.Encodings = append(l.meta.Encodings, encoding)
	}
	for _, counted := range l.meta.EncodingStats {
		if counted.PageType == kind && counted.Encoding == encoding {
			counted.Count++
			return
		}
	}
	l.meta.EncodingStats = append(l.meta.EncodingStats, &format.PageEncodingStats{PageType: kind, Encoding: encoding, Count: 1})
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

func (l *leaf) putPage(to *[]byte, header *format.PageHeader, body []byte, w *workspace) (err error) {
	if len(body) > maxPage {
		return errors.New("its values are too long for Parquet's pages")
	}
	w.compressed, err = codec.Compress(l.codec, w.compressed, body)
	if err != nil {
		return err
	}
	header.UncompressedPageSize = int32(len(body))
	header.CompressedPageSize = int32(len(w.compressed))
	header.Crc = new(int32(crc32.ChecksumIEEE(w.compressed)))
	head := format.Append(nil, header)
	*to = append(vector.Room(*to, len(head)+len(w.compressed), nil), head...)
	*to = append(*to, w.compressed...)
	l.meta.TotalUncompressedSize += int64(len(head) + len(body))
	l.meta.TotalCompressedSize += int64(len(head) + len(w.compressed))
	return nil
}
