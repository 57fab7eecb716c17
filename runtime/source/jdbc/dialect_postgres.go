package jdbc

import (
	"context"
	"database/sql"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func postgresDialect(encoding string) *dialect {
	d := &dialect{
		quoteMark: `"`, bare: func(d *dialect, text string) string { return d.quote(strings.Map(lowerASCII, text)) },
		numbered: true, maxParams: 1<<16 - 1, mapType: postgresType, cStrings: true, looseEquality: true, hasLimit: true,
		typeNames: map[types.Kind]string{
			types.BooleanKind: "BOOLEAN", types.TinyIntKind: "SMALLINT", types.SmallIntKind: "SMALLINT", types.IntKind: "INTEGER",
			types.BigIntKind: "BIGINT", types.FloatKind: "REAL", types.DoubleKind: "DOUBLE PRECISION", types.StringKind: "TEXT",
			types.BinaryKind: "BYTEA", types.DateKind: "DATE", types.TimestampKind: "TIMESTAMPTZ",
			types.TimestampNTZKind: "TIMESTAMP", types.TimeKind: "TIME", types.ArrayKind: "[]",
		},
		readOnly: true, exportSnapshot: exportPostgresSnapshot, importSnapshot: importPostgresSnapshot,
		lockTable: "LOCK TABLE %s IN EXCLUSIVE MODE", replacing: inTransaction, hazards: postgresHazards, empty: emptyPostgres,
		setUp: setUpPostgres,

		identify:        func(d *dialect, name []namePart) []any { return []any{d.spell(name)} },
		listColumns:     "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = to_regclass($1)",
		copiesAsInserts: copiesAsInserts,
		estimateRows:    "SELECT reltuples::bigint FROM pg_class WHERE oid = to_regclass($1)",
	}
	if encoding != "UTF8" { // its bytes are in another order, and it refuses some of our characters
		d.mapType = func(n native) column {
			if c := postgresType(n); c.stored.Kind != types.StringKind {
				return c
			}
			return postgresType(n).comparedAs("")
		}
	}
	return d
}

// setUpPostgres changes only the settings that would change a value on its way, so that a pool can usually keep the connection.
func setUpPostgres(ctx context.Context, conn *sql.Conn) (altered bool, _ error) {
	const statement = `SELECT count(set_config(name, wanted, false)) > 0 FROM (VALUES
		('client_encoding', 'UTF8', 'UTF8'), ('DateStyle', 'ISO', 'ISO%'), ('extra_float_digits', '3', '[1-3]'),
		('bytea_output', 'hex', 'hex'), ('array_nulls', 'on', 'on')
	) settings(name, wanted, harmless) WHERE current_setting(name, true) NOT SIMILAR TO harmless`
	err := conn.QueryRowContext(ctx, statement).Scan(&altered)
	return altered || err != nil, err
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r - 'A' + 'a'
	}
	return r
}

// exportPostgresSnapshot gives none for a foreign table, which each transaction reads as it is at the time.
const exportPostgresSnapshot = "SELECT CASE WHEN NOT EXISTS (SELECT FROM pg_locks JOIN pg_class ON pg_class.oid = relation " +
	"WHERE pid = pg_backend_pid() AND relkind = 'f') THEN pg_export_snapshot() END"

// importPostgresSnapshot bounds the wait for a lock: a reader may queue behind an ALTER TABLE that is waiting for
// the exporter, which is waiting for the reader, and the server cannot see that cycle.
func importPostgresSnapshot(name string) []string {
	return []string{"SET TRANSACTION SNAPSHOT '" + strings.ReplaceAll(name, "'", "''") + "'", "SET LOCAL lock_timeout = '20s'"}
}

var postgresIntegers = map[string]*types.Type{"INT2": types.SmallInt, "INT4": types.Int, "INT8": types.BigInt}

// postgresType leaves floats to the server, which also puts NaN above all numbers and takes -0 for 0.
func postgresType(n native) column {
	if element, isArray := strings.CutPrefix(n.kind, "_"); isArray {
		c := postgresType(native{kind: element, precision: n.precision, scale: n.scale})
		if c.stored.Kind == types.StringKind { // so that JSON holds the text of each element, whatever it is
			return opaque(types.Array(types.String, true)).readAs("array_to_json(%s::text[])::text")
		}
		c.stored = types.Array(c.stored, true)
		return c.readAs("array_to_json(%s)::text").comparedAs("").boundAs("%s") // not as an element is
	}
	switch n.kind {
	case "BOOL":
		return ordered(types.Boolean)
	case "INT2", "INT4", "INT8":
		return ordered(postgresIntegers[n.kind]).boundAs("%s::bigint")
	case "OID":
		return opaque(types.Decimal(20, 0))
	case "FLOAT4":
		return ordered(types.Float)
	case "FLOAT8":
		return ordered(types.Double)
	case "NUMERIC":
		return decimalColumn(n)
	case "TEXT", "VARCHAR":
		return ordered(text(n, false)).comparedAs(`%s COLLATE "C"`)
	case "BPCHAR":
		return opaque(text(n, true))
	case "BYTEA": // a column of a domain is reported as this too, but a driver would not know its parameter for bytes
		return ordered(types.Binary).boundAs("%s::bytea")
	case "BIT":
		if n.length == 1 {
			return opaque(types.Boolean).boundAs("%s::boolean::int::bit")
		}
		return opaque(types.Binary)
	case "DATE":
		return ordered(types.Date)
	case "TIMESTAMP":
		return ordered(types.TimestampNTZ)
	case "TIMESTAMPTZ":
		return ordered(types.Timestamp)
	case "TIME":
		return timeOfDay().readAs("%s::text")
	default:
		return opaque(types.String)
	}
}
