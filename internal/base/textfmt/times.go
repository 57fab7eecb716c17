package textfmt

import (
	"cmp"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/pattern"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// timeFormats holds the option that gives the pattern of each kind, and the pattern that is written without it.
var timeFormats = [...]struct {
	kind          types.Kind
	option, usual string
}{
	{types.DateKind, "dateFormat", "yyyy-MM-dd"},
	{types.TimestampKind, "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXXXX]"},
	{types.TimestampNTZKind, "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss[.SSS]"},
}

// IsTime reports whether t is read by a [TimeReader] and written by a [TimeWriter].
func IsTime(t *types.Type) bool { return t.IsDatetime() }

// zoneOf returns the option `timeZone`, or nil for the session's zone.
func zoneOf(o *Options) *time.Location {
	o.Refuse("locale", "en-US", "en")
	id, ok := o.Lookup("timeZone")
	if !ok {
		return nil
	}
	zone, err := datetime.Zone(id)
	o.Fail(err)
	return zone
}

// LoneYears says which numbers, with no month after them, are years. A cast takes a spreadsheet's day 46037 for one.
type LoneYears uint8

// The choices.
const (
	AllLoneYears LoneYears = iota // as in a cast
	FourDigitYears
	NoLoneYears
)

func (y LoneYears) refuses(text string) bool {
	if y == AllLoneYears {
		return false
	}
	text = strings.TrimSpace(text)
	isNumber := !strings.ContainsFunc(strings.TrimLeft(text, "+-"), func(r rune) bool { return r < '0' || r > '9' })
	return isNumber && (y == NoLoneYears || len(text) != len("2026"))
}

// TimeReader reads dates and timestamps by the patterns in the options, or else as a cast does.
type TimeReader struct {
	// LoneYears holds where there is no pattern.
	LoneYears LoneYears

	zone    *time.Location
	parsers map[types.Kind]*pattern.Parser
}

// NewTimeReader reads the options of patterns and of the time zone.
func NewTimeReader(o *Options) TimeReader {
	o.Refuse("enableDateTimeParsingFallback", "false")
	r := TimeReader{zone: zoneOf(o), parsers: map[types.Kind]*pattern.Parser{}}
	for _, format := range timeFormats {
		if text, ok := o.Lookup(format.option); ok {
			parser, err := pattern.NewParser(text)
			r.parsers[format.kind] = parser
			o.Fail(err)
		}
	}
	return r
}

// HasPattern reports whether the options give a pattern for t.
func (r TimeReader) HasPattern(t *types.Type) bool { return r.parsers[t.Kind] != nil }

// Read returns the value of type t that text spells.
func (r TimeReader) Read(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	parser := r.parsers[t.Kind]
	if parser == nil && r.LoneYears.refuses(text) {
		return "", false
	}
	if t.Kind != types.DateKind {
		timestamp, ok := r.readTimestamp(cx, text, t, parser)
		return value.PackIn(&cx.Arena, timestamp), ok
	}
	parse := datetime.ParseDate
	if parser != nil {
		parse = parser.ParseDate
	}
	date, ok := parse(text)
	return value.PackIn(&cx.Arena, date), ok
}

// readTimestamp, unlike a cast, takes no text that names a zone for a TIMESTAMP_NTZ.
func (r TimeReader) readTimestamp(cx *fn.Context, text string, t *types.Type, parser *pattern.Parser) (int64, bool) {
	switch zone := cmp.Or(r.zone, cx.Zone); {
	case t.Kind == types.TimestampKind && parser != nil:
		return parser.ParseTimestamp(text, zone)
	case t.Kind == types.TimestampKind:
		return datetime.ParseTimestamp(text, zone, cx.Now)
	case parser != nil:
		wall, named, parsed := parser.Parse(text)
		local, fits := wall.AtOffset(0)
		return local, parsed && fits && named == nil
	default:
		scanned, ok := datetime.ScanTimestamp(text)
		local, fits := scanned.AtOffset(0)
		return local, ok && fits && scanned.Zone == nil && !scanned.TimeOnly
	}
}

// TimeWriter writes dates and timestamps by the patterns in the options, or else as ISO 8601 does.
type TimeWriter struct {
	zone     *time.Location
	printers [types.TimestampNTZKind + 1]*pattern.Printer // by kind
}

// NewTimeWriter reads the options of patterns and of the time zone.
func NewTimeWriter(o *Options) TimeWriter {
	w := TimeWriter{zone: zoneOf(o)}
	for _, format := range timeFormats {
		printer, err := pattern.NewPrinter(o.Text(format.option, format.usual))
		w.printers[format.kind] = printer
		o.Fail(err)
	}
	return w
}

// Zone returns the zone in which timestamps are written.
func (w *TimeWriter) Zone(cx *fn.Context) *time.Location { return cmp.Or(w.zone, cx.Zone) }

// Append appends v, which is of type t.
func (w *TimeWriter) Append(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) []byte {
	switch printer := w.printers[t.Kind]; t.Kind {
	case types.DateKind:
		return printer.AppendDate(buf, int32(v.Int64()))
	case types.TimestampKind:
		return printer.AppendTimestamp(buf, v.Int64(), w.Zone(cx))
	default:
		return printer.AppendTimestamp(buf, v.Int64(), time.UTC)
	}
}
