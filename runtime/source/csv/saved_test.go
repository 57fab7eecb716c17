package csv

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

type savedFile struct {
	name, text, want string
	options          []string
}

func expectAll(t *testing.T, cases []savedFile) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { Expect(t, Dump(detected(c.text, c.options...)), c.want) })
	}
}

func TestNumbersAreJudgedByTheirColumn(t *testing.T) {
	const cities = "city;rent;north\nOslo;12,75;59.913\nRome;9,5;41.902\n"
	expectAll(t, []savedFile{
		{"addresses", "ip;n\n172.217.160.142;1\n104.244.142.129;2\n", "ip STRING, n BIGINT\n172.217.160.142|1\n104.244.142.129|2", nil},
		{"addresses between commas", "ip,n\n172.217.160.142,1\n", "ip STRING, n BIGINT\n172.217.160.142|1", nil},
		{"billions", "k;n\na;1.200.100.100\nb;2.750.100.900\n", "k STRING, n BIGINT\na|1200100100\nb|2750100900", nil},
		{"millions between tabs", "k\tn\na\t1.200.000\nb\t980.000\n", "k STRING, n BIGINT\na|1200000\nb|980000", nil},
		{"thousands that add up", "k\tn\na\t1.200\nb\t950\nSumme\t2.150\n", "!`decimalSeparator.n`", nil},
		{"points beside dotted dates", "day\tn\n31.12.2020\t1.200\n31.12.2021\t950\n", "!`decimalSeparator.n`", nil},
		{"codes or millions", "k,n\na,555.123.456\n", "!`decimalSeparator.n`", nil},
		{"points beside commas", cities, "!set the option `decimalSeparator.north` to '.' or `decimalSeparator.north` to ','", nil},
		{"told point", cities, "city STRING, rent DOUBLE, north DOUBLE\nOslo|12.75|59.913\nRome|9.5|41.902", []string{"decimalSeparator.North", "."}},
		{"told comma", cities, "city STRING, rent DOUBLE, north BIGINT\nOslo|12.75|59913\nRome|9.5|41902", []string{"decimalSeparator.north", ","}},
		{"told of no column", cities, "!names no column", []string{"decimalSeparator.south", "."}},
		{"points beside commas and tabs", strings.ReplaceAll(cities, ";", "\t"), "!column north at t.csv:2:12 is ambiguous", nil},
		{"points that show themselves", "a;b\n0,5;59.9\n1,5;41.902\n", "a DOUBLE, b DOUBLE\n0.5|59.9\n1.5|41.902", nil},
		{"commas beside points", "a;b\n0.5;1,250\n", "!`decimalSeparator.b`", nil},
		{"commas beside commas", "a;b\n0,5;1,250\n", "a DOUBLE, b DOUBLE\n0.5|1.25", nil},
		{"thousands beside points", "a,b\n0.5,\"1,250\"\n", "a DOUBLE, b BIGINT\n0.5|1250", nil},
		{"quoted commas", "a,b\nx,\"-7,1\"\ny,\"1.030,25\"\n", "a STRING, b DOUBLE\nx|-7.1\ny|1030.25", nil},
		{"commas between bars", "a|b\nx|7,15\ny|12\n", "a STRING, b DOUBLE\nx|7.15\ny|12.0", nil},
	})
}

func TestALateDecimalCommaCountsForTheWholeColumn(t *testing.T) {
	text := "k\tn\n" + strings.Repeat("a\t1.250\n", 2*sampleRows) + "b\t1.250,5\n"
	if got := Dump(detected(text)); !strings.HasPrefix(got, "k STRING, n DOUBLE\na|1250.0\n") {
		t.Errorf("got %.60s", got)
	}
	if _, err := Rows(detected(text), []types.Field{Column("n", types.Double)}, 1); err == nil || !strings.Contains(err.Error(), "is ambiguous") {
		t.Errorf("a scan with no inference gave %v", err)
	}
}

func TestOtherSpellings(t *testing.T) {
	expectAll(t, []savedFile{
		{"months by name", "a,b,c\n5 Mar 2024,\"June 30, 2023\",01-FEB-2024 9:30\n12 October 2023,2023-07-01,\n",
			"a DATE, b DATE, c TIMESTAMP\n2024-03-05|2023-06-30|2024-02-01 09:30:00\n2023-10-12|2023-07-01|NULL", nil},
		{"twelve hours", "a,b\n1/13/2025 12:05 AM,5 Mar 2024 1:02:03 pm\n10/2/2025 1:05 PM,\n",
			"a TIMESTAMP, b TIMESTAMP\n2025-01-13 00:05:00|2024-03-05 13:02:03\n2025-10-02 13:05:00|NULL", nil},
		{"inches between tabs", "title\tn\n\"Up\t2\nDisc 7\"\t4\n", "!a quote here could be text", nil},
		{"told inches", "title\tn\n\"Up\t2\nDisc 7\"\t4\n", "title STRING, n BIGINT\n\"Up|2\nDisc 7\"|4", []string{"quote", ""}},
		{"lines between tabs", "title\tn\n\"Up\nDown\"\t4\n", "title STRING, n BIGINT\nUp\nDown|4", nil},
		{"no such dates", "a,b\n31 Feb 2024,5 Mayors 2024\n", "a STRING, b STRING\n31 Feb 2024|5 Mayors 2024", nil},
		{"infinities", "k,v\na,inf\nb,-inf\nc,2\n", "k STRING, v DOUBLE\na|Infinity\nb|-Infinity\nc|2.0", nil},
	})
}

