package datetime

import (
	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/internal/base/pattern"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// The forms that the functions of patterns have under spark.sql.legacy.timeParserPolicy.

// SimpleDateFormat is [DateFormat] by a pattern of SimpleDateFormat.
//
//sql:func $simple_date_format(timestamp timestamp, fmt string) string +stable
func SimpleDateFormat(cx *fn.Context, timestamp int64, format string) (string, error) {
	printer, err := pattern.LegacyPrinters.Get(cx, format)
	if err != nil {
		return "", err
	}
	return cx.Keep(printer.AppendTimestamp(cx.Buffer(), timestamp, cx.Zone)), nil
}

// SimpleFromUnixTime is [FromUnixTime] by a pattern of SimpleDateFormat.
//
//sql:func $simple_from_unixtime(unix_time bigint, fmt string = 'yyyy-MM-dd HH:mm:ss') string +stable
func SimpleFromUnixTime(cx *fn.Context, seconds int64, format string) (string, error) {
	return SimpleDateFormat(cx, seconds*civil.Second, format)
}

// SimpleReadTimestamp is [ReadTimestamp] by a pattern of SimpleDateFormat.
//
//sql:func $simple_read_timestamp(str string, fmt string, lenient boolean) timestamp +stable
func SimpleReadTimestamp(cx *fn.Context, text, format string, lenient bool) (int64, bool, error) {
	parser, err := pattern.LegacyParsers.Get(cx, format)
	if err != nil {
		return 0, false, err
	}
	timestamp, ok := parser.ParseTimestamp(text, cx.Zone, cx.Now)
	if !ok && !lenient {
		return 0, false, errNotOfForm(text, format)
	}
	return timestamp, ok, nil
}

// WaryReadTimestamp is [ReadTimestamp] that fails, even if lenient, for text that only SimpleDateFormat reads.
//
//sql:func $wary_read_timestamp(str string, fmt string, lenient boolean) timestamp +stable
func WaryReadTimestamp(cx *fn.Context, text, format string, lenient bool) (int64, bool, error) {
	timestamp, ok, err := ReadTimestamp(cx, text, format, true)
	if ok || err != nil {
		return timestamp, ok, err
	}
	if _, wasRead, _ := SimpleReadTimestamp(cx, text, format, true); wasRead {
		return 0, false, sqlerr.New("INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER",
			"%q is of the form %q only by the rules of Spark 2", text, format).
			Suggest("set spark.sql.legacy.timeParserPolicy to LEGACY or CORRECTED")
	}
	return ReadTimestamp(cx, text, format, lenient)
}
