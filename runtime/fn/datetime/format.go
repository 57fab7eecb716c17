package datetime

import (
	"errors"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/internal/base/pattern"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// DateFormat returns timestamp as text, by the datetime pattern fmt.
//
//sql:func date_format(timestamp timestamp, fmt string) string +stable
func DateFormat(cx *fn.Context, timestamp int64, format string) (string, error) {
	printer, err := pattern.Printers.Get(cx, format)
	if err != nil {
		return "", err
	}
	return cx.Keep(printer.AppendTimestamp(cx.Buffer(), timestamp, cx.Zone)), nil
}

// FromUnixTime returns the time that is unix_time seconds after 1970-01-01 00:00:00 UTC as text, by the datetime pattern fmt.
//
//sql:func from_unixtime(unix_time bigint, fmt string = 'yyyy-MM-dd HH:mm:ss') string +stable
func FromUnixTime(cx *fn.Context, seconds int64, format string) (string, error) {
	return DateFormat(cx, seconds*civil.Second, format) // wraps around, as in Spark
}

// ReadTimestamp reads str by the datetime pattern fmt, in the session's time zone unless str names another.
// If str does not match, it fails or, if lenient, gives NULL. A bad pattern always fails.
//
//sql:func $read_timestamp(str string, fmt string, lenient boolean) timestamp +stable
func ReadTimestamp(cx *fn.Context, text, format string, lenient bool) (int64, bool, error) {
	return read(cx, text, format, lenient, false)
}

// ReadTimestampNTZ is the same without a time zone.
//
//sql:func $read_timestamp_ntz(str string, fmt string, lenient boolean) timestamp_ntz
func ReadTimestampNTZ(cx *fn.Context, text, format string, lenient bool) (int64, bool, error) {
	return read(cx, text, format, lenient, true)
}

func read(cx *fn.Context, text, format string, lenient, local bool) (timestamp int64, ok bool, err error) {
	parser, err := pattern.Parsers.Get(cx, format)
	if err != nil {
		if fault, ok := errors.AsType[*sqlerr.Error](err); ok && local && fault.Class == pattern.ChangedInSpark3 {
			err = sqlerr.New("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "%s", fault.Message) // Spark 2 had no such type
		}
		return 0, false, err
	}
	wall, zone, ok := parser.Parse(text)
	switch {
	case !ok && lenient:
		return 0, false, nil
	case !ok:
		return 0, false, errNotOfForm(text, format)
	case local:
		zone = time.UTC
	case zone == nil:
		zone = cx.Zone
	}
	timestamp, err = checkedTimestamp(wall.Instant(zone))
	return timestamp, true, err
}

func errNotOfForm(text, format string) error {
	return sqlerr.New("CANNOT_PARSE_TIMESTAMP", "%q is not a date or time of the form %q", text, format).
		Suggest("try_to_timestamp and try_to_date give NULL instead")
}

// UnixTime returns the whole seconds from 1970-01-01 00:00:00 UTC to timestamp, rounded toward zero.
//
//sql:func $unix_time(timestamp timestamp) bigint
//sql:func $unix_time(timestamp timestamp_ntz) bigint
func UnixTime(timestamp int64) int64 { return timestamp / civil.Second }
