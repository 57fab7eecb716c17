// Package regex is the functions that take a Java regular expression.
package regex

import (
	"errors"
	"unicode/utf16"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// prepared is a pattern, with the replacement that it was last used with.
type prepared struct {
	*javare.Pattern
	template template
}

var patterns = fn.Cache[*prepared]{Prepare: func(regexp string) (*prepared, error) {
	pattern, err := javare.Compile(regexp)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil, sqlerr.Wrap(err, "UNSUPPORTED_FEATURE.REGEX", "cannot use the regular expression '%.200s'", regexp)
	case err != nil:
		return nil, sqlerr.Wrap(err, "INVALID_PARAMETER_VALUE.PATTERN", "the regular expression '%.200s' is invalid", regexp)
	}
	return &prepared{pattern, template{valid: true}}, nil
}}

func gaveUp(cause error, regexp string) error {
	if cause == nil {
		return nil
	}
	return sqlerr.Wrap(cause, "INVALID_PARAMETER_VALUE.PATTERN", "gave up on the regular expression '%.200s'", regexp)
}

// Each calls yield with each match of regexp in str, until it returns false.
func Each(cx *fn.Context, str, regexp string, yield func(javare.Match) bool) error {
	pattern, err := patterns.Get(cx, regexp)
	if err != nil {
		return err
	}
	return gaveUp(pattern.Each(&cx.Arena, str, yield), regexp)
}

// eachGroup calls yield with a group of each match. As in Spark, a wrong idx is an error only once something matches.
func eachGroup(cx *fn.Context, str, regexp string, idx int32, yield func(string) bool) error {
	var wrongIndex error
	err := Each(cx, str, regexp, func(match javare.Match) bool {
		if groups := len(match)/2 - 1; idx < 0 || int(idx) > groups {
			wrongIndex = sqlerr.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
				"the group index must be from 0 to %d for '%.200s', not %d", groups, regexp, idx)
			return false
		}
		return yield(match.Group(str, int(idx)))
	})
	if err != nil {
		return err
	}
	return wrongIndex
}

// RLike returns true if some part of str matches regexp. It is also written str RLIKE regexp.
//
//sql:func rlike|regexp|regexp_like(str string, regexp string) boolean
func RLike(cx *fn.Context, str, regexp string) (bool, error) {
	pattern, err := patterns.Get(cx, regexp)
	if err != nil {
		return false, err
	}
	found, err := pattern.Matches(&cx.Arena, str)
	return found, gaveUp(err, regexp)
}

// Extract returns group idx of the first match of regexp in str, or the empty string. Group 0 is the whole match.
//
//sql:func regexp_extract(str string, regexp string, idx int = 1) string
func Extract(cx *fn.Context, str, regexp string, idx int32) (first string, err error) {
	err = eachGroup(cx, text.MakeValidUTF8(cx, str), regexp, idx, func(group string) bool {
		first = group
		return false
	})
	return first, err
}

// ExtractAll returns group idx of every match of regexp in str.
//
//sql:func regexp_extract_all(str string, regexp string, idx int = 1) array<string>
func ExtractAll(cx *fn.Context, str, regexp string, idx int32) (value.List, error) {
	groups := cx.NewList()
	err := eachGroup(cx, text.MakeValidUTF8(cx, str), regexp, idx, func(group string) bool {
		groups.Add(value.Some(group))
		return true
	})
	return cx.KeepList(&groups), err
}

// Substr returns the first match of regexp in str, or NULL if there is none or it is empty.
//
//sql:func regexp_substr(str string, regexp string) string
func Substr(cx *fn.Context, str, regexp string) (string, bool, error) {
	first, err := Extract(cx, str, regexp, 0)
	return first, first != "", err
}

// Count returns the number of matches of regexp in str.
//
//sql:func regexp_count(str string, regexp string) int
func Count(cx *fn.Context, str, regexp string) (count int32, err error) {
	err = Each(cx, str, regexp, func(javare.Match) bool {
		count++
		return true
	})
	return count, err
}

// Instr returns the position of the first match of regexp in str, or 0 if there is none.
// As in Spark, it counts UTF-16 units and ignores idx.
//
//sql:func regexp_instr(str string, regexp string, idx int = 0) int
func Instr(cx *fn.Context, str, regexp string, _ int32) (position int32, err error) {
	err = Each(cx, str, regexp, func(match javare.Match) bool {
		position = 1
		for _, r := range str[:match[0]] {
			position += int32(utf16.RuneLen(r))
		}
		return false
	})
	return position, err
}

// IsValid reports whether the functions of this package accept a pattern.
func IsValid(regexp string) bool {
	_, err := javare.Compile(regexp)
	return err == nil
}
