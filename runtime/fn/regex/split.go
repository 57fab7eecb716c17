package regex

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Split returns the parts of str between matches of regex. A positive limit is the most parts, and the last holds the rest.
//
//sql:func split(str string, regex string, limit int = -1) array<string not null>
func Split(cx *fn.Context, str, regex string, limit int32) (value.List, error) {
	parts := cx.NewList()
	rest, err := cutParts(cx, str, regex, func(part string) bool {
		if parts.Len() == int(limit)-1 {
			return false
		}
		parts.Add(value.Some(part))
		return true
	})
	parts.Add(value.Some(rest))
	return cx.KeepList(&parts), err
}

// CountParts returns the size of what [Split] gives with no limit.
//
//sql:func $split_size(str string, regex string) int
func CountParts(cx *fn.Context, str, regex string) (int32, error) {
	count := int32(1)
	_, err := cutParts(cx, str, regex, func(string) bool {
		count++
		return true
	})
	return count, err
}

// Part returns the element at index, counting from 0, of what [Split] gives with no limit. It is NULL if there is none.
//
//sql:func $split_get(str string, regex string, index bigint) string
func Part(cx *fn.Context, str, regex string, index int64) (part string, ok bool, err error) {
	rest, err := cutParts(cx, str, regex, func(next string) bool {
		if index == 0 {
			part, ok = next, true
			return false
		}
		index--
		return true
	})
	if !ok && index == 0 {
		return rest, true, err
	}
	return part, ok, err
}

// cutParts offers take each part of str that a match of regex ends, until it returns false. It returns what was not taken.
func cutParts(cx *fn.Context, str, regex string, take func(part string) bool) (rest string, err error) {
	pattern, err := patterns.Get(cx, regex)
	if err != nil {
		return "", err
	}
	str = text.MakeValidUTF8(cx, str)
	if literal := pattern.Literal(); literal != "" && len(str) <= shortText {
		for {
			at := text.Index(str, literal)
			if at < 0 || !take(str[:at]) {
				return str, nil
			}
			str = str[at+len(literal):]
		}
	}
	from := 0
	err = pattern.Each(&cx.Arena, str, func(match javare.Match) bool {
		switch {
		case regex == "" && match[0] == len(str):
			return false
		case match[1] == 0: // an empty match at the start makes no part
			return true
		case !take(str[from:match[0]]):
			return false
		}
		from = match[1]
		return true
	})
	return str[from:], gaveUp(err, regex)
}
