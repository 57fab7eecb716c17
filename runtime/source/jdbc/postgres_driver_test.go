//go:build slow

package jdbc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// A table at a URL goes through our own driver, and one of a program's pool through pgx's.
func TestOurPostgresDriverAgreesWithPgx(t *testing.T) {
	d := postgres(t)
	var everyType string
	d.check(d.db.QueryRow(`SELECT string_agg(format('NULL::%s AS c%s', oid::regtype, oid), ', ') FROM pg_type
		WHERE oid < 10000 AND typtype IN ('b', 'r', 'm') AND typname !~ 'pg_|cstring'`).Scan(&everyType))
	const extremes = `(-32768)::int2 a, (-2147483648)::int4 b, (-9223372036854775808)::int8 c, 0.1::float4 d, '-Infinity'::float8 e,
		''::bytea f, ''::text g, '0044-03-15 BC'::date h, '1999-12-31 23:59:59.999999'::timestamp i,
		'1850-01-01 00:00:00.5+00'::timestamptz j, 12.5::numeric(7, 3) k, 'x'::char(3) l, 4000000000::oid m, false n, '{"a": 1}'::jsonb o`
	for i, columns := range []string{everyType, extremes} {
		name := fmt.Sprint("agreed", i)
		d.create(name, "AS SELECT "+columns, "SELECT "+columns)
		shown := func() string {
			var text strings.Builder
			for _, column := range d.Table("t").Schema() {
				fmt.Fprintln(&text, column.Name, column.Type.SQL())
			}
			d.check(d.Table("t").Print(t.Context(), &text, output.Spark))
			return text.String()
		}
		d.check(d.Register("t", jdbc.Table(d.db, name)))
		want := shown()
		d.with(name, "")
		if got := shown(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestADomainStoresWhatItsBaseTypeWould(t *testing.T) {
	d := postgres(t)
	for _, c := range []struct{ base, value, stored string }{
		{"bytea", `CAST('\\x41' AS BINARY)`, `\x5c783431`},
		{"bytea", `CAST('a\\\\b' AS BINARY)`, `\x615c5c62`},
		{"bytea", "X'00FF'", `\x00ff`},
		{"bytea", "X''", `\x`},
		{"bytea[]", "array(X'00FF', X'5C', NULL)", `{"\\x00ff","\\x5c",NULL}`},
		{"bit(4)", "CAST('0101' AS BINARY)", "0101"},
		{"int4[]", "array(1, NULL)", "{1,NULL}"},
		{"text", `'\\x41'`, `\x41`},
		{"text[]", `array('a\\"b')`, `{"a\\\"b"}`},
		{"boolean", "true", "true"},
		{"int2", "-7", "-7"},
		{"numeric(5, 2)", "1.25", "1.25"},
		{"float8", "CAST('-inf' AS DOUBLE)", "-Infinity"},
		{"date", "DATE'0001-01-01'", "0001-01-01"},
		{"timestamp", "TIMESTAMP_NTZ'2024-01-02 03:04:05.5'", "2024-01-02 03:04:05.5"},
		{"timestamptz", "TIMESTAMP'2024-01-02 03:04:05Z'", "2024-01-02 12:04:05+09"},
		{"uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{"jsonb", `'{"a":1}'`, `{"a": 1}`},
	} {
		d.native("CREATE DOMAIN near AS "+c.base, "CREATE DOMAIN far AS near", "CREATE TABLE domains (a near, b far)")
		d.view("domains", "domains", "")
		err := d.Exec(t.Context(), "INSERT INTO domains SELECT "+c.value+", "+c.value)
		var near, far string
		if err == nil {
			err = d.db.QueryRow("SELECT a::text, b::text FROM domains").Scan(&near, &far)
		}
		if err != nil || near != c.stored || far != c.stored {
			t.Errorf("%s as %s: got %s and %s, %v; want %s", c.value, c.base, near, far, err, c.stored)
		}
		if c.base == "bytea" {
			d.expect("SELECT count(*) FROM domains WHERE b = "+c.value, "1")
		}
		d.native("DROP TABLE domains", "DROP DOMAIN far, near")
	}
}
