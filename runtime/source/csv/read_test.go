package csv

import (
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func detected(text string, options ...string) source.Table {
	return TableFS(Files("t.csv", text), "t.csv", Options(options...)...)
}

// declared is the table of CREATE TABLE ... USING csv.
func declared(t *testing.T, text string, schema []types.Field, options ...string) source.Table {
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Provider.Open(source.Definition{Path: path, Schema: schema, Options: Options(options...)})
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "sku,qty,price\n007,1,2.5\nb é,20,1234.75\n"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	compressor, _ := zstd.NewWriter(nil)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":                  clean,
		"mark and CRLF":          "\uFEFF" + crlf,
		"mark and quoted header": "\uFEFF\"sku\"" + crlf[3:],
		"CR":                     strings.ReplaceAll(clean, "\n", "\r"),
		"no last line break":     strings.TrimSpace(clean),
		"tabs":                   strings.ReplaceAll(clean, ",", "\t"),
		"bars":                   strings.ReplaceAll(clean, ",", "|"),
		"spaces":                 strings.ReplaceAll(clean, ",", ", "),
		"semicolons":             "sku;qty;price\n007;1;2,5\nb é;20;1.234,75\n",
		"told separator":         "sep=:\n" + strings.ReplaceAll(clean, ",", ":"),
		"grouped digits":         strings.Replace(clean, "1234.75", `"1,234.75"`, 1),
		"typeset digits":         strings.Replace(clean, "1234.75", "１\u00a0234.75", 1),
		"title":                  "Stock\nas of May 3, 2024\n\n" + clean,
		"padded title":           "Stock,,\n,,\n" + clean,
		"empty rows":             "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n \n"),
		"empty last column":      strings.ReplaceAll(clean, "\n", ",\n"),
		"all quoted":             `"` + strings.NewReplacer(",", `","`, "\n", "\"\n\"").Replace(strings.TrimSpace(clean)) + `"`,
		"UTF-16":                 utf16,
		"gzip":                   gzipped("\uFEFF" + clean),
		"zstd":                   string(compressor.EncodeAll([]byte(clean), nil)),
	} {
		t.Run(name, func(t *testing.T) {
			Expect(t, Dump(detected(text)), "sku STRING, qty BIGINT, price DOUBLE\n007|1|2.5\nb é|20|1234.75")
		})
	}
}

