package parquet

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// layoutRow is row i of every file in testdata/layouts.
func layoutRow(i int) []string {
	if i < 1500 && i%7 == 3 || i >= 700 && i < 1100 {
		return strings.Fields(strings.Repeat("null ", 10))
	}
	wide := "0"
	if i%9 != 4 {
		wide = fmt.Sprint(i%9-4) + strings.Repeat("0", 25)
	}
	items := []string{fmt.Sprint(i % 10), "null", fmt.Sprint(i%10 + 2)}[:i%4]
	return strings.Fields(fmt.Sprintf("%d %d %d %d %v %d %s %s%d %03d [%s]",
		vector.Count(i%3 == 0), i%200-100, i/5-9, int64(i%40-20)<<58, float64(i%50)/4, i%90-45, wide,
		strings.Repeat("é", i%3), i/4, i%11, strings.Join(items, ",")))
}

func TestEveryLayoutAndSelection(t *testing.T) {
	for _, name := range []string{"dictionary_snappy", "fallback_zstd", "plain_gzip_v2", "delta_lz4_v2", "split_brotli"} {
		table := fixture("layouts/" + name)
		schema, random := must(table.Schema(t.Context())), rand.New(rand.NewPCG(1, 2))
		for _, oneIn := range []int{1, 2, 8, 40, 100, 700} {
			picked, visited := 0, 0
			pick := func(int) bool {
				chosen := random.IntN(oneIn) == 0
				picked += vector.Count(chosen)
				return chosen
			}
			err := visitRows(table, source.Request{Columns: schema}, pick, func(row int, cells []value.Cell) {
				visited++
				for i, want := range layoutRow(row) {
					if got := show(cells[i], schema[i].Type); got != want {
						t.Fatalf("%s, one row in %d: %s of row %d is %s, want %s", name, oneIn, schema[i].Name, row, got, want)
					}
				}
			})
			if err != nil || visited != picked || oneIn == 1 && visited != 2600 {
				t.Fatalf("%s, one row in %d: %d of %d rows, error %v", name, oneIn, visited, picked, err)
			}
		}
	}
}

func instant(year int, month time.Month, day, hour, minute, second, micro int) int64 {
	return time.Date(year, month, day, hour, minute, second, 1000*micro, time.UTC).UnixMicro()
}

func TestSchemasAndValues(t *testing.T) {
	// As Spark reads them back.
	const moments = "-275593|-23811170822000000 -719162|-12220128422000001 -141427|-3786699777000000 " +
		"-171605|-2208974400000000 19782|1719860400000000"
	lists := strings.TrimSpace(strings.Repeat("[8,null,9] [] null [null] ", 300))
	for _, c := range []struct{ path, schema, rows string }{
		{"unsigned.parquet", "u:bigint,w:decimal(20,0)", "9|9 3100000000|9223372036854775819"},
		{"times.parquet", "nanos:timestamp_ntz,millis:timestamp,clock:time(6),half:float,nothing:void",
			"-1|-1000|0|-1.5|null 1|2000|1500000000|5.960464477539063e-08|null"},
		{"int96.parquet", "ts:timestamp",
			fmt.Sprint(instant(1650, 2, 3, 4, 5, 6, 0), instant(2024, 2, 29, 0, 0, 0, 1), instant(9999, 12, 31, 23, 59, 59, 0))},
		{"spark_legacy_int96.parquet", "d:date,ts:timestamp", moments},
		{"spark_legacy_micros.parquet", "d:date,ts:timestamp", moments},
		{"spark_intervals.parquet",
			"ym:interval year to month,d:interval day,n:array<struct<i:interval month>>,m:map<string,interval second>",
			"14|259200000000|[[5]]|[k,1000000]"},
		{"evolved", "id:bigint,Qty:bigint,note:string", "1|5|null 2|6|null 3|5|x"},
		{"lists_v1.parquet", "l:array<bigint>", lists},
		{"lists_v2.parquet", "l:array<bigint>", lists},
		{"empty_inner_list.parquet", "l:array<struct<tags:array<struct<v:string>>>>", "[[[]]]"},
		{"maps.parquet", "m:map<string,array<bigint>>", "[a,[1,2],b,null] [] null [c,[]]"},
	} {
		table := Table("testdata/" + c.path)
		if got := types.Struct(must(table.Schema(t.Context()))...).String(); got != "struct<"+c.schema+">" {
			t.Errorf("%s has the schema %s", c.path, got)
		}
		if got, err := readAll(table); got != c.rows || err != nil {
			t.Errorf("%s: got %s, error %v; want %s", c.path, got, err, c.rows)
		}
	}
}

