package xml

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// writer spells tags and text as Spark does, which encoding/xml would not: it escapes more, and has no empty tags.
type writer struct {
	indent     string // or "" for one line
	checksName bool

	cx    *fn.Context
	buf   []byte
	depth int
	// inTag says that the last start tag still lacks its >. It has these attributes.
	inTag      bool
	attributes []string
	// hadElement says that the innermost open element has one inside, so that its end tag starts a line.
	hadElement bool
	err        error // the first
}

func (w *writer) fail(format string, args ...any) {
	if w.err == nil {
		w.err = sqlerr.New("FAILED_FUNCTION_CALL", "cannot write XML: "+format, args...)
	}
}

func (w *writer) closeTag() {
	if w.inTag {
		w.buf = append(w.buf, '>')
	}
	w.inTag = false
}

func (w *writer) breakLine() {
	if w.indent == "" {
		return
	}
	w.buf = append(w.buf, '\n')
	for range w.depth {
		w.buf = append(w.buf, w.indent...)
	}
}

func (w *writer) start(name string) {
	w.cx.Fit(len(w.buf))
	w.closeTag()
	if w.depth > 0 {
		w.breakLine()
	}
	w.buf = append(w.buf, '<')
	w.appendName(name)
	w.depth++
	w.inTag, w.attributes, w.hadElement = true, w.attributes[:0], false
}

func (w *writer) end(name string) {
	w.depth--
	if w.inTag {
		w.buf = append(w.buf, "/>"...)
	} else {
		if w.hadElement {
			w.breakLine()
		}
		w.buf = append(w.buf, "</"...)
		w.buf = append(w.buf, name...)
		w.buf = append(w.buf, '>')
	}
	w.inTag, w.hadElement = false, true
}

func (w *writer) attribute(name, text string) {
	if !w.inTag {
		w.fail("the attribute %s would come after its element's content", textfmt.Excerpt(name))
	}
	if slices.Contains(w.attributes, name) {
		w.fail("an element would have the attribute %s twice", textfmt.Excerpt(name))
	}
	w.cx.Progress(len(w.attributes) + 1)
	w.attributes = append(w.attributes, name)
	w.buf = append(w.buf, ' ')
	w.appendName(name)
	w.buf = append(w.buf, `="`...)
	w.appendEscaped(text, true)
	w.buf = append(w.buf, '"')
}

func (w *writer) text(text string) {
	w.closeTag()
	w.appendEscaped(text, false)
}

func (w *writer) appendName(name string) {
	if w.checksName && !isName(name) {
		w.fail("%s is not the name of an element or an attribute", textfmt.Excerpt(name))
	}
	w.buf = append(w.buf, name...)
}

// isName reports whether text is a name without a prefix.
func isName(text string) bool {
	for i, r := range text {
		isFirst := unicode.IsLetter(r) || r == '_'
		if !isFirst && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '-' && r != '.' && r != '·') {
			return false
		}
	}
	return text != ""
}

func (w *writer) appendEscaped(text string, inAttribute bool) {
	for i, r := range text {
		switch isLayout := r == '\t' || r == '\n'; {
		case r == '<':
			w.buf = append(w.buf, "&lt;"...)
		case r == '&':
			w.buf = append(w.buf, "&amp;"...)
		case r == '"' && inAttribute:
			w.buf = append(w.buf, "&quot;"...)
		case r == '>' && !inAttribute && (i == 0 || text[i-1] == ']'): // it might end ]]>
			w.buf = append(w.buf, "&gt;"...)
		case r == '\r', isLayout && inAttribute, r >= 0x7f && r <= 0x9f:
			w.buf = fmt.Appendf(w.buf, "&#x%x;", r)
		case r < ' ' && !isLayout, r == 0xfffe, r == 0xffff:
			w.fail("it cannot hold the character %U", r)
		default:
			w.buf = utf8.AppendRune(w.buf, r)
		}
	}
}
