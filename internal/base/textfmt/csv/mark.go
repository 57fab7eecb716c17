package csv

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/lines"
)

// Programs quote numbers for many reasons, so a reader may take "12" for text, and "" for an empty string,
// only in a file that shows that we wrote it. A file whose name is not ours to choose shows that by a mark in its header.

// SeparatorLine is how Excel is told a file's separator.
var SeparatorLine = regexp.MustCompile(`^"?sep=([^"\r\n])"?[\r\n]`)

// Header is how the names of the columns are written.
type Header struct {
	Quoted []bool
	// Return says that the line ends in CRLF, although rows end in LF.
	Return bool
}

// PlainHeader quotes the names that need it.
func PlainHeader(names []string) Header {
	var h Header
	for _, name := range names {
		h.Quoted = append(h.Quoted, MisleadsAsName(name))
	}
	return h
}

// MarkedHeader quotes one name more than [PlainHeader], and leaves another bare. Where the names do not allow that,
// it quotes them all and ends in CRLF.
func MarkedHeader(names []string) Header {
	h := PlainHeader(names)
	chosen, bare := -1, 0
	for i, name := range names {
		if h.Quoted[i] {
			continue
		}
		bare++
		if chosen < 0 || !othersMayQuote(name) || othersMayQuote(names[chosen]) {
			chosen = i
		}
	}
	if bare < 2 {
		return Header{Quoted: slices.Repeat([]bool{true}, len(names)), Return: true}
	}
	h.Quoted[chosen] = true
	return h
}

// othersMayQuote reports whether a name has a blank, an apostrophe or more than ASCII, for which some programs add quotes.
func othersMayQuote(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '\'' || r > '~' })
}

// IsLoneEmpty reports whether a line is "" and then empty fields. A row of NULLs is written so, lest it be skipped.
// An empty string in its place is told from it by ending in CRLF.
func IsLoneEmpty(line, separator string) bool {
	rest, found := strings.CutPrefix(line, `""`)
	return found && strings.Count(rest, separator)*len(separator) == len(rest)
}

// Texts is what has been seen of the texts in a file.
type Texts struct {
	columns []textColumn
	// hasEmpty leaves out the empty strings of a single column, which need no mark; see [IsLoneEmpty].
	hasEmpty     bool
	hasLineBreak bool
	// observed counts bytes. Beyond those that are held back, a file is marked whatever its texts look like.
	observed int
}

type textColumn struct {
	name               string
	hasFigure, hasWord bool
	// These say that a text looks typed to [KindOf], that one does not, and that one is the name of the column.
	hasTyped, hasUntyped, hasName bool
}

// NewTexts returns the Texts of a file with columns of those names.
func NewTexts(names []string) *Texts {
	t := &Texts{columns: make([]textColumn, len(names))}
	for i, name := range names {
		t.columns[i].name = name
	}
	return t
}

// Observe takes in a value of a column of text.
func (t *Texts) Observe(column int, text string) {
	c := &t.columns[column]
	if t.observed <= mostHeld && text != "" {
		t.observed += len(text)
		isTyped := KindOf(text).IsTyped()
		c.hasTyped = c.hasTyped || isTyped
		c.hasUntyped = c.hasUntyped || !isTyped
		c.hasName = c.hasName || text == c.name
		t.hasLineBreak = t.hasLineBreak || strings.ContainsAny(text, "\r\n")
	}
	switch {
	case text == "":
		t.hasEmpty = t.hasEmpty || len(t.columns) > 1
	case c.hasWord, IsMissing(strings.TrimSpace(text)):
	case !Misleads(text):
		c.hasWord = true
	case !c.hasFigure:
		c.hasFigure = isFigure(text)
	}
}

func isFigure(text string) bool { return figure().MatchString(strings.TrimSpace(text)) }

// isNoName reports whether a column's name could keep its row from being taken for the header.
func isNoName(name string) bool {
	return isFigure(name) || KindOf(name) != Word || strings.HasPrefix(name, "#")
}

// NeedMark reports whether some text would be misread in a file with no mark.
func (t *Texts) NeedMark() bool {
	return t.hasEmpty || slices.ContainsFunc(t.columns, func(c textColumn) bool { return c.hasFigure && !c.hasWord })
}

// hasStrayWords reports whether words among figures could make a row look like a header, units or a footer.
func (t *Texts) hasStrayWords() bool {
	return slices.ContainsFunc(t.columns, func(c textColumn) bool { return c.hasTyped && c.hasUntyped && (len(t.columns) > 1 || c.hasName) })
}

// mayNeedMark reports whether more rows could need one.
func (t *Texts) mayNeedMark() bool {
	return len(t.columns) > 1 || !t.columns[0].hasWord || t.columns[0].hasTyped
}

// MarkingWriter holds back the first lines of a file, to put a header before them that is marked only if they need it.
type MarkingWriter struct {
	To        io.Writer
	Names     []string
	Separator rune
	// Texts has observed the lines that are written. It is nil if no column is of text.
	Texts *Texts
	// Spell returns the header's line, with no end.
	Spell func(Header) ([]byte, error)

	held    []byte
	started bool
}

// mostHeld lies within the head of a file, whose texts are observed in order.
const mostHeld = lines.HeadSize / 2

// Write takes whole lines that end in LF.
func (w *MarkingWriter) Write(text []byte) (int, error) {
	if w.started {
		return w.To.Write(text)
	}
	w.held = append(w.held, text...)
	if len(w.held) <= mostHeld {
		return len(text), nil
	}
	return len(text), w.start(w.Texts != nil && w.Texts.mayNeedMark())
}

// Close writes what is still held.
func (w *MarkingWriter) Close() error {
	if w.started {
		return nil
	}
	return w.start(w.textsMislead() || w.mayHaveMargins())
}

func (w *MarkingWriter) textsMislead() bool {
	if w.Texts == nil {
		return false
	}
	mayLookUnquoted := w.Separator == '\t' && w.Texts.hasLineBreak
	return mayLookUnquoted || w.Texts.NeedMark() || w.Texts.hasStrayWords()
}

// mayHaveMargins reports whether a reader could take a row for totals or a note.
func (w *MarkingWriter) mayHaveMargins() bool {
	tail := w.held[max(len(w.held)-FooterReach, 0):]
	return len(w.Names) > 1 && (footerSign().Match(tail) || hasOwnSum(w.held, w.Separator))
}

func (w *MarkingWriter) start(marked bool) error {
	w.started = true
	header := PlainHeader(w.Names)
	if marked || slices.ContainsFunc(w.Names, isNoName) || len(w.Names) == 1 && SeparatorLine.MatchString(w.Names[0]+"\n") {
		header = MarkedHeader(w.Names)
	}
	line, err := w.Spell(header)
	if err != nil {
		return err
	}
	if header.Return {
		line = append(line, '\r')
		if bytes.Count(w.held, []byte("\n")) == bytes.Count(w.held, []byte("\r\n")) {
			line = append(line, '\n') // a blank line, since no row shows that lines end in LF
		}
	}
	_, err = w.To.Write(slices.Concat(line, []byte("\n"), w.held))
	w.held = nil
	return err
}
