package textfile

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Settings are the options that every text format has.
type Settings struct {
	textfmt.Recovery
	Advisor
	// Encoding is nil for UTF-8.
	Encoding encoding.Encoding

	compression, lineEnd string
}

var sharedOptions = []string{
	"mode", "columnNameOfCorruptRecord", "encoding", "charset", "compression", "codec", "lineSep", "multiLine", "samplingRatio",
	"timeZone", "locale", "dateFormat", "timestampFormat", "timestampNTZFormat", "enableDateTimeParsingFallback",
}

// NewSettings reads the shared options, and refuses any that is neither one of them nor one of the format's own.
func NewSettings(d source.Definition, own ...string) (s Settings, err error) {
	o := d.Options
	s.flagTable = d.FlagName
	mode, errMode := o.Choice("mode", string(textfmt.FailFast), string(textfmt.Permissive), string(textfmt.DropMalformed))
	s.Recovery = textfmt.NewRecovery(OptionsOf(o))
	s.Mode = textfmt.Mode(mode)
	codec := append(source.Options{source.With("compression", o.Text("codec", "none"))}, o...)
	var errCodec, errLine error
	s.compression, errCodec = codec.Choice("compression", "none", "uncompressed", "gzip", "zstd", "bzip2")
	s.lineEnd, errLine = o.Choice("lineSep", "\n", "\r\n", "\r")
	name := o.Text("encoding", o.Text("charset", "UTF-8"))
	if s.Encoding, err = htmlindex.Get(name); err != nil {
		err = sqlerr.New("INVALID_PARAMETER_VALUE.CHARSET", "the option `encoding` names no known encoding: %q", name)
	} else if s.Encoding == unicode.UTF8 {
		s.Encoding = nil
	}
	for _, fault := range []error{o.AllowInFiles(slices.Concat(sharedOptions, own)...), errMode, errCodec, errLine, err} {
		if fault != nil {
			return s, fault
		}
	}
	return s, s.Check(types.Struct(d.Schema...))
}

// WithLineEnd returns settings by which each line that is written ends in any text.
func (s Settings) WithLineEnd(end string) Settings {
	s.lineEnd = end
	return s
}

// IsCorruptColumn reports whether a column takes the text of malformed records rather than data.
func (s Settings) IsCorruptColumn(f types.Field) bool {
	return strings.EqualFold(f.Name, s.CorruptColumn)
}

// OptionsOf returns the options for a decoder or an encoder of records, which never sees the end of a line.
func OptionsOf(options source.Options) *textfmt.Options {
	o := textfmt.NewOptions()
	for _, option := range options.Without("lineSep") {
		o.Set(option.Name, option.Value)
	}
	return o
}

// WritingOptions are OptionsOf with patterns that keep the microseconds of timestamps, which Spark's would drop.
func WritingOptions(options source.Options) *textfmt.Options {
	const wallClock = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"
	defaults := source.Options{source.With("timestampFormat", wallClock+"XXXXX"), source.With("timestampNTZFormat", wallClock)}
	return OptionsOf(append(defaults, options...))
}

// Extension returns what follows the format's own extension in the names of files that are written.
func (s Settings) Extension() string {
	return map[string]string{"gzip": ".gz", "zstd": ".zst", "bzip2": ".bz2"}[s.compression]
}
