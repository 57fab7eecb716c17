package text

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var columns = []types.Field{Column("value", types.String)}

func linesOf(name, content string, options ...string) ([]string, error) {
	return Rows(TableFS(Files(name, content), name, Options(options...)...), columns, 2)
}

// The lines are those that Spark 4.1 gives.
func TestLinesAreCutAsInSparkWhereverSplitsStart(t *testing.T) {
	defer func(size int64) { textfile.SplitSize = size }(textfile.SplitSize)
	const content = "a\r\n\nb\rc;;d\n\n"
	for _, c := range []struct{ options, want []string }{
		{nil, []string{"a", "", "b", "c;;d", ""}},
		{[]string{"lineSep", ";"}, []string{"a\r\n\nb\rc", "", "d\n\n"}},
		{[]string{"lineSep", "\n"}, []string{"a\r", "", "b\rc;;d", ""}},
		{[]string{"wholetext", "true"}, []string{content}},
	} {
		for size := range len(content) + 1 {
			textfile.SplitSize = int64(size + 1)
			if got, err := linesOf("t.txt", content, c.options...); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%q in splits of %d gave %q, %v", c.options, size+1, got, err)
			}
		}
	}
}

func TestWrittenLinesReadBack(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "t")
	options := Options("lineSep", "||", "compression", "bzip2")
	if err := Copy(TableFS(Files("t.txt", "a,\"b\n\nc"), "t.txt"), Table(folder, options...), source.Append); err != nil {
		t.Fatal(err)
	}
	Expect(t, Dump(Table(folder)), "value STRING\na,\"b||||c||")
	Expect(t, Dump(Table(folder, options...)), "value STRING\na,\"b\n\nc")
	if err := Scalars().Write(Table(folder), source.Overwrite); err == nil || !strings.Contains(err.Error(), "one column") {
		t.Errorf("several columns gave %v", err)
	}
	Expect(t, Dump(Table(folder, source.With("header", "true"))), "!is not supported")
}

// Spark 4.1 wrote these.
var hadoopFiles = map[string]string{
	"t.deflate": "\x78\x9c\xcb\x4c\xd1\x29\xe3\x32\xd0\xc9\x33\xe0\x32\xd4\xc9\x33\xe4\x32\xd2\xc9\x33\xe2\x02\x00\x34\x99\x04\x8c",
	"t.snappy":  "\x00\x00\x00\x14\x00\x00\x00\x16\x14\x4c\x69\x64\x2c\x76\x0a\x30\x2c\x6e\x30\x0a\x31\x2c\x6e\x31\x0a\x32\x2c\x6e\x32\x0a",
	"t.lz4":     "\x00\x00\x00\x14\x00\x00\x00\x16\xf0\x05\x69\x64\x2c\x76\x0a\x30\x2c\x6e\x30\x0a\x31\x2c\x6e\x31\x0a\x32\x2c\x6e\x32\x0a",
}

func TestHadoopsCodecs(t *testing.T) {
	for name, content := range hadoopFiles {
		if got, err := linesOf(name, content); err != nil || !slices.Equal(got, []string{"id,v", "0,n0", "1,n1", "2,n2"}) {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
		for size := 1; size < len(content); size++ {
			if got, err := linesOf(name, content[:size]); err == nil {
				t.Errorf("%d bytes of %s gave %q", size, name, got)
			}
		}
		if got, err := linesOf(name, "plain text\n"); err == nil {
			t.Errorf("%s with plain text gave %q", name, got)
		}
	}
}

func TestJoinedFilesOfHadoopsCodecs(t *testing.T) {
	for name, content := range hadoopFiles {
		want := slices.Repeat([]string{"id,v", "0,n0", "1,n1", "2,n2"}, 3)
		if got, err := linesOf(name, strings.Repeat(content, 3)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
		if got, err := linesOf(name, content+"plain text\n"); err == nil {
			t.Errorf("%s with plain text after it gave %q", name, got)
		}
	}
}

func TestBlocksOfSeveralChunks(t *testing.T) {
	block := binary.BigEndian.AppendUint32(nil, uint32(len("one\ntwo\n")))
	for _, text := range []string{"one\nt", "wo\n"} {
		chunk := snappy.Encode(nil, []byte(text))
		block = append(binary.BigEndian.AppendUint32(block, uint32(len(chunk))), chunk...)
	}
	content := append(bytes.Repeat(block, 2), 0, 0, 0, 0)
	if got, err := linesOf("t.snappy", string(content)); err != nil || !slices.Equal(got, []string{"one", "two", "one", "two"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
