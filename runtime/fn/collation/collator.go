// Package collation compares and searches strings as Spark's collations do. The compiler turns every comparison of
// collated strings into one of their keys, and calls the functions here in place of those that search or change case.
package collation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/casing"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// collator is one worker's tools for a collation.
type collator struct {
	collations.Spec
	// order is nil unless the collation follows the Unicode Collation Algorithm.
	order *unicodeOrder
	// subject and sought are scratch space for a search.
	subject, sought weighed
}

var collators = fn.Cache[*collator]{Prepare: func(name string) (*collator, error) {
	spec, err := collations.Of(name)
	if err != nil {
		return nil, err
	}
	c := &collator{Spec: spec}
	if spec.UsesUnicodeOrder() {
		c.order = newUnicodeOrder(spec)
	}
	return c, spec.CheckSupported()
}}

// collatorOf gives no error, since a call that cannot fail may be moved and shared. The compiler has checked the name.
func collatorOf(cx *fn.Context, collation string) *collator {
	c, err := collators.Get(cx, collation)
	if err != nil {
		panic(err)
	}
	return c
}

// trimmed returns str without the spaces at its end, if the collation ignores those.
func (c *collator) trimmed(str string) string {
	if c.TrimsSpaces {
		return strings.TrimRight(str, " ")
	}
	return str
}

// key returns bytes that compare as str does.
func (c *collator) key(cx *fn.Context, str string) string {
	str = c.trimmed(str)
	switch {
	case c.Base == collations.Binary:
		return str
	case c.order != nil:
		str = text.MakeValidUTF8(cx, str)
		return cx.Keep(c.order.appendKey(cx.Buffer(), str))
	case text.IsASCII(str):
		return casing.Lower(cx, str)
	default:
		str = text.MakeValidUTF8(cx, str)
		return cx.Keep(appendLowered(cx.Buffer(), str))
	}
}

// appendLowered lowers each character whatever its neighbours, as UTF8_LCASE does.
func appendLowered(buf []byte, str string) []byte {
	for _, r := range str {
		switch r {
		case 'İ':
			buf = append(buf, "i\u0307"...)
		case 'ς':
			buf = append(buf, "σ"...)
		default:
			buf = utf8.AppendRune(buf, unicode.ToLower(r))
		}
	}
	return buf
}
