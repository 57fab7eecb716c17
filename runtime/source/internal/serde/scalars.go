package serde

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The spellings that Hive takes, which are fewer than a cast's.
const (
	number = `(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`
	date   = `(\d{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])`
)

var (
	integerText   = regexp.MustCompile(`^([+-]?\d+)(\.\d*)?$|^[+-]?\.\d*$`)
	decimalText   = regexp.MustCompile(`^[+-]?` + number + `$`)
	floatText     = regexp.MustCompile(`^[\x00- ]*[+-]?(NaN|Infinity|` + number + `[dDfF]?)[\x00- ]*$`)
	dateText      = regexp.MustCompile(`^` + date + `$`)
	timestampText = regexp.MustCompile(`^[\x00- ]*` + date + ` (\d{1,4}):(\d{1,4}):(\d{1,4})(?:\.(\d{1,9}))?[\x00- ]*$`)
	base64Text    = regexp.MustCompile(`^[\w+/=\- \t]*$`)
)

// scalar reads a value that has no members.
func scalar(cx *fn.Context, text string, t *types.Type) value.Cell {
	switch {
	case t.Kind == types.StringKind:
		return value.Some(truncated(text, t.Length))
	case t.Kind == types.BinaryKind:
		return value.Some(binary(cx, text))
	case t.Kind == types.DateKind || t.Kind == types.TimestampKind:
		return moment(cx, text, t)
	case t.IsIntegral():
		match := integerText.FindStringSubmatch(text)
		if match == nil {
			return value.Null
		}
		if text = match[1]; text == "" {
			text = "0"
		}
	case t.Kind == types.DecimalKind && decimalText.MatchString(text), t.IsFloating() && floatText.MatchString(text):
	case t.Kind == types.BooleanKind && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
	default:
		return value.Null
	}
	v, ok := cast.TryValue(cx, t, value.Packed(text), types.String)
	return value.Cell{V: v, Null: !ok}
}

// truncated returns the first n characters of text, or for 0 all.
func truncated(text string, n int) string {
	if n == 0 || len(text) <= n {
		return text
	}
	for i := range text {
		n--
		if n < 0 {
			return text[:i]
		}
	}
	return text
}

var standardAlphabet = strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "")

// binary decodes what looks like Base64, and takes anything else as it is.
func binary(cx *fn.Context, text string) string {
	if !base64Text.MatchString(text) {
		return text
	}
	digits, _, _ := strings.Cut(standardAlphabet.Replace(text), "=")
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	decoded, err := base64.RawStdEncoding.AppendDecode(cx.Buffer(), value.Bytes(digits))
	if err != nil || len(decoded) == 0 {
		return text
	}
	return cx.Keep(decoded)
}

// moment lets a day or an hour that is too large run over into the next, as Java's calendar does.
func moment(cx *fn.Context, text string, t *types.Type) value.Cell {
	pattern := timestampText
	if t.Kind == types.DateKind {
		pattern = dateText
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return value.Null
	}
	part := func(i int) int64 {
		n, _ := strconv.ParseInt(match[i], 10, 64) // the pattern allows only a few digits
		return n
	}
	wall := civil.Wall{Day: civil.DayOf(part(1), part(2), 1) + part(3) - 1}
	if t.Kind == types.DateKind {
		return value.Some(value.PackIn(&cx.Arena, int32(wall.Day)))
	}
	match[7] = (match[7] + "000000")[:6]
	instant, ok := wall.Add(part(4)*civil.Hour + part(5)*civil.Minute + part(6)*civil.Second + part(7)).Instant(cx.Zone)
	return value.Cell{V: value.PackIn(&cx.Arena, instant), Null: !ok}
}

func appendScalar(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) []byte {
	if t.Kind == types.BinaryKind {
		return base64.StdEncoding.AppendEncode(buf, value.Bytes(v))
	}
	return cast.AppendString(buf, v, t, cx.Zone)
}
