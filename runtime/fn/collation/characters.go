package collation

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// characterSet is the characters of an argument of trim or translate, each weighed alone.
type characterSet []weighed

func (c *collator) weighEach(cx *fn.Context, characters string) (set characterSet) {
	for _, r := range characters {
		set = append(set, *c.weigh(cx, new(weighed), string(r)))
	}
	return set
}

// longestAt returns which character matches the most units from start on, and where those end. Of several it is the first.
func (set characterSet) longestAt(cx *fn.Context, subject *weighed, start int) (index, end int, found bool) {
	cx.Checkpoint()
	for i := range set {
		if matchEnd, matches := subject.matchAt(start, &set[i]); matches && matchEnd > end {
			index, end, found = i, matchEnd, true
		}
	}
	return index, end, found
}

// longestBefore returns the start of the most units up to end that are one of the characters.
func (set characterSet) longestBefore(cx *fn.Context, subject *weighed, end int) (start int, found bool) {
	const mostUnits = 18 // what the longest ligature, ﷺ, stands for
	cx.Checkpoint()
	for start = max(end-mostUnits, 0); start < end; start++ {
		for i := range set {
			if matchEnd, matches := subject.matchAt(start, &set[i]); matches && matchEnd == end {
				return start, true
			}
		}
	}
	return 0, false
}

// TrimLeft is ltrim under a collation.
//
//sql:func $collated_ltrim(collation string, trimStr string, str string) string
func TrimLeft(cx *fn.Context, collation, trimStr, str string) string {
	c := collatorOf(cx, collation)
	set, subject := c.weighEach(cx, trimStr), c.weigh(cx, &c.subject, str)
	start := 0
	for start < subject.units() {
		_, end, found := set.longestAt(cx, subject, start)
		if !found {
			break
		}
		start = end
	}
	return subject.slice(start, subject.units())
}

// TrimRight is rtrim under a collation. RTRIM looks past the spaces at the end, and keeps them unless they are to be trimmed.
//
//sql:func $collated_rtrim(collation string, trimStr string, str string) string
func TrimRight(cx *fn.Context, collation, trimStr, str string) string {
	c := collatorOf(cx, collation)
	body := str
	if !strings.Contains(trimStr, " ") {
		body = c.trimmed(str)
	}
	set, subject := c.weighEach(cx, trimStr), c.weigh(cx, &c.subject, body)
	end := subject.units()
	for {
		start, found := set.longestBefore(cx, subject, end)
		if !found {
			break
		}
		end = start
	}
	buf := append(cx.Buffer(), subject.slice(0, end)...)
	return cx.Keep(append(buf, str[len(body):]...))
}

// Trim is trim under a collation.
//
//sql:func $collated_trim(collation string, trimStr string, str string) string
func Trim(cx *fn.Context, collation, trimStr, str string) string {
	return TrimRight(cx, collation, trimStr, TrimLeft(cx, collation, trimStr, str))
}

// TrimBoth is btrim under a collation.
//
//sql:func $collated_btrim(collation string, str string, trimStr string) string
func TrimBoth(cx *fn.Context, collation, str, trimStr string) string {
	return Trim(cx, collation, trimStr, str)
}

// Translate is translate under a collation.
//
//sql:func $collated_translate(collation string, input string, from string, to string) string
func Translate(cx *fn.Context, collation, input, from, to string) string {
	c := collatorOf(cx, collation)
	set, subject := c.weighEach(cx, from), c.weigh(cx, &c.subject, input)
	replacements := []rune(to)
	buf := cx.Buffer()
	for start := 0; start < subject.units(); {
		index, end, found := set.longestAt(cx, subject, start)
		if !found {
			buf = append(buf, subject.slice(start, start+1)...)
			start++
			continue
		}
		if index < len(replacements) && replacements[index] != 0 {
			buf = append(buf, string(replacements[index])...)
		}
		start = end
	}
	return cx.Keep(buf)
}
