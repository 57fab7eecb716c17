package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
)

func TestStructsComeBackAsTheyWereWritten(t *testing.T) {
	written := &ColumnIndex{NullPages: make([]bool, 15), MinValues: [][]byte{{}, {1}}, MaxValues: [][]byte{}, NullCounts: []int64{-1 << 63, 7}}
	written.NullPages[3] = true
	data := Append(nil, written)
	var read ColumnIndex
	if size, err := Decode(&read, append(data, "the next struct"...)); err != nil || size != len(data) || !reflect.DeepEqual(&read, written) {
		t.Errorf("got %+v in %d of %d bytes, %v", read, size, len(data), err)
	}
	for size := range data {
		if _, err := Decode(&read, data[:size]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestFieldsOfLaterVersionsAreSkipped(t *testing.T) {
	ctx, buffer := t.Context(), thrift.NewTMemoryBuffer()
	p := thrift.NewTCompactProtocolConf(buffer, nil)
	err := errors.Join(
		p.WriteStructBegin(ctx, ""),
		p.WriteFieldBegin(ctx, "", thrift.I32, 3), p.WriteI32(ctx, 30),
		p.WriteFieldBegin(ctx, "", thrift.STRING, 4), p.WriteString(ctx, "not a checksum"),
		p.WriteFieldBegin(ctx, "", thrift.BOOL, 20), p.WriteBool(ctx, true),
		p.WriteFieldBegin(ctx, "", thrift.MAP, 900), p.WriteMapBegin(ctx, thrift.BOOL, thrift.LIST, 1),
		p.WriteBool(ctx, false), p.WriteListBegin(ctx, thrift.DOUBLE, 1), p.WriteDouble(ctx, 0.5),
		p.WriteFieldBegin(ctx, "", thrift.STRUCT, -1), p.WriteStructBegin(ctx, ""),
		p.WriteFieldBegin(ctx, "", thrift.UUID, 1), p.WriteUUID(ctx, thrift.Tuuid{1}),
		p.WriteFieldBegin(ctx, "", thrift.MAP, 2), p.WriteMapBegin(ctx, thrift.I16, thrift.I16, 0),
		p.WriteFieldStop(ctx), p.WriteStructEnd(ctx),
		p.WriteFieldBegin(ctx, "", thrift.I32, 1), p.WriteI32(ctx, int32(DictionaryPage)),
		p.WriteFieldBegin(ctx, "", thrift.I32, 2), p.WriteI32(ctx, -20),
		p.WriteFieldStop(ctx),
	)
	if err != nil {
		t.Fatal(err)
	}
	var got PageHeader
	size, err := Decode(&got, buffer.Bytes())
	if want := (PageHeader{Type: DictionaryPage, UncompressedPageSize: -20, CompressedPageSize: 30}); err != nil || size != buffer.Len() || got != want {
		t.Errorf("got %+v in %d of %d bytes, %v", got, size, buffer.Len(), err)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, data := range map[string][]byte{
		"the field OffsetIndex.PageLocations is missing": {0},
		"unexpected EOF":                  {0x19, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07},
		"a value is nested too deeply":    bytes.Repeat([]byte{0x2c}, 100),
		"a value has the unknown type 15": {0x2f, 0},
		"a number has more than 64 bits":  append([]byte{0x26}, bytes.Repeat([]byte{0xff}, 11)...),
	} {
		if _, err := Decode(new(OffsetIndex), data); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnOutlineHasWhatDecodingFinds(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/*.parquet")
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		end := len(data) - 8
		footer := data[end-int(binary.LittleEndian.Uint32(data[end:])) : end]
		var whole, joined FileMetaData
		if _, err := Decode(&whole, footer); err != nil {
			t.Fatal(path, err)
		}
		outline, err := OutlineOf(footer)
		if err == nil {
			_, err = Decode(&joined, outline.Common)
		}
		if err != nil || len(outline.Groups) != len(whole.RowGroups) {
			t.Fatal(path, len(outline.Groups), err)
		}
		for i, group := range whole.RowGroups {
			checkGroupOutline(t, outline.Groups[i], group, footer)
		}
		whole.NumRows, whole.RowGroups = 0, []*RowGroup{}
		if !reflect.DeepEqual(whole, joined) {
			t.Errorf("%s: the common part is %+v, want %+v", path, joined, whole)
		}
		for size := 0; size < len(footer); size += 97 {
			if _, err := OutlineOf(footer[:size]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%s, cut to %d bytes: %v", path, size, err)
			}
		}
	}
}

func checkGroupOutline(t *testing.T, outline GroupOutline, group *RowGroup, footer []byte) {
	if outline.NumRows != group.NumRows || len(outline.Chunks) != len(group.Columns) {
		t.Fatalf("got %+v for %+v", outline, group)
	}
	for i, want := range group.Columns {
		var got ColumnChunk
		sizes := outline.Chunks[i]
		if _, err := Decode(&got, footer[sizes.Offset:]); err != nil || !reflect.DeepEqual(&got, want) {
			t.Errorf("chunk %d is %+v, want %+v: %v", i, got, want, err)
		}
		if sizes != (ChunkOutline{sizes.Offset, true, want.MetaData.NumValues, want.MetaData.TotalUncompressedSize}) {
			t.Errorf("chunk %d has the sizes %+v, want those of %+v", i, sizes, want.MetaData)
		}
	}
}
