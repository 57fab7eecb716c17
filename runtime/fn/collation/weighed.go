package collation

import (
	"bytes"
	"iter"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// weighed is a text cut into the units at which a match may start or end, and the weights that its collation heeds.
type weighed struct {
	text    string
	weights weights
	// bounds has the start of each unit, and then the end of the text.
	bounds []bound
}

// bound is a place in a text and in its weights.
type bound struct {
	text    int
	weights [levelCount]int
}

// firstUnit returns the size of that of a text that is not empty: a letter with its accents, or else a character.
func (c *collator) firstUnit(str string) int {
	if c.order != nil {
		return c.order.firstLetter(str)
	}
	_, size := utf8.DecodeRuneInString(str)
	return size
}

// weigh fills w from str, and returns it.
func (c *collator) weigh(cx *fn.Context, w *weighed, str string) *weighed {
	if c.Base != collations.Binary {
		str = text.MakeValidUTF8(cx, str)
	}
	cx.Hold(value.Clamp(int64(len(str)) * int64(unsafe.Sizeof(bound{}))))
	w.text, w.bounds = str, append(w.bounds[:0], bound{})
	for level := range w.weights {
		w.weights[level] = w.weights[level][:0]
	}
	for end := 0; end < len(str); {
		cx.Progress(len(w.bounds))
		unit := str[end : end+c.firstUnit(str[end:])]
		c.addWeights(&w.weights, unit)
		end += len(unit)
		next := bound{text: end}
		for level := range w.weights {
			next.weights[level] = len(w.weights[level])
		}
		w.bounds = append(w.bounds, next)
	}
	return w
}

func (c *collator) addWeights(to *weights, unit string) {
	switch c.Base {
	case collations.Binary:
		to[letterLevel] = append(to[letterLevel], unit...)
	case collations.LowerCase:
		to[letterLevel] = appendLowered(to[letterLevel], unit)
	default:
		heeded := [levelCount]bool{letterLevel: true, accentLevel: !c.IgnoresAccents, caseLevel: !c.IgnoresCase}
		for level, added := range c.order.weigh(unit) {
			if heeded[level] {
				to[level] = append(to[level], added...)
			}
		}
	}
}

// units returns how many the text has.
func (w *weighed) units() int { return len(w.bounds) - 1 }

// slice returns the text from one unit up to another.
func (w *weighed) slice(start, end int) string {
	return w.text[w.bounds[start].text:w.bounds[end].text]
}

// ignores reports whether a unit has no weight, as a control character has none.
func (w *weighed) ignores(unit int) bool { return w.bounds[unit].weights == w.bounds[unit+1].weights }

// matchAt returns the end of the units from start on that weigh the same as sought. What has no weight is found nowhere.
func (w *weighed) matchAt(start int, sought *weighed) (end int, found bool) {
	if w.ignores(start) {
		return 0, false
	}
	wanted := w.bounds[start].weights
	for level, weights := range sought.weights {
		if !bytes.HasPrefix(w.weights[level][wanted[level]:], weights) {
			return 0, false
		}
		wanted[level] += len(weights)
	}
	for end = start + 1; end < len(w.bounds) && w.bounds[end].weights[letterLevel] <= wanted[letterLevel]; end++ {
		if w.bounds[end].weights == wanted {
			return end, true
		}
	}
	return 0, false
}

// matches yields the first unit of each match and the one after its last. They may overlap.
func (w *weighed) matches(cx *fn.Context, sought *weighed) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := range w.units() {
			cx.Progress(start)
			if end, found := w.matchAt(start, sought); found && !yield(start, end) {
				return
			}
		}
	}
}

// split returns the text between the matches that do not overlap.
func (w *weighed) split(cx *fn.Context, sought *weighed) (parts []string) {
	next := 0
	for start, end := range w.matches(cx, sought) {
		if start >= next {
			parts = append(parts, w.slice(next, start))
			next = end
		}
	}
	return append(parts, w.slice(next, w.units()))
}
