package jdbc

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// statements plans a request of a table that has one column, with no server.
func statements(t *testing.T, d *dialect, n native, request source.Request, options ...source.Option) (texts []string) {
	t.Helper()
	settings, err := readSettings(append(source.Options{source.With("dbtable", "Shop.`a\"b`")}, options...))
	if err != nil {
		t.Fatal(err)
	}
	s, columns := &session{dialect: d, table: &table{settings: settings}}, []column{Conventions{}.column(d, n)}
	request.Columns = s.table.schemaOf(columns)
	planned, err := s.plan(columns, request, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, statement := range planned.statements {
		texts = append(texts, statement.String())
	}
	return texts
}

func TestOnlyExactFiltersAndTheirLimitsAreSent(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
	instant := func(month time.Month, day int) value.Packed {
		return value.Pack(time.Date(2024, month, day, 1, 0, 0, 0, time.UTC).UnixMicro())
	}
	postgres := postgresDialect("UTF8")
	for _, c := range []struct {
		dialect *dialect
		kind    string
		op      source.Op
		value   value.Packed
		want    string // what follows WHERE
	}{
		{postgres, "INT4", source.Less, value.Pack(int32(5)), `"c" < $1::bigint LIMIT 3 with [5]`},
		{postgres, "TEXT", source.In, "'; --", `"c" = $1 AND "c" COLLATE "C" = $2 LIMIT 3 with [''; --', ''; --']`},
		{postgres, "TEXT", source.StartsWith, "5%_!", `"c" COLLATE "C" LIKE $1 ESCAPE '!' LIMIT 3 with ['5!%!_!!%']`},
		{postgres, "TEXT", source.In, "a\x00", ""},
		{postgres, "TEXT", source.Less, "\xff", ""},
		{postgres, "BPCHAR", source.In, "a", ""},
		{postgres, "UUID", source.In, "a", ""},
		{postgresDialect("LATIN1"), "TEXT", source.Less, "a", ""},
		{postgres, "NUMERIC", source.Less, value.Pack(int64(1)) + value.Pack(int64(0)), ""},
		{postgres, "TIMESTAMP", source.Less, instant(time.July, 1), `"c" < $1 LIMIT 3 with [2024-07-01 03:00:00]`},
		{postgres, "TIMESTAMP", source.Less, instant(time.October, 27), ""},
		{mysqlDialect, "TEXT", source.In, "é", "CAST(CONVERT(`c` USING utf8mb4) AS BINARY) = ? LIMIT 3 with ['é']"},
		{mysqlDialect, "DOUBLE", source.Less, value.Pack(math.NaN()), ""},
		{mysqlDialect, "ENUM", source.Less, "a", ""},
		{standardDialect, "TEXT", source.NotEqual, "Oslo", ""},
		{standardDialect, "INTEGER", source.NotEqual, value.Pack(int64(1)), `"c" <> ? with [1]`},
	} {
		request := source.Request{Filters: []source.Filter{{Op: c.op, Values: []value.Packed{c.value}}}, Limit: 3, Zone: oslo}
		text := statements(t, c.dialect, native{name: "c", kind: c.kind}, request)[0]
		if _, where, _ := strings.Cut(text, " WHERE "); where != c.want || c.want == "" && strings.Contains(text, "LIMIT") {
			t.Errorf("%s %q: got %s, want WHERE %s", c.kind, c.value, text, c.want)
		}
	}
}

func TestNamesAreQuotedAndRangesCoverEveryRow(t *testing.T) {
	got := statements(t, postgresDialect("UTF8"), native{name: `k"%s`, kind: "INT2"}, source.Request{},
		source.With("partitionColumn", `k"%s`), source.With("lowerBound", "0"), source.With("upperBound", "9"),
		source.With("numPartitions", "3"))
	const head = `SELECT "k""%s" FROM "shop"."a""b" WHERE `
	want := []string{
		head + `("k""%s" < $1::bigint OR "k""%s" IS NULL) with [3]`,
		head + `"k""%s" >= $1::bigint AND "k""%s" < $2::bigint with [3, 6]`,
		head + `"k""%s" >= $1::bigint with [6]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestCuts(t *testing.T) {
	for _, c := range []struct {
		lower, upper int64
		parts        int
		want         []int64
	}{
		{5, 5, 4, nil}, {0, 2, 8, []int64{1}}, {-10, 10, 4, []int64{-5, 0, 5}}, {math.MinInt64, math.MaxInt64, 2, []int64{-1}},
	} {
		if got := cuts(c.lower, c.upper, c.parts); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestWideDecimalsKeepTheirWholeDigits(t *testing.T) {
	if c := decimalColumn(native{precision: 50, scale: 20}); !c.stored.Equal(types.Decimal(38, 8)) || c.compare != "" {
		t.Errorf("got %s, compared as %q", c.stored.SQL(), c.compare)
	}
}
