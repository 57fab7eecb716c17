package datetime

import (
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var (
	errDateOverflow      = sqlerr.New("DATETIME_OVERFLOW", "the result is beyond the range of a date")
	errTimestampOverflow = sqlerr.New("DATETIME_OVERFLOW", "the result is beyond the range of a timestamp")
)

func checkedTimestamp(micros int64, fits bool) (int64, error) {
	if !fits {
		return 0, errTimestampOverflow
	}
	return micros, nil
}

func checkedDate(day int64) (int32, error) {
	if day != int64(int32(day)) {
		return 0, errDateOverflow
	}
	return int32(day), nil
}

// DateToTimestamp returns the first instant of date in zone. With time.UTC it gives a TIMESTAMP_NTZ.
func DateToTimestamp(date int32, zone *time.Location) (int64, error) {
	if zone == time.UTC {
		return checkedTimestamp(civil.Wall{Day: int64(date)}.AtOffset(0))
	}
	return checkedTimestamp(civil.StartOfDay(int64(date), zone))
}

// TimestampToDate returns the date in zone at timestamp. With time.UTC it takes a TIMESTAMP_NTZ.
func TimestampToDate(timestamp int64, zone *time.Location) int32 {
	return int32(civil.WallOf(timestamp, zone).Day)
}

// TimestampToNTZ returns what zone's clocks show at timestamp.
func TimestampToNTZ(timestamp int64, zone *time.Location) (int64, error) {
	if civil.IsOrdinary(timestamp) {
		return timestamp + civil.Offset(timestamp, zone)*civil.Second, nil
	}
	return checkedTimestamp(civil.WallOf(timestamp, zone).AtOffset(0))
}

// NTZToTimestamp returns when zone's clocks show local.
func NTZToTimestamp(local int64, zone *time.Location) (int64, error) {
	if zone == time.UTC {
		return local, nil
	}
	return checkedTimestamp(civil.WallOf(local, time.UTC).Instant(zone))
}

// SpecialValue returns which of epoch, now, today, yesterday and tomorrow text is, or "". Spark takes these words in a
// typed literal and in a cast of a constant, but not from data: there, call $special_date, $special_timestamp or
// $special_timestamp_ntz on the text.
func SpecialValue(text string) string {
	text = trim(text)
	zone := strings.TrimLeftFunc(text, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' })
	word := strings.ToLower(text[:len(text)-len(zone)])
	switch word {
	case "epoch", "today", "yesterday", "tomorrow":
		if _, known := civil.Zone(trim(zone)); known || zone == "" {
			return word
		}
	case "now":
		if zone == "" {
			return word
		}
	}
	return ""
}

// SpecialDate returns the date that a word such as 'today' stands for.
//
//sql:func $special_date(word string) date +stable
func SpecialDate(cx *fn.Context, word string) int32 {
	today := TimestampToDate(cx.Now, cx.Zone)
	switch SpecialValue(word) {
	case "epoch":
		return 0
	case "yesterday":
		return today - 1
	case "tomorrow":
		return today + 1
	default:
		return today
	}
}

// SpecialTimestamp returns the timestamp that a word such as 'now' stands for.
//
//sql:func $special_timestamp(word string) timestamp +stable
func SpecialTimestamp(cx *fn.Context, word string) (int64, error) {
	switch SpecialValue(word) {
	case "epoch":
		return 0, nil
	case "now":
		return cx.Now, nil
	default:
		return DateToTimestamp(SpecialDate(cx, word), cx.Zone)
	}
}

// SpecialTimestampNTZ returns the local time that a word such as 'now' stands for.
//
//sql:func $special_timestamp_ntz(word string) timestamp_ntz +stable
func SpecialTimestampNTZ(cx *fn.Context, word string) (int64, error) {
	if SpecialValue(word) == "now" {
		return TimestampToNTZ(cx.Now, cx.Zone)
	}
	return DateToTimestamp(SpecialDate(cx, word), time.UTC)
}
