package csv

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// splitter cuts lines into fields, and reuses its memory.
type splitter struct {
	dialect
	emptyText string // what "" stands for

	fields   []value.Opt[string]
	unquoted []byte
}

func splitterOf(o *textfmt.Options) splitter {
	o.Refuse("unescapedQuoteHandling", "STOP_AT_DELIMITER")
	o.Refuse("maxCharsPerColumn", "-1")
	return splitter{dialect: dialectOf(o, false), emptyText: o.Text("emptyValue", "")}
}

// split returns the fields of line, which are valid until the next call. An empty line or a comment has none.
func (s *splitter) split(line string) []value.Opt[string] {
	s.fields, s.unquoted = s.fields[:0], s.unquoted[:0]
	for more := !s.Skips(line); more; line, more = strings.CutPrefix(line, s.delimiter) {
		if s.trimLeading {
			line = s.skipBlanks(line)
		}
		text, empty := "", s.nullText
		if body, ok := cutMark(line, s.quote); ok {
			text, line = s.cutQuoted(body)
			empty = s.emptyText
		} else {
			text, line = s.cutPlain(line)
		}
		if text == "" {
			text = empty
		}
		s.fields = append(s.fields, value.Opt[string]{V: text, Null: text == s.nullText})
	}
	return s.fields
}

// Skips reports whether a line has no fields, since it is empty or a comment.
func (s *splitter) Skips(line string) bool { return line == "" || hasMark(line, s.comment) }

func (s *splitter) skipBlanks(line string) string {
	for line != "" && isBlank(rune(line[0])) && !strings.HasPrefix(line, s.delimiter) {
		line = line[1:]
	}
	return line
}

// cutPlain returns the text up to the next delimiter, and the rest of the line from there.
func (s *splitter) cutPlain(line string) (text, rest string) {
	text, _, _ = strings.Cut(line, s.delimiter)
	rest = line[len(text):]
	if s.trimTrailing {
		text = strings.TrimRightFunc(text, isBlank)
	}
	return text, rest
}

// cutQuoted is cutPlain for a field whose opening quote has been read.
func (s *splitter) cutQuoted(line string) (text, rest string) {
	if line == "" {
		return s.quote, ""
	}
	start := len(s.unquoted)
	for line != "" {
		if after, ok := cutMark(line, s.escape); ok && (hasMark(after, s.quote) || hasMark(after, s.escape)) {
			escaped := s.quote
			if hasMark(after, s.escape) {
				escaped = s.escape
			}
			s.unquoted, line = append(s.unquoted, escaped...), after[len(escaped):]
			continue
		}
		after, ok := cutMark(line, s.quote)
		if !ok {
			s.unquoted, line = append(s.unquoted, line[0]), line[1:]
			continue
		}
		if end := s.skipBlanks(after); end == "" || strings.HasPrefix(end, s.delimiter) {
			return value.View(s.unquoted[start:]), end
		}
		if !hasMark(after, s.quote) && !hasMark(after, s.escape) {
			// The quote closes nothing, so the field is not quoted after all.
			text, rest = s.cutPlain(after)
			return s.quote + string(s.unquoted[start:]) + s.quote + text, rest
		}
		s.unquoted, line = append(s.unquoted, s.quote...), after
	}
	return value.View(s.unquoted[start:]), ""
}
