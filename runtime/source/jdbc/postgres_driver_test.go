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