func TestMissingValues(t *testing.T) {
	expectAll(t, []savedFile{
		{"among figures", "n,day,ok,land\nN/A,2024-01-02,true,NA\n20,NULL,#N/A,DE\n3,-,false,NA\n",
			"n BIGINT, day DATE, ok BOOLEAN, land STRING\nNULL|2024-01-02|true|NA\n20|NULL|NULL|DE\n3|NULL|false|NA", nil},
		{"alone", "n,land\n1,NA\n", "n BIGINT, land STRING\n1|NA", nil},
		{"among decimal commas", "k;v\na;1,5\nb;N.D.\n", "k STRING, v DOUBLE\na|1.5\nb|NULL", nil},
		{"switched off", "k,v\na,1\nb,NA\n", "k STRING, v STRING\na|1\nb|NA", []string{"nullValue", ""}},
		{"in a marked file", "k,\"v\"\na,\"1\"\nb,NA\n", "k STRING, v STRING\na|1\nb|NA", nil},
	})
}

func TestTheHeaderIsJudgedByTheBody(t *testing.T) {
	expectAll(t, []savedFile{
		{"missing in a first row", "7,n/a,x\n8,2.5,y\n9,3.5,z\n", "_c0 BIGINT, _c1 DOUBLE, _c2 STRING\n7|NULL|x\n8|2.5|y\n9|3.5|z", nil},
		{"only missing in a first row", "x,n/a\ny,2\nz,3\n", "_c0 STRING, _c1 BIGINT\nx|NULL\ny|2\nz|3", nil},
		{"a mark that comes again", "x,NA\ny,2\nz,NA\n", "_c0 STRING, _c1 BIGINT\nx|NULL\ny|2\nz|NULL", nil},
		{"a mark or a name", "field,null\ny,2\nz,3\n", "!this row could be the header or data", nil},
		{"decades", "land,1990,2000,2010\nx,1500,2500,7\n", "land STRING, 1990 BIGINT, 2000 BIGINT, 2010 BIGINT\nx|1500|2500|7", nil},
		{"years or amounts", "rent,1900,2100\nfood,1300,2350\n", "!this row could be the header or data", nil},
		{"years with no label", "2021,2022\n5,8\n", "!this row could be the header or data", nil},
		{"years above years", "x,1990,2010\ny,1985,2001\n", "_c0 STRING, _c1 BIGINT, _c2 BIGINT\nx|1990|2010\ny|1985|2001", nil},
		{"units in brackets", "t,v\n(s),m/s\n1,2\n3,4\n", "t BIGINT, v BIGINT\n1|2\n3|4", nil},
		{"units or sizes", "shirt,n\nl,\n40,2\n42,3\n", "!could be units, data or the header", nil},
		{"dates", "shop,2023-11-30,2023-12-31\na,1,2\n", "shop STRING, 2023-11-30 BIGINT, 2023-12-31 BIGINT\na|1|2", nil},
		{"positions", ",0,1,2\n0,7,8,9\n1,4,5,6\n", "_c0 BIGINT, 0 BIGINT, 1 BIGINT, 2 BIGINT\n0|7|8|9\n1|4|5|6", nil},
		{"positions or data", "0,1,2\n7,8,9\n", "!t.csv:1:1 is ambiguous: this row could be the header or data; set the option `header`", nil},
		{"told data", "0,1,2\n7,8,9\n", "_c0 BIGINT, _c1 BIGINT, _c2 BIGINT\n0|1|2\n7|8|9", []string{"header", "false"}},
		{"units", "day,mass\n,kg\n2024-01-01,2\n2024-01-02,3\n", "day DATE, mass BIGINT\n2024-01-01|2\n2024-01-02|3", nil},
		{"units above a stray word", "day,men,women\n,count,count\n2024-01-01,1,2\n2024-01-02,3,4\n2024-01-03,5,x\n", "!could be units, data or the header", nil},
		{"told units", "a,b\nx,y\n1,2\n", "a BIGINT, b BIGINT\n1|2", []string{"headerRows", "2"}},
		{"joined files", "a,b\n1,2\n3,4\n\uFEFFa,b\n5,6\n", "a BIGINT, b BIGINT\n1|2\n3|4\n5|6", nil},
		{"a comma in each value", "place\nLyon, France\nGraz, Austria\n", "!is ambiguous", nil},
		{"names of rows", "\"mass\"\t\"legs\"\n\"ant\"\t0.5\t6\n\"hen\"\t2\t2\n", "_c0 STRING, mass DOUBLE, legs BIGINT\nant|0.5|6\nhen|2.0|2", nil},
		{"separator after the names", "a;b;\n1;2\n3;4\n", "a BIGINT, b BIGINT\n1|2\n3|4", nil},
		{"separator after the values", "a;b\n1;2;\n3;4;\n", "a BIGINT, b BIGINT\n1|2\n3|4", nil},
		{"separator in one value", "a,b\n1,2\n3,4\nx,y,\n", "!it has 3 fields, not 2", nil},
	})
}

