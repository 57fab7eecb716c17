package datetime

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// ParseTime reads a TIME as a cast does: [T]h:m[:s[.fraction]], which AM or PM may follow. Digits past the sixth are dropped.
func ParseTime(text string) (int64, bool) {
	clock, half := cutHalfOfDay(text)
	t, ok := scanTimestamp(clock)
	if !ok || !t.TimeOnly || t.Zone != nil {
		return 0, false
	}
	if half == "" {
		return t.Micro * civil.NanosPerMicro, true
	}
	const halfDay = 12 * civil.Hour
	if t.Micro < civil.Hour || t.Micro >= halfDay+civil.Hour {
		return 0, false
	}
	micros := t.Micro % halfDay
	if half == "PM" {
		micros += halfDay
	}
	return micros * civil.NanosPerMicro, true
}

// cutHalfOfDay takes AM or PM off the end of a text.
func cutHalfOfDay(text string) (clock, half string) {
	text = strings.TrimRight(text, " ")
	for _, half := range [...]string{"AM", "PM"} {
		if at := len(text) - len(half); at > 0 && strings.EqualFold(text[at:], half) {
			return text[:at], half
		}
	}
	return text, ""
}

// AppendTime appends a TIME as HH:mm:ss, with the fraction of the second if it has one.
func AppendTime(buf []byte, time int64) []byte {
	hour, minute, micros := civil.Wall{Micro: time / civil.NanosPerMicro}.Clock()
	buf = civil.AppendPadded(buf, uint64(hour), 2)
	buf = appendPair(buf, ':', minute)
	buf = appendPair(buf, ':', micros/civil.Second)
	return civil.AppendFraction(buf, uint64(micros%civil.Second))
}