func TestDetection(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		options          []string
	}{
		{"no header", "1,a\n2,b\n", "_c0 BIGINT, _c1 STRING\n1|a\n2|b", nil},
		{"sparse first record", "1,\n2,b\n", "_c0 BIGINT, _c1 STRING\n1|NULL\n2|b", nil},
		{"blank name above a missing value", "id,,amount\nA1,x,NA\nA2,y,5\nA3,z,6\n",
			"id STRING, _c1 STRING, amount BIGINT\nA1|x|NULL\nA2|y|5\nA3|z|6", nil},
		{"blank name above words", "id,,amount\nA1,x,later\nA2,y,5\nA3,z,6\n",
			"id STRING, _c1 STRING, amount STRING\nA1|x|later\nA2|y|5\nA3|z|6", nil},
		{"names that stay the same", "a,A,a1\n1,2,3\n", "!both A1 and a1", nil},
		{"bare names, quoted values", "a,b\n\"1\",\"\"\n\"2\",\"3\"\n", "a BIGINT, b BIGINT\n1|NULL\n2|3", nil},
		{"quoted decimal commas", "id;name;price\n1;a;\"1,5\"\n2;b;\"10,5\"\n", "id BIGINT, name STRING, price DOUBLE\n1|a|1.5\n2|b|10.5", nil},
		{"quoted numbers", "name,n\n\"Doe, J\",\"9\"\nPo,\"10\"\n", "name STRING, n BIGINT\nDoe, J|9\nPo|10", nil},
		{"quoted time", "id,at,ok\n1,\"2024-01-01 10:00:00\",1\n", "id BIGINT, at TIMESTAMP, ok BIGINT\n1|2024-01-01 10:00:00|1", nil},
		{"quoted nothing", "a,b\n1,\"\"\n", "a BIGINT, b STRING\n1|NULL", nil},
		{"quoted name with a blank", "a,\"b c\"\n1,\"2\"\n", "a BIGINT, b c BIGINT\n1|2", nil},
		{"one quoted column", "\"a\"\r\n\"1\"\r\n\"\"\r\n", "a BIGINT\n1\nNULL", nil},
		{"quoted numbers and no header", "a;\"1,5\"\nb;\"2,5\"\n", "_c0 STRING, _c1 DOUBLE\na|1.5\nb|2.5", nil},
		{"quoted separator line", "\"sep=;\"\na;b\n1;2\n", "a BIGINT, b BIGINT\n1|2", nil},
		{"years", "land,2019,2020\nx,1,2\n", "land STRING, 2019 BIGINT, 2020 BIGINT\nx|1|2", nil},
		{"only a header", "a,b\n", "a STRING, b STRING", nil},
		{"odd names", ",a,A\n1,2,3\n", "_c0 BIGINT, a1 BIGINT, A2 BIGINT\n1|2|3", nil},
		{"one column", "note\nx;y\nz\nw\n", "note STRING\nx;y\nz\nw", nil},
		{"quotes", "a,b\n\"x\"\"y\",\"C:\\\"\n5\" nail,\"Yes\" he said\n", "a STRING, b STRING\nx\"y|C:\\\n5\" nail|\"Yes\" he said", nil},
		{"Spark's quotes", "a,b\n\"x\\\", y\",1\n", "a STRING, b BIGINT\nx\", y|1", nil},
		{"digits", "a,b,c,d\n99999999999999999999,0.12345678901234567891,9007199254740993,0.30000000000000004\n1,1,0.5,NaN\n",
			"a DECIMAL(20,0), b DECIMAL(21,20), c DECIMAL(17,1), d DOUBLE\n" +
				"99999999999999999999|0.12345678901234567891|9007199254740993.0|0.30000000000000004\n1|1.00000000000000000000|0.5|NaN", nil},
		{"signs", "a,b\n−1.5,(030)\n(2.5),5-\n3.5-,\n", "a DOUBLE, b STRING\n-1.5|(030)\n-2.5|5-\n-3.5|NULL", nil},
		{"no numbers", "a,b,c,d\n+4912345678,1d,12:30,1.2.3\n", "a STRING, b STRING, c STRING, d STRING\n+4912345678|1d|12:30|1.2.3", nil},
		{"times", "a,b,c\n2024-02-29,2024-02-29,TRUE\n,2024-03-01T01:00:00+01:00,false\n",
			"a DATE, b TIMESTAMP, c BOOLEAN\n2024-02-29|2024-02-29 00:00:00|true\nNULL|2024-03-01 00:00:00|false", nil},
		{"no such day", "a\n2024-02-29\n2023-02-29\n", "a STRING\n2024-02-29\n2023-02-29", nil},
		{"day first", "a,b\n01/02/2024,03/04/2024\n13/02/2024,\n", "a DATE, b DATE\n2024-02-01|2024-04-03\n2024-02-13|NULL", nil},
		{"month first", "a\n1/2/2024 9:30\n1/13/2024 10:00\n", "a TIMESTAMP\n2024-01-02 09:30:00\n2024-01-13 10:00:00", nil},
		{"both orders", "a\n13/1/2024\n1/13/2024\n", "a STRING\n13/1/2024\n1/13/2024", nil},
		{"either order", "n,a\n1,01/02/2024\n", "!t.csv:2:3 is ambiguous: in '01/02/2024' the day or the month could come first", nil},
		{"told order", "a\n01/02/2024\n", "a DATE\n2024-01-02", []string{"dateFormat", "MM/dd/yyyy"}},
		{"either mark", "a;b\nx;1.234\n", "!`decimalSeparator.b`", nil},
		{"either comma", "a,b\nx,\"1,234\"\n", "!`decimalSeparator.b`", nil},
		{"mark of another column", "a;b\n0,5;1.234\n", "!`decimalSeparator.b`", nil},
		{"told mark", "a,b\nx,1.234\n", "a STRING, b BIGINT\nx|1234", []string{"decimalSeparator", ","}},
		{"unknown encoding", "a\nb\ncaf\xe9\n", "!t.csv:3:4 is not UTF-8 text: set the option `encoding`", nil},
		{"told encoding", "a\ncaf\xe9\n", "a STRING\ncafé", []string{"encoding", "windows-1252"}},
		{"short record", "a,b\r\n1,2\r\né\r\n", "!t.csv:3:2: it has 1 fields, not 2", nil},
		{"long record", "a,b\n\"x\ny\",2\n3,4,5\n6,7\n", "!t.csv:4:4: it has 3 fields, not 2", nil},
		{"open quote", "a,b\n1,2\n3,\"x\n4,y\n", "!t.csv:3:3: this quote is never closed", nil},
		{"stray quote", "a,b\n1,2\n3,\"x\n4,\"y\"\n", "!t.csv:3:3: text follows the quote", nil},
		{"cut archive", gzipped("a,b\n1,2\n")[:20], "!cannot read t.csv", nil},
		{"empty", "", "!t.csv is empty", nil},
		{"unknown option", "a\n", "!`splitter` is not supported", []string{"splitter", ";"}},
	} {
		t.Run(c.name, func(t *testing.T) { Expect(t, Dump(detected(c.text, c.options...)), c.want) })
	}
}