func TestRowsAboveTheTable(t *testing.T) {
	const table, want = "day,paid\n2024-05-01,3\n2024-05-02,4\n", "day DATE, paid BIGINT\n2024-05-01|3\n2024-05-02|4"
	expectAll(t, []savedFile{
		{"padded pairs", "Card,9911\nUntil,2024-05-31\n,\n" + table, want, nil},
		{"comments", "# made by a logger, v2\n#\n" + table, want, nil},
		{"a comment that is the header", "#" + table, "#" + want, nil},
		{"a comment with a comma", "# made by a logger, v2\n" + table, want, nil},
		{"a comment or the header", "#by,logger\n" + table, "!set the option `skipRows` to '1' or `skipRows` to '0'", nil},
		{"values that start with #", "#,x\n#7,a\n8,b\n9,c\n", "# STRING, x STRING\n#7|a\n8|b\n9|c", nil},
		{"a padded title", "Payments in May,\n" + table, want, nil},
		{"a title or a header", "user,\nann,root\nbea,guest\n", "!set the option `skipRows` to '1' or `skipRows` to '0'", nil},
		{"groups of columns", "Item,Sizes,,\nsku,w,h,d\nx,1,2,3\n", "sku STRING, w BIGINT, h BIGINT, d BIGINT\nx|1|2|3", nil},
		{"groups or a header", "Item,Sizes,\nsku,w,h\nx,1,2\n", "!the rows above it could be part of the table", nil},
		{"a title or one column", "full name\nLee,Kim\nRoe,Ann\n", "!could be the header below a title", nil},
		{"rows that grow wider", "k,n\na,3\nb,later,x\nc,4,y\nd,5,z\n", "!the rows above it could be part of the table", nil},
		{"told lines", "a,b\n1,2\n" + table, want, []string{"skipRows", "2"}},
		{"told nonsense", table, "!`skipRows` must be a whole number", []string{"skipRows", "-1"}},
	})
}

func TestRowsBelowTheTable(t *testing.T) {
	const table, want = "item,cost\npen,3\nink,4\n", "item STRING, cost BIGINT\npen|3\nink|4"
	expectAll(t, []savedFile{
		{"total", table + "TOTAL,7\n", want, nil},
		{"total and note", table + "Grand Total,7\n\nSource: the shop\n", want, nil},
		{"note", table + "\nPrices include tax.\n", want, nil},
		{"row count", table + "(2 rows)\n", want, nil},
		{"total that does not add up", table + "Total,9\n", "!t.csv:4:1 is ambiguous: this row could be a footer of totals", nil},
		{"told footer", table + "Total,9\n", want, []string{"skipFooter", "1"}},
		{"told data", table + "Total,7\n", want + "\nTotal|7", []string{"skipFooter", "0"}},
		{"total with no label", table + ",7\n", "!`skipFooter` to '1'", nil},
		{"a name like a total", table + "Total Recall,5\n", want + "\nTotal Recall|5", nil},
		{"a name like a total that adds up", table + "Total Recall,7\n", "!could be a footer of totals", nil},
		{"margin of pandas", table + "All,7\n", "!could be a footer of totals", nil},
		{"a total that one column contradicts", "k,a,b\nx,1,5\ny,2,6\nTotal,3,4\n", "!could be a footer of totals", nil},
		{"a total above a padded note", table + "Total,7\nPrinted on Monday,\n", "!`skipFooter` to '2'", nil},
		{"a total above a signature", table + "Total,7\n\nChecked by,Kim\n", "!`skipFooter` to '2'", nil},
		{"a sparse row after an empty one", table + "\nred pad,\n", want + "\nred pad|NULL", nil},
		{"a padded source", "n,m\n1,2\n3,4\n,\nSource: the shop,\n", "n BIGINT, m BIGINT\n1|2\n3|4", nil},
		{"a total by any name", table + "pad,5\nEnsemble,12\n", "!t.csv:5:1 is ambiguous: this row could be a footer of totals", nil},
		{"a small sum by chance", table + "pad,1\nbox,8\n", want + "\npad|1\nbox|8", nil},
		{"a pivot table's total", table + "Gesamtergebnis,7\n", want, nil},
		{"totals first", "item,cost\nTotal,12\npen,3\nink,4\npad,5\n", "!t.csv:2:1 is ambiguous: this row could hold the totals of those below it", nil},
		{"told totals first", "item,cost\nTotal,7\npen,3\nink,4\n", want, []string{"headerRows", "2"}},
		{"subtotals", table + "Desk total,7\nmop,2\nHall total,2\nGrand Total,9\n", "!must itself leave out subtotals above it", nil},
		{"notes below a rule", "n,m\n1,2\n3,4\n______\nMade by the town hall\n", "n BIGINT, m BIGINT\n1|2\n3|4", nil},
		{"rounded shares", "k,share\na,66.6\nb,33.3\nAll,100\n", "!could be a footer of totals", nil},
		{"comment within", table + "# later\npad,1\n", "!if it is a comment, set the option `comment` to '#'", nil},
		{"a record that is cut off", table + "pa\n", "!it has 1 fields, not 2", nil},
	})
}

