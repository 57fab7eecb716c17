package collation

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Each function here is the one of package text that has its name, under a collation.
// As in Spark, RTRIM drops the spaces at the end of what is sought, except in replace.

// weighBoth prepares a search of str.
func (c *collator) weighBoth(cx *fn.Context, str, substr string) (subject, sought *weighed) {
	return c.weigh(cx, &c.subject, str), c.weigh(cx, &c.sought, substr)
}

// place is where in a text a predicate looks.
type place struct{ atStart, atEnd bool }

// has reports whether right stands at that place in left. plain does the same for binary strings.
func (c *collator) has(cx *fn.Context, left, right string, at place, plain func(left, right string) bool) bool {
	left, right = c.trimmed(left), c.trimmed(right)
	if right == "" {
		return true
	}
	if c.order == nil && text.IsASCII(left) && text.IsASCII(right) {
		return plain(c.key(cx, left), c.key(cx, right))
	}
	subject, sought := c.weighBoth(cx, left, right)
	for start, end := range subject.matches(cx, sought) {
		if (!at.atStart || start == 0) && (!at.atEnd || end == subject.units()) {
			return true
		}
	}
	return false
}

// Contains is contains under a collation.
//
//sql:func $collated_contains(collation string, left string, right string) boolean
func Contains(cx *fn.Context, collation, left, right string) bool {
	return collatorOf(cx, collation).has(cx, left, right, place{}, text.Contains)
}

// StartsWith is startswith under a collation.
//
//sql:func $collated_startswith(collation string, left string, right string) boolean
func StartsWith(cx *fn.Context, collation, left, right string) bool {
	return collatorOf(cx, collation).has(cx, left, right, place{atStart: true}, text.StartsWith)
}

// EndsWith is endswith under a collation.
//
//sql:func $collated_endswith(collation string, left string, right string) boolean
func EndsWith(cx *fn.Context, collation, left, right string) bool {
	return collatorOf(cx, collation).has(cx, left, right, place{atEnd: true}, text.EndsWith)
}

// Instr is instr under a collation.
//
//sql:func $collated_instr(collation string, str string, substr string) int
func Instr(cx *fn.Context, collation, str, substr string) int32 {
	return collatorOf(cx, collation).locate(cx, str, substr, 1)
}

// Locate is locate under a collation.
//
//sql:func $collated_locate|$collated_position(collation string, substr string, str string, pos int) int
func Locate(cx *fn.Context, collation string, substr, str value.Opt[string], pos value.Opt[int32]) (int32, bool) {
	if substr.Null || str.Null || pos.Null || pos.V < 1 {
		return text.Locate(substr, str, pos)
	}
	return collatorOf(cx, collation).locate(cx, str.V, substr.V, pos.V), true
}

// locate counts characters from 1, and returns 0 if there is no match from pos on.
func (c *collator) locate(cx *fn.Context, str, substr string, pos int32) int32 {
	substr = c.trimmed(substr)
	if substr == "" {
		return 1
	}
	subject, sought := c.weighBoth(cx, str, substr)
	from := text.Offset(subject.text, int(pos)-1)
	for start := range subject.matches(cx, sought) {
		if before := subject.slice(0, start); len(before) >= from {
			return text.Length(before) + 1
		}
	}
	return 0
}

// FindInSet is find_in_set under a collation.
//
//sql:func $collated_find_in_set(collation string, str string, list string) int
func FindInSet(cx *fn.Context, collation, str, list string) int32 {
	c := collatorOf(cx, collation)
	sought, position := c.key(cx, str), int32(0)
	for item := range strings.SplitSeq(list, ",") {
		position++
		if c.key(cx, item) == sought {
			return position
		}
	}
	return 0
}

// SubstringIndex is substring_index under a collation.
//
//sql:func $collated_substring_index(collation string, str string, delim string, count int) string
func SubstringIndex(cx *fn.Context, collation, str, delim string, count int32) string {
	c := collatorOf(cx, collation)
	delim = c.trimmed(delim)
	if delim == "" || count == 0 {
		return ""
	}
	subject, sought := c.weighBoth(cx, str, delim)
	var ends []int
	for start, end := range subject.matches(cx, sought) {
		ends = append(ends, end)
		if len(ends) == int(count) {
			return subject.slice(0, start)
		}
	}
	if nth := len(ends) + int(count); count < 0 && nth >= 0 {
		return subject.slice(ends[nth], subject.units())
	}
	return str
}

// SplitPart is split_part under a collation.
//
//sql:func $collated_split_part(collation string, str string, delimiter string, partNum int) string
func SplitPart(cx *fn.Context, collation, str, delimiter string, partNum int32) (string, error) {
	c := collatorOf(cx, collation)
	delimiter = c.trimmed(delimiter)
	if delimiter == "" || partNum == 0 {
		return text.SplitPart(str, delimiter, partNum)
	}
	subject, sought := c.weighBoth(cx, str, delimiter)
	parts := subject.split(cx, sought)
	index := int(partNum) - 1
	if partNum < 0 {
		index = len(parts) + int(partNum)
	}
	if index < 0 || index >= len(parts) {
		return "", nil
	}
	return parts[index], nil
}

// Replace is replace under a collation.
//
//sql:func $collated_replace(collation string, str string, search string, replace string) string
func Replace(cx *fn.Context, collation, str, search, replace string) (string, error) {
	subject, sought := collatorOf(cx, collation).weighBoth(cx, str, search)
	parts := subject.split(cx, sought)
	if err := cx.Admit(value.Clamp(int64(len(str)) + int64(len(replace))*int64(len(parts)))); err != nil {
		return "", err
	}
	buf := append(cx.Buffer(), parts[0]...)
	for _, part := range parts[1:] {
		buf = append(buf, replace...)
		buf = append(buf, part...)
	}
	return cx.Keep(buf), nil
}