func TestSparkOptions(t *testing.T) {
	pair := []types.Field{Column("n", types.Int), Column("s", types.String)}
	withCorrupt := append(pair[:2:2], Column("_corrupt_record", types.String))
	const heading, damaged = "n INT, s STRING\n", "1,a\nx,b\n3\n4,d,e\n5,\"f\n6,g\n"
	for _, c := range []struct {
		name, text, want string
		schema           []types.Field
		options          []string
	}{
		{"defaults", "a,b;c\n007,\n,\n", "_c0 STRING, _c1 STRING\na|b;c\n007|NULL\nNULL|NULL", nil, nil},
		{"mark", "\uFEFF\"sku\",qty\r\na,1\r\nb,2\r\n", "sku STRING, qty STRING\na|1\nb|2", nil, []string{"header", "true"}},
		{"types", "007,3000000000,1e2,2024-01-01,x\n",
			"_c0 INT, _c1 BIGINT, _c2 DOUBLE, _c3 DATE, _c4 STRING\n7|3000000000|100.0|2024-01-01|x",
			nil, []string{"inferSchema", "true"}},
		{"both escapes", `1,"a""b\"c\\"` + "\n2,\"\"\n", heading + "1|a\"b\"c\\\n2|NULL", pair, nil},
		{"by position", "s,n\n1,2\n", heading + "1|2", pair, []string{"header", "true"}},
		{"by name", "s,n\n1,2\n", heading + "2|1", pair, []string{"header", "true", "enforceSchema", "false"}},
		{"punctuation", "#'x\nNA::'a::b'\n 2 :: c \n", heading + "NULL|a::b\n2|c", pair, []string{"sep", "::", "quote", "'", "comment", "#",
			"nullValue", "NA", "ignoreLeadingWhiteSpace", "true", "ignoreTrailingWhiteSpace", "true"}},
		{"mismatch", "1,a\n2147483648,b\n", "!t.csv:2:1: in column n, cannot read '2147483648' as INT", pair, nil},
		{"decimals", "1.005\n\"1,234.5\"\n-7\n", "d DECIMAL(6,2)\n1.01\n1234.50\n-7.00", []types.Field{Column("d", types.Decimal(6, 2))}, nil},
		{"decimal comma", "\"1,5\"\n", "!cannot read '1,5'", []types.Field{Column("d", types.Decimal(6, 2))}, nil},
		{"not null", "1,a\n2,\n", "!t.csv:2:1 has no value for s,", []types.Field{pair[0], {Name: "s", Type: types.String}}, nil},
		{"drop", damaged, heading + "1|a\n6|g", pair, []string{"mode", "dropMalformed"}},
		{"permit", damaged, "n INT, s STRING, _corrupt_record STRING\n" +
			"1|a|NULL\nNULL|b|x,b\n3|NULL|3\n4|d|4,d,e\n5|\"f|5,\"f\n6|g|NULL",
			withCorrupt, []string{"mode", "PERMISSIVE"}},
	} {
		t.Run(c.name, func(t *testing.T) { Expect(t, Dump(declared(t, c.text, c.schema, c.options...)), c.want) })
	}
}

func TestFilesMatchByName(t *testing.T) {
	fsys := Files("t/1.csv", "a,b\n1,x\n", "t/2.csv", "c;B;a\ntrue;y;2.5\n")
	Expect(t, Dump(TableFS(fsys, "t")), "a DOUBLE, b STRING, c BOOLEAN\n1.0|x|NULL\n2.5|y|true")
}

func TestTypesFollowTheFile(t *testing.T) {
	fsys := Files("t.csv", "zip\n"+strings.Repeat("12345\n", 400_000))
	table := TableFS(fsys, "t.csv")
	expect := func(want *types.Type) {
		t.Helper()
		if schema, err := table.Schema(context.Background()); err != nil || schema[0].Type != want {
			t.Fatalf("got %v, %v; want %s", schema, err, want.SQL())
		}
	}
	expect(types.BigInt)
	file := fsys["t.csv"]
	copy(file.Data[len(file.Data)-6:], "00501")
	expect(types.BigInt) // with the same size and time, it is not read again
	file.ModTime = file.ModTime.AddDate(1, 0, 0)
	expect(types.String)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	sample := Scalars()
	for _, c := range []source.Definition{
		{},
		{Detect: true},
		{Options: Options("header", "true", "sep", "\t", "compression", "gzip", "lineSep", "\r\n")},
		{Options: Options("compression", "zstd", "quoteAll", "true", "encoding", "UTF-16LE", "nullValue", "NA")},
	} {
		c.Path, c.Schema = filepath.Join(t.TempDir(), "t"), sample.Schema
		if err := sample.Save(Provider.Open(c), 1); err != nil {
			t.Fatal(err)
		}
		Expect(t, Dump(Provider.Open(c)), sample.Dump())
	}
	if err := AllTypes().Save(Table(filepath.Join(t.TempDir(), "t")), 1); err == nil || !strings.Contains(err.Error(), "column bytes") {
		t.Errorf("writing BINARY gave %v", err)
	}
}
