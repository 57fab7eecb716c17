package arrowio_test

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/arrowio"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// open returns a session, and an allocator that fails the test unless all its memory is released.
func open(t *testing.T) (*sqlcgo.Session, memory.Allocator) {
	s := must(sqlcgo.Open(sqlcgo.WithTimeZone(time.UTC), sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithWarehouse(t.TempDir())))
	allocator := memory.NewCheckedAllocator(memory.DefaultAllocator)
	t.Cleanup(func() {
		s.Close()
		allocator.AssertSize(t, 0)
	})
	return s, allocator
}

func shown(df *sqlcgo.DataFrame) string {
	var text strings.Builder
	if err := df.Print(context.Background(), &text, output.Spark); err != nil {
		return err.Error()
	}
	return text.String()
}

// tableOf returns the table whose one column, c, is an array. It releases that.
func tableOf(t *testing.T, column arrow.Array) *arrowio.Records {
	defer column.Release()
	schema := arrow.NewSchema([]arrow.Field{{Name: "c", Type: column.DataType()}}, nil)
	record := array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
	defer record.Release()
	table := arrowio.Table(schema, record)
	t.Cleanup(table.Release)
	return table
}

func parsed(t *testing.T, allocator memory.Allocator, of arrow.DataType, values string) arrow.Array {
	column, _, err := array.FromJSON(allocator, of, strings.NewReader(values))
	if err != nil {
		t.Fatal(of, err)
	}
	return column
}

func TestExportGivesArrowItsOwnValues(t *testing.T) {
	s, allocator := open(t)
	for _, c := range []struct{ value, arrowType, json string }{
		{"true", "bool", "true"},
		{"-3Y", "int8", "-3"},
		{"0.5F", "float32", "0.5"},
		{"-1.25", "decimal(3, 2)", `"-1.25"`},
		{"-12345678901234567890.5", "decimal(21, 1)", `"-12345678901234567890.5"`},
		{"'é'", "utf8", `"é"`},
		{"x'00ff'", "binary", `"AP8="`},
		{"DATE'1969-12-31'", "date32", `"1969-12-31"`},
		{"TIMESTAMP'2026-01-02 03:04:05.000006+01:00'", "timestamp[us, tz=UTC]", `"2026-01-02T02:04:05.000006Z"`},
		{"TIMESTAMP_NTZ'2026-01-02 03:04:05'", "timestamp[us]", `"2026-01-02T03:04:05"`},
		{"TIME'01:02:03.000004'", "time64[ns]", "3723000004000"},
		{"parse_json('true')", "struct<metadata: binary, value: binary>", `{"metadata": "AQAA", "value": "BA=="}`},
		{"INTERVAL 2 SECONDS", "duration[us]", "2000000"},
		{"INTERVAL 2 YEARS", "month_interval", `{"months": 24}`},
		{"make_interval(0, 1, 0, 2, 0, 0, 3)", "month_day_nano_interval", `{"months": 1, "days": 2, "nanoseconds": 3000000000}`},
		{"array(1, NULL)", "list<element: int32, nullable>", "[1, null]"},
		{"map('a', 1)", "map<utf8, int32, items_nullable>", `[{"key": "a", "value": 1}]`},
	} {
		reader := must(arrowio.Export(t.Context(), allocator, s.SQL("SELECT if(id = 0, NULL, "+c.value+") FROM range(2)")))
		if !reader.Next() {
			t.Fatal(c.value, reader.Err())
		}
		got := reader.RecordBatch().Column(0)
		want := parsed(t, allocator, got.DataType(), "[null, "+c.json+"]")
		if got.DataType().String() != c.arrowType || !array.Equal(got, want) {
			t.Errorf("%s is %v of %s", c.value, got, got.DataType())
		}
		want.Release()
		reader.Release()
	}
}

