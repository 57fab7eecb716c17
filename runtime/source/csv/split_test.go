package csv

import (
	"context"
	standardcsv "encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func withSplitSize(size int64, do func()) {
	defer func(usual int64) { textfile.SplitSize = usual }(textfile.SplitSize)
	textfile.SplitSize = size
	do()
}

func TestQuotedLineBreakAtSplit(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 300_000 {
		fmt.Fprintf(&text, "%d,\"x\n-1,y,-2\n\",%d\n", i, i)
		want = append(want, fmt.Sprintf("%d|%d", i, i))
	}
	schema := []types.Field{tabletest.Column("a", types.Int), tabletest.Column("b", types.String), tabletest.Column("c", types.Int)}
	for _, workers := range []int{1, 3, 16} {
		table := declared(t, text.String(), schema, "multiLine", "true")
		if got, err := tabletest.Rows(table, []types.Field{schema[0], schema[2]}, workers); err != nil || !slices.Equal(got, want) {
			t.Errorf("%d workers: %d rows, %v", workers, len(got), err)
		}
	}
}

// Go's writer makes the files, so that the expected values do not come from the reader.
func TestAnySplitSize(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"\n", "\"", ",", "\\", "é", strings.Repeat("long ", 20)}
	var text strings.Builder
	var want []string
	writer := standardcsv.NewWriter(&text)
	for i := range 300 {
		record := []string{"a", "b", "c"}
		for range random.IntN(8) {
			record[random.IntN(3)] += pieces[random.IntN(len(pieces))]
		}
		if i == 100 {
			record[1] = strings.Repeat("p,q,r\n", 3000)
		}
		_ = writer.Write(record)
		want = append(want, strings.Join(record, "|"))
	}
	writer.Flush()
	for _, size := range []int64{7, 64, 1000, 9000} {
		for _, content := range []string{text.String(), gzipped(text.String())} {
			withSplitSize(size, func() {
				table := detected(content, "header", "false", "inferSchema", "false", "sep", ",")
				schema, _ := table.Schema(context.Background())
				for range 2 { // the second scan knows where the splits begin
					if got, err := tabletest.Rows(table, schema, 4); err != nil || !slices.Equal(got, want) {
						t.Errorf("splits of %d: %d rows, %v", size, len(got), err)
					}
				}
			})
		}
	}
}

// FuzzRead checks that splits make no difference, and that inferred types fit every value.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,\"x\ny\"\n", "t\n\na;b\r\n1,5;01.02.2024\r\n", "#\"\n\"a\\\"\",b\n\"c\"d,e",
		"a\n1e400\n-.5\n2024-01-01 1:2\n", "\"", "\xff\xfea\x00",
	} {
		f.Add(seed, uint8(3), false)
		f.Add(seed, uint8(0), true)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, spark bool) {
		var options []string
		if spark {
			options = []string{"detect", "false", "inferSchema", "true", "comment", "#", "ignoreLeadingWhiteSpace", "true"}
		}
		whole, split := tabletest.Dump(detected(text, options...)), ""
		withSplitSize(int64(size)+1, func() { split = tabletest.Dump(detected(text, options...)) })
		failed := strings.HasPrefix(whole, "error: ")
		if failed != strings.HasPrefix(split, "error: ") || !failed && whole != split || failed && strings.Contains(whole, "in column") {
			t.Errorf("whole:\n%s\nin splits:\n%s", whole, split)
		}
		tabletest.Dump(detected(text, append(options, "mode", "PERMISSIVE")...))
	})
}