func TestAFooterIsFoundWhereverTheLastSplitStarts(t *testing.T) {
	defer func(size int64) { textfile.SplitSize = size }(textfile.SplitSize)
	const rows = 12_000
	body := "id,cost\n" + strings.Repeat("1,2\n", rows)
	text := body + fmt.Sprintf("Total,%d\n", 2*rows)
	for _, size := range []int{1000, len(body) - 20, len(body) - 9, len(body) - 8, len(body)} {
		textfile.SplitSize = int64(size)
		for _, content := range []string{text, gzipped(text)} {
			if got, err := Records(detected(content)); err != nil || len(got) != rows {
				t.Errorf("splits of %d gave %d rows, %v", size, len(got), err)
			}
		}
	}
}

func TestATotalBelowALargeTableIsNotSummed(t *testing.T) {
	text := "item,cost\n" + strings.Repeat("pencil,2\n", mostSummed/8) + fmt.Sprintf("Total for May,%d\n", mostSummed/4)
	Expect(t, Dump(detected(text)), "!could be a footer of totals")
}

func TestAdviceFitsTheUserAndKeepsTheData(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	dump := func(text string) string {
		save(t, path, text)
		_, err := Records(Provider.Open(source.Definition{Path: path, Detect: true, FlagName: "sales"}))
		return sqlerr.From(err, sqlerr.Internal).Report()
	}
	Expect(t, dump("k;unit price\na;1.250\n"), "!add --option 'sales.decimalSeparator.unit price=.' or")
	Expect(t, dump("a\ncaf\xe9\n"), "!add --option sales.encoding=windows-1252")
	Expect(t, dump("a,b\n1,2\n3,4,5\n6,7\n"), "!--option sales.mode=PERMISSIVE")
	if got := dump("a,b\n1,2,3\n4,5,6\n7,8\n"); !strings.Contains(got, "3 fields") || strings.Contains(got, "mode") {
		t.Errorf("got %s", got)
	}
}

func TestTheAdvisedPatternsReadTheValues(t *testing.T) {
	for _, text := range []string{"01/02/2024", "1-2-2024", "01/02/2024 9:30", "01/02/2024 09:30:15", "01/02/2024T09:30:15.5Z"} {
		column := types.Timestamp
		if len(text) <= dateLength {
			column = types.Date
		}
		for i, option := range (ambiguity{Text: text, Type: column}).choices("a") {
			want := []string{"2024-02-01", "2024-01-02"}[i]
			if got := Dump(detected("a\n"+text+"\n", option.Name, option.Value)); !strings.Contains(got, "\n"+want) {
				t.Errorf("%s with %v gave %s", text, option, got)
			}
		}
	}
}

func TestRowsThatWouldBeLeftOutAreNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	save(t, path, "a,1\nb,2\n")
	totals := detected("pen,3\nink,4\nTotal,7\n", "header", "false", "skipFooter", "0")
	if err := Copy(totals, Table(path, source.With("header", "false")), source.Overwrite); err == nil || !strings.Contains(err.Error(), "footer") {
		t.Errorf("a last row like a total gave %v", err)
	}
	if err := Copy(totals, Table(path, source.With("skipRows", "1")), source.Overwrite); err == nil || !strings.Contains(err.Error(), "skipRows") {
		t.Errorf("a table that skips rows gave %v", err)
	}
}