func TestEveryTypeComesBack(t *testing.T) {
	s, allocator := open(t)
	values := []string{
		"NULL", "id % 3 = 0", "tinyint(id % 100)", "smallint(id % 999)", "int(id)", "id", "float(id)", "id / 7", "id * -1.25",
		"CAST(id AS DECIMAL(9, 2))", "repeat('é', int(id % 4))", "binary(string(id))", "date_from_unix_date(int(id))", "timestamp_micros(-id)",
		"CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ)", "make_ym_interval(0, int(id))", "make_dt_interval(0, 0, int(id))", "make_interval(0, 1, 0, int(id))",
		"array_repeat(nullif(id % 3, 1), int(id % 4))", "map(string(id), array(named_struct('a', nullif(id % 2, 1), 'b', 'x')))",
		"named_struct('a', NULL, 'b', if(id % 2 = 0, NULL, named_struct('c', 1.5, 'd', array(DATE'2026-01-01'))))",
		"make_time(int(id % 24), 0, 1.5)", "to_variant_object(named_struct('n', id))", "map('k', array(id::VARIANT, NULL))", "map('k', id::VARIANT)",
	}
	for _, v := range values {
		for _, query := range []string{"SELECT " + v + " c FROM range(3000)", "SELECT if(id % 5 = 0, NULL, " + v + ") c FROM range(40000) WHERE id % 7 > 1"} {
			reader := must(arrowio.Export(t.Context(), allocator, s.SQL(query)))
			if got, want := shown(s.FromSource(arrowio.Stream(reader))), shown(s.SQL(query)); got != want || strings.Count(got, "\n") < 3000 {
				t.Errorf("%s: got %.200q, want %.200q", query, got, want)
			}
			reader.Release()
		}
	}
}

func TestTypesThatSQLLacksAreConverted(t *testing.T) {
	s, allocator := open(t)
	text := arrow.BinaryTypes.String
	for _, c := range []struct {
		of         arrow.DataType
		json, want string
	}{
		{arrow.PrimitiveTypes.Int32, "7", "int\t7"},
		{arrow.PrimitiveTypes.Uint8, "255", "smallint\t255"},
		{arrow.PrimitiveTypes.Uint16, "65535", "int\t65535"},
		{arrow.PrimitiveTypes.Uint32, "4294967295", "bigint\t4294967295"},
		{arrow.PrimitiveTypes.Uint64, "18446744073709551615", "decimal(20,0)\t18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, "1.5", "float\t1.5"},
		{&arrow.Decimal32Type{Precision: 5, Scale: 1}, `"-2.5"`, "decimal(5,1)\t-2.5"},
		{&arrow.Decimal64Type{Precision: 12, Scale: 1}, `"-2.5"`, "decimal(12,1)\t-2.5"},
		{arrow.BinaryTypes.LargeString, `"a"`, "string\ta"},
		{arrow.BinaryTypes.StringView, `"longer than a view holds"`, "string\tlonger than a view holds"},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `"YWI="`, "binary\tab"},
		{arrow.FixedWidthTypes.Date64, `"1969-12-31"`, "date\t1969-12-31"},
		{arrow.FixedWidthTypes.Timestamp_ns, "-1", "timestamp\t1969-12-31 23:59:59.999999"},
		{&arrow.TimestampType{Unit: arrow.Second}, "60", "timestamp_ntz\t1970-01-01 00:01:00"},
		{arrow.FixedWidthTypes.Time32s, "60", "time(6)\t00:01:00"},
		{arrow.FixedWidthTypes.Time64us, "1", "time(6)\t00:00:00.000001"},
		{arrow.FixedWidthTypes.Time64ns, "1999", "time(6)\t00:00:00.000001"},
		{arrow.FixedWidthTypes.Duration_ms, "1500", "interval day to second\t0 00:00:01.500000000"},
		{arrow.FixedWidthTypes.DayTimeInterval, `{"days": 1, "milliseconds": 2000}`, "interval\t1 days 2 seconds"},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}, `"a"`, "string\ta"},
		{arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int32, text), `"a"`, "string\ta"},
		{arrow.LargeListOf(text), `["a", null]`, "array<string>\t[\"a\",null]"},
		{arrow.ListViewOf(text), `["a"]`, "array<string>\t[\"a\"]"},
		{arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int64), "[1, 2]", "array<bigint>\t[1,2]"},
		{arrow.MapOf(text, text), `[{"key": "a", "value": "b"}]`, "map<string,string>\t{\"a\":\"b\"}"},
		{arrow.StructOf(arrow.Field{Name: "a", Type: text, Nullable: true}), `{"a": "b"}`, "struct<a:string>\t{\"a\":\"b\"}"},
	} {
		whole := parsed(t, allocator, c.of, "[null, "+c.json+", null, "+c.json+"]")
		table := tableOf(t, array.NewSlice(whole, 1, 3)) // so that no reader can ignore the offset
		whole.Release()
		sqlType, _, _ := strings.Cut(c.want, "\t")
		if got := shown(s.FromSource(table).SelectExpr("typeof(c)", "c")); got != c.want+"\n"+sqlType+"\tNULL\n" {
			t.Errorf("%s: got %q", c.of, got)
		}
	}
}