// The levels of a list are the same however its wrappers are named and annotated.
func TestLegacyListLayouts(t *testing.T) {
	const outer, middle = 1, 2
	for want, edit := range map[string]func(schema []*format.SchemaElement){
		"array<struct<element:bigint>> [[8],[null],[9]] [] null": func(s []*format.SchemaElement) { s[middle].Name = "array" },
		"array<struct<element:bigint>> [[8],[null],[9]] [] ":     func(s []*format.SchemaElement) { s[middle].Name = "l_tuple" },
		"array<bigint> [8,null,9] [] null": func(s []*format.SchemaElement) {
			s[middle].Name, s[outer].LogicalType = "bag", nil
		},
		"struct<list:array<struct<element:bigint>>> [[[8],[null],[9]]] [[]] null": func(s []*format.SchemaElement) {
			s[outer].LogicalType, s[outer].ConvertedType = nil, nil
		},
	} {
		table := edited("lists_v1", func(meta *format.FileMetaData) { edit(meta.Schema) })
		if got := must(table.Schema(t.Context()))[0].Type.String() + " " + must(readAll(table)); !strings.HasPrefix(got, want) {
			t.Errorf("got %.100s, want %s", got, want)
		}
	}
}

func TestDeclaredTypes(t *testing.T) {
	dims := types.Struct(nullable("W", types.BigInt), nullable("h", types.BigInt), nullable("unit", types.String))
	for _, c := range []struct {
		path   string
		column types.Field
		want   string
	}{
		{"dims.parquet", nullable("dims", dims), "[10,1,null] [20,2,null] [30,3,null] null"},
		{"dims.parquet", nullable("dims", types.Struct(dims.Fields[2])), "[null] [null] [null] null"},
		{"empty_inner_list.parquet", nullable("l", types.Array(types.Struct(dims.Fields[2]), true)), "[[null]]"},
		{"evolved", types.Field{Name: "QTY", Type: types.TinyInt}, "5 6 5"},
		{"evolved", nullable("qty", types.Decimal(3, 2)), "500 600 500"},
		{"evolved", nullable("qty", types.Decimal(38, 20)), "500000000000000000000 600000000000000000000 500000000000000000000"},
		{"evolved/1.parquet", nullable("id", types.Double), "1 2"},
		{"spark_legacy_micros.parquet", nullable("d", types.TimestampNTZ), fmt.Sprint(instant(1215, 6, 15, 0, 0, 0, 0),
			instant(1, 1, 1, 0, 0, 0, 0), instant(1582, 10, 15, 0, 0, 0, 0), instant(1500, 3, 1, 0, 0, 0, 0),
			instant(2024, 2, 29, 0, 0, 0, 0))},
	} {
		if got, err := read(Table("testdata/"+c.path), source.Request{Columns: []types.Field{c.column}}); got != c.want || err != nil {
			t.Errorf("%s as %s: got %s, error %v; want %s", c.path, c.column.Type, got, err, c.want)
		}
	}
}

