package regex

import (
	"strings"
	"unicode/utf16"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Replace replaces every match of regexp in str, from position on, with rep.
//
//sql:func $regexp_replace(str string, regexp string, rep string, position int) string
func Replace(cx *fn.Context, str, regexp, rep string, position int32) (string, error) {
	pattern, err := patterns.Get(cx, regexp)
	if err != nil {
		return "", err
	}
	str = text.MakeValidUTF8(cx, str)
	start := utf16Offset(str, int(position)-1)
	if start == len(str) && position > 1 {
		return str, nil
	}
	region := str[start:]
	template := pattern.templateOf(rep)
	if class := pattern.Class(); class != nil && template.isPlain() && len(region) <= shortText && len(rep) <= shortText {
		return cx.Keep(class.AppendReplaced(append(cx.Buffer(), str[:start]...), region, template.tail)), nil
	}
	var buf []byte
	from, found := 0, false
	err = pattern.Each(&cx.Arena, region, func(match javare.Match) bool {
		if !found {
			buf = append(cx.Buffer(), str[:start]...)
			found = true
		}
		buf = append(buf, region[from:match[0]]...)
		buf = template.expand(cx, buf, region, match)
		from = match[1]
		return template.valid
	})
	switch {
	case !found:
		return str, gaveUp(err, regexp)
	case !template.valid: // as in Spark, this is an error only once something matches
		return "", sqlerr.New("INVALID_REGEXP_REPLACE", "'%.200s' is not a valid replacement for '%.200s'", rep, regexp).
			Suggest(`$ must name a group; write \\$ and \\\\ for the characters themselves`)
	}
	return cx.Keep(append(buf, region[from:]...)), gaveUp(err, regexp)
}

// shortText is a size so small that even its square needs no leave from the memory limit.
const shortText = 1 << 9

// utf16Offset returns the size in bytes of the characters that start within the first units of s in UTF-16.
func utf16Offset(s string, units int) int {
	for offset, r := range s {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(s)
}

// template is a replacement string, cut at its references to groups.
type template struct {
	source     string
	references []reference
	tail       string
	valid      bool
}

// reference is a group, and the text that comes before it.
type reference struct {
	before string
	group  int
}

// templateOf returns rep prepared for p. The last one is kept, since it is mostly a constant.
func (p *prepared) templateOf(rep string) *template {
	if rep != p.template.source {
		p.template = parseTemplate(strings.Clone(rep), p.Pattern)
	}
	return &p.template
}

func parseTemplate(rep string, pattern *javare.Pattern) template {
	t := template{source: rep}
	var plain []byte
	for {
		at := strings.IndexAny(rep, `\$`)
		if at < 0 {
			t.tail = string(plain) + rep
			t.valid = true
			return t
		}
		special := rep[at]
		plain = append(plain, rep[:at]...)
		if rep = rep[at+1:]; rep == "" {
			return t
		}
		if special == '\\' {
			plain = append(plain, rep[0])
			rep = rep[1:]
			continue
		}
		group, rest, ok := cutReference(rep, pattern)
		if !ok {
			return t
		}
		t.references = append(t.references, reference{string(plain), group})
		plain, rep = plain[:0], rest
	}
}

func (t *template) isPlain() bool { return t.valid && len(t.references) == 0 }

// expand appends the replacement for a match in s.
func (t *template) expand(cx *fn.Context, buf []byte, s string, match javare.Match) []byte {
	for _, ref := range t.references {
		cx.Fit(len(buf))
		buf = append(buf, ref.before...)
		buf = append(buf, match.Group(s, ref.group)...)
	}
	cx.Fit(len(buf))
	return append(buf, t.tail...)
}

// cutReference reads what follows a $: a name in braces, or as many digits as still make the number of a group.
func cutReference(rep string, pattern *javare.Pattern) (group int, rest string, ok bool) {
	if rep[0] == '{' {
		name, rest, closed := strings.Cut(rep[1:], "}")
		group, ok = pattern.GroupNamed(name)
		return group, rest, ok && closed
	}
	for ; rep != "" && rep[0]-'0' <= 9 && group*10+int(rep[0]-'0') <= pattern.Groups(); rep = rep[1:] {
		group, ok = group*10+int(rep[0]-'0'), true
	}
	return group, rep, ok
}