var variantField = arrow.Field{
	Name:     "v",
	Type:     arrow.StructOf(arrow.Field{Name: "value", Type: arrow.BinaryTypes.Binary}, arrow.Field{Name: "metadata", Type: arrow.BinaryTypes.Binary}),
	Metadata: arrow.MetadataFrom(map[string]string{"ARROW:extension:name": "arrow.parquet.variant"}),
}

func TestAVariantCrossesIPCAsArrowsExtension(t *testing.T) {
	s, allocator := open(t)
	const text = `{"a":[1,"x"]}`
	exported := must(arrowio.Export(t.Context(), allocator, s.SQL("SELECT parse_json('"+text+"') AS v")))
	defer exported.Release()
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(exported.Schema()))
	for exported.Next() {
		if err := writer.Write(exported.RecordBatch()); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	reader := must(ipc.NewReader(&stream))
	defer reader.Release()
	column := must(reader.Read()).Column(0).(*extensions.VariantArray)
	if got := string(must(must(column.Value(0)).MarshalJSON())); got != text {
		t.Errorf("Arrow reads %s", got)
	}
	column.Retain()
	if got := shown(s.FromSource(tableOf(t, column)).SelectExpr("typeof(c)", "c")); got != "variant\t"+text+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatDoesNotFitIsAnError(t *testing.T) {
	s, allocator := open(t)
	table := func(of arrow.DataType, values string) source.Table {
		return tableOf(t, parsed(t, allocator, of, values))
	}
	decimals := array.NewDecimal128Builder(allocator, &arrow.Decimal128Type{Precision: 2})
	defer decimals.Release()
	decimals.Append(decimal128.New(1, 5))
	released := tableOf(t, parsed(t, allocator, arrow.PrimitiveTypes.Int8, "[1]"))
	released.Release()
	for want, table := range map[string]source.Table{
		"field c: no SQL type holds decimal256":  table(&arrow.Decimal256Type{Precision: 50}, `["1"]`),
		"86400 s after midnight is not a time":   table(arrow.FixedWidthTypes.Time32s, "[86400]"),
		"row 1 of the Arrow column c":            table(arrow.ListOfField(variantField), `[[{"metadata": "AQAA", "value": "Ag=="}]]`),
		"row 2 of the Arrow column c":            table(arrow.FixedWidthTypes.Timestamp_s, "[0, 9300000000000]"),
		"18446744073709551621 does not fit":      tableOf(t, decimals.NewArray()),
		"the table's Arrow records have been re": released,
	} {
		if got := shown(s.FromSource(table)); !strings.Contains(strings.ReplaceAll(got, "`", ""), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}

	pair := func(a, b string) *types.Type {
		return types.Struct(types.Field{Name: a, Type: types.Int}, types.Field{Name: b, Type: types.Int})
	}
	number := arrow.PrimitiveTypes.Int32
	pairs := table(arrow.StructOf(arrow.Field{Name: "a", Type: number}, arrow.Field{Name: "b", Type: number, Nullable: true}), `[{"a": 1, "b": null}]`)
	for _, c := range []struct {
		table    source.Table
		declared *types.Type
		want     string
	}{
		{table(number, "[1, null]"), types.Int, "it has a NULL"},
		{table(number, "[1]"), types.BigInt, "is INT, not BIGINT"},
		{pairs, pair("A", "B"), "it has a NULL"},
		{pairs, pair("b", "a"), ", not STRUCT<b"},
	} {
		columns := []types.Field{{Name: "c", Type: c.declared}}
		scan, err := c.table.Scan(t.Context(), source.Request{Columns: columns})
		if err == nil {
			err = errors.Join(source.Drain(scan, columns, nil), scan.Close())
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAnExportThatFailsSaysSo(t *testing.T) {
	s, allocator := open(t)
	for query, want := range map[string]string{
		"SELECT 1 / (id - 50000) FROM range(60000)":                   "DIVIDE_BY_ZERO",
		"SELECT 1, string(x'ff') bad":                                 "not valid UTF-8",
		"SELECT string(half) FROM VALUES (x'c3'), (x'a9') AS t(half)": "not valid UTF-8",
		"SELECT array(string(x'ff'))":                                 "not valid UTF-8",
		"SELECT make_interval(0, 0, 0, 0, 2000000000, 0, 0) AS i":     "as nanoseconds",
	} {
		reader := must(arrowio.Export(t.Context(), allocator, s.SQL(query)))
		if got := shown(s.FromSource(arrowio.Stream(reader)).Agg(sqlcgo.Count("*"))); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", query, got)
		}
		reader.Release()
	}
	if _, err := arrowio.Export(t.Context(), allocator, s.SQL("SELECT nothing")); err == nil {
		t.Error("a query that is wrong was started")
	}
}

func TestRecordsAreReadManyTimesAndAStreamOnce(t *testing.T) {
	s, allocator := open(t)
	const query, selfJoin = "SELECT id, string(id) s FROM range(200000)", "SELECT count(*) FROM t a JOIN t b ON a.s = string(b.id)"
	reader := must(arrowio.Export(t.Context(), allocator, s.SQL(query)))
	defer reader.Release()
	var records []arrow.RecordBatch
	for reader.Next() {
		record := reader.RecordBatch()
		record.Retain()
		defer record.Release()
		records = append(records, record)
	}
	table := arrowio.Table(reader.Schema(), records...)
	defer table.Release()
	again := must(array.NewRecordReader(reader.Schema(), records))
	defer again.Release()
	for second, table := range map[string]source.Table{"200000\n": table, "can be read only once": arrowio.Stream(again)} {
		if err := s.FromSource(table).CreateOrReplaceTempView("t"); err != nil {
			t.Fatal(err)
		}
		if first, got := shown(s.SQL(selfJoin)), shown(s.SQL(selfJoin)); first != "200000\n" || !strings.Contains(got, second) {
			t.Errorf("got %q and %q", first, got)
		}
	}
}

func TestSlowRowsAreExportedWithoutAFullRecord(t *testing.T) {
	s, allocator := open(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	type event struct{ ID int64 }
	events := make(chan event, 1)
	reader := must(arrowio.Export(ctx, allocator, s.FromSource(source.Chan(events))))
	defer reader.Release() // while the query still runs
	for id := range int64(3) {
		events <- event{id}
		if !reader.Next() || !slices.Equal(reader.RecordBatch().Column(0).(*array.Int64).Int64Values(), []int64{id}) {
			t.Fatal(reader.RecordBatch(), reader.Err())
		}
	}
}

func TestReleasingStopsTheQuery(t *testing.T) {
	s, allocator := open(t)
	reader := must(arrowio.Export(t.Context(), allocator, s.SQL("SELECT id FROM range(1000000000000000)")))
	defer reader.Release()
	if !reader.Next() {
		t.Fatal(reader.Err())
	}
}

func TestArrowAndTheCompilerDoNotLinkEachOther(t *testing.T) {
	for linker, linked := range map[string]string{".": "sqlc-go/frontend", "../cmd/sqlc-go": "apache/arrow-go", "..": "apache/arrow-go"} {
		if strings.Contains(string(must(exec.CommandContext(t.Context(), "go", "list", "-deps", linker).Output())), linked) {
			t.Errorf("%s links %s", linker, linked)
		}
	}
}