func TestWhatDoesNotFitIsNamed(t *testing.T) {
	for _, c := range []struct {
		file   string
		column types.Field
		want   string
	}{
		{"layouts/dictionary_snappy", types.Field{Name: "number", Type: types.Int}, "holds a NULL"},
		{"layouts/dictionary_snappy", nullable("items", types.Array(types.Int, false)), "holds a NULL"},
		{"layouts/dictionary_snappy", nullable("price", types.Decimal(1, 1)), "cannot be read as DECIMAL(1,1)"},
		{"layouts/dictionary_snappy", nullable("number", types.Decimal(2, 0)), "does not fit DECIMAL(2,0)"},
		{"layouts/plain_gzip_v2", nullable("big", types.Decimal(18, 0)), "does not fit DECIMAL(18,0)"},
		{"layouts/plain_gzip_v2", nullable("wide", types.Decimal(25, 2)), "does not fit DECIMAL(25,2)"},
		{"unsigned", nullable("u", types.Int), "does not fit INT"},
		{"unsigned", nullable("w", types.BigInt), "does not fit BIGINT"},
		{"unsigned", types.Field{Name: "other", Type: types.Int}, "the file lacks it"},
		{"strings", nullable("s", types.Int), "stored as STRING"},
		{"dims", nullable("dims", types.Struct(nullable("h", types.String))), "in h: it is stored as INT"},
	} {
		_, err := read(fixture(c.file), source.Request{Columns: []types.Field{c.column}})
		expectError(t, err, "PARQUET_COLUMN_DATA_TYPE_MISMATCH", c.file, "column "+c.column.Name, c.want)
	}
}

func TestDecimalBeyondItsOwnPrecision(t *testing.T) {
	_, err := readAll(edited("layouts/plain_gzip_v2", func(meta *format.FileMetaData) {
		meta.Schema[3].LogicalType = &format.LogicalType{DECIMAL: &format.DecimalType{Precision: 2}}
	}))
	expectError(t, err, "column number", "does not fit DECIMAL(2,0)")
}

func TestFilesOfDifferentWritersMerge(t *testing.T) {
	if _, err := Table("testdata/*strings.parquet").Schema(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestEachScanSeesTheFileAsItIsThen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	table := Table(path)
	_, err := readAll(table)
	expectError(t, err, "PATH_NOT_FOUND", "t.parquet")
	for name, want := range map[string]string{"strings": "kz kü m", "nan": "4 NaN 4"} {
		if err := os.WriteFile(path, fixtureBytes(name), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := must(readAll(table)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCodedStringsKeepTheirDictionary(t *testing.T) {
	request := source.Request{Columns: []types.Field{nullable("code", types.Binary)}}
	scan := must(fixture("layouts/dictionary_snappy").Scan(t.Context(), request))
	reader, v := scan.NewReader(), vector.New(types.Binary)
	defer reader.Close()
	seen := map[*vector.Dictionary]bool{}
	for split := range scan.Splits() {
		if err := reader.Open(split); err != nil {
			t.Fatal(err)
		}
		for n := must(reader.Next()); n > 0; n = must(reader.Next()) {
			if err := reader.Load(0, vector.First(n), v); err != nil || v.Dictionary == nil || split == 1 && v.HasNulls {
				t.Fatalf("split %d: error %v, dictionary %v, NULLs %v", split, err, v.Dictionary, v.HasNulls)
			}
			seen[v.Dictionary] = true
		}
	}
	if len(seen) != 2 {
		t.Errorf("got %d dictionaries for 2 row groups", len(seen))
	}
}

func TestStatistics(t *testing.T) {
	stats := must(fixture("layouts/dictionary_snappy").(source.Measured).Statistics(t.Context()))
	tiny, code := stats.Columns["tiny"], stats.Columns["code"]
	if stats.Rows != 2600 || !tiny.HasRange || tiny.Min.Int64() != -100 || tiny.Max.Int64() != 99 || tiny.Nulls != 557 ||
		tiny.Distinct != 200 || code.Distinct != 11 {
		t.Errorf("got %d rows, tiny %+v, code %+v", stats.Rows, tiny, code)
	}
}
