package jdbc

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var mysqlDialect = &dialect{
	quoteMark: "`", bare: (*dialect).quote, maxParams: 1<<16 - 1,
	setUp: setUpMySQL, mapType: mysqlType, textTimes: true, finite: true, hasLimit: true,
	typeNames: map[types.Kind]string{
		types.BooleanKind: "BIT(1)", types.TinyIntKind: "TINYINT", types.SmallIntKind: "SMALLINT", types.IntKind: "INTEGER",
		types.BigIntKind: "BIGINT", types.FloatKind: "FLOAT", types.DoubleKind: "DOUBLE",
		types.StringKind: "LONGTEXT CHARACTER SET utf8mb4", types.BinaryKind: "LONGBLOB", types.DateKind: "DATE",
		types.TimestampKind: "TIMESTAMP(6) NULL", types.TimestampNTZKind: "DATETIME(6)", types.TimeKind: "TIME(6)",
	},
	readOnly: true, writeIsolation: sql.LevelRepeatableRead, replacing: byRenaming, hazards: mysqlHazards, empty: emptyMySQL,

	identify: func(_ *dialect, name []namePart) []any {
		return []any{sql.NullString{String: name[0].text, Valid: len(name) > 1}, name[len(name)-1].text}
	},
	listColumns:  "SELECT column_name, column_type FROM information_schema.columns WHERE " + mysqlTableIs,
	estimateRows: "SELECT table_rows FROM information_schema.tables WHERE " + mysqlTableIs,
}

func setUpMySQL(ctx context.Context, conn *sql.Conn) (altered bool, _ error) {
	settings := []string{
		"NAMES utf8mb4",
		"time_zone = '+00:00'", // in which a TIMESTAMP has one reading
		"net_write_timeout = 3600",
		"autocommit = 1",
		"sql_auto_is_null = 0",
		"sql_select_limit = 18446744073709551615", // DEFAULT would be the server's limit
		// Strict mode refuses a value that would otherwise be cut to fit.
		"sql_mode = CONCAT_WS(',', NULLIF(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', 'STRICT_ALL_TABLES'), ''), " +
			"'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO')",
	}
	return true, execute(ctx, conn, "SET "+strings.Join(settings, ", "))
}

var mysqlIntegers = map[string]*types.Type{
	"TINYINT": types.TinyInt, "UNSIGNED TINYINT": types.SmallInt, "SMALLINT": types.SmallInt, "UNSIGNED SMALLINT": types.Int,
	"MEDIUMINT": types.Int, "UNSIGNED MEDIUMINT": types.Int, "INT": types.Int, "UNSIGNED INT": types.BigInt, "BIGINT": types.BigInt,
}

func mysqlType(n native) column {
	const (
		truth = "(%s <> 0)"
		// As a plain double, a FLOAT is not sent with six digits, nor is a DOUBLE(m, d) compared with a tolerance.
		double = "(%s + 0e0)"
		// As text, a time does not depend on the driver's settings.
		asText = "CAST(%s AS CHAR)"
	)
	switch kind := n.kind; {
	case (kind == "TINYINT" || kind == "BIT") && n.length == 1:
		return opaque(types.Boolean).readAs(truth).comparedAs(truth)
	case mysqlIntegers[kind] != nil:
		return ordered(mysqlIntegers[kind])
	case kind == "UNSIGNED BIGINT":
		return mysqlType(native{kind: "DECIMAL", precision: 20})
	case kind == "DECIMAL": // without the cast, the two sides would be compared as doubles
		c := decimalColumn(n)
		if !c.rounded {
			c.bind = fmt.Sprintf("CAST(%%s AS DECIMAL(%d, %d))", c.stored.Precision, c.stored.Scale)
		}
		return c
	case kind == "FLOAT":
		return opaque(types.Float).readAs(double).comparedAs(double)
	case kind == "DOUBLE":
		return opaque(types.Double).readAs(double).comparedAs(double)
	case kind == "CHAR":
		return opaque(text(n, true))
	case kind == "VARCHAR" || strings.HasSuffix(kind, "TEXT"): // bytes have no case, accents or padding
		return opaque(text(n, false)).comparedAs("CAST(CONVERT(%s USING utf8mb4) AS BINARY)")
	case strings.HasSuffix(kind, "BINARY") || strings.HasSuffix(kind, "BLOB") || kind == "BIT" || kind == "GEOMETRY" || kind == "VECTOR":
		return opaque(types.Binary)
	case kind == "DATE":
		return ordered(types.Date).readAs(asText)
	case kind == "YEAR":
		return opaque(types.Date).readAs("CONCAT(%s, '-01-01')")
	case kind == "DATETIME":
		return ordered(types.TimestampNTZ).readAs(asText)
	case kind == "TIMESTAMP":
		return ordered(types.Timestamp).readAs(asText).boundAs("CAST(%s AS DATETIME(6))")
	case kind == "TIME":
		return timeOfDay().readAs(asText)
	default:
		return opaque(types.String)
	}
}
