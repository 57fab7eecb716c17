package text

import (
	"math"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// window turns a SQL position and length into how many units to skip and to take. Only a negative pos reads total.
func window(pos, length int32, total int) (skip, take int) {
	start := max(int(pos)-1, 0)
	if pos < 0 {
		start = total + int(pos)
	}
	return max(start, 0), max(max(int(length), 0)+min(start, 0), 0)
}

// Substring returns len characters of str from position pos. A negative pos counts from the end.
// It is also written substring(str FROM pos FOR len).
//
//sql:func substring|substr(str string, pos int, len int = 2147483647) string
func Substring(str string, pos, length int32) string {
	total := 0
	if pos < 0 {
		total = countChars(str)
	}
	skip, take := window(pos, length, total)
	if skip > 0 {
		str = str[Offset(str, skip):]
	}
	if take >= len(str) {
		return str
	}
	return str[:Offset(str, take)]
}

// BinarySubstring returns len bytes of str from position pos.
//
//sql:func substring|substr(str binary, pos int, len int = 2147483647) binary
func BinarySubstring(str string, pos, length int32) string {
	skip, take := window(pos, length, len(str))
	str = str[min(skip, len(str)):]
	return str[:min(take, len(str))]
}

// Left returns the first len characters of str.
//
//sql:func left(str string, len int) string
func Left(str string, length int32) string { return Substring(str, 1, length) }

// BinaryLeft returns the first len bytes of str.
//
//sql:func left(str binary, len int) binary
func BinaryLeft(str string, length int32) string { return BinarySubstring(str, 1, length) }

// Right returns the last len characters of str.
//
//sql:func right(str string, len int) string
func Right(str string, length int32) string {
	if length <= 0 {
		return ""
	}
	return Substring(str, -length, math.MaxInt32)
}

// Overlay replaces len characters of input, from position pos, with replace. A negative len means the length of replace.
//
//sql:func $overlay(input string, replace string, pos int, len int) string
func Overlay(cx *fn.Context, input, replace string, pos, length int32) (string, error) {
	if length < 0 {
		length = Length(replace)
	}
	return Concat(cx, Left(input, pos-1), replace, Substring(input, pos+length, math.MaxInt32))
}

// BinaryOverlay replaces len bytes of input, from position pos, with replace.
//
//sql:func $overlay(input binary, replace binary, pos int, len int) binary
func BinaryOverlay(cx *fn.Context, input, replace string, pos, length int32) (string, error) {
	if length < 0 {
		length = int32(len(replace))
	}
	return Concat(cx, BinaryLeft(input, pos-1), replace, BinarySubstring(input, pos+length, math.MaxInt32))
}

// SubstringIndex returns what precedes the count-th delim in str or, for a negative count, what follows the count-th
// from the end. With too few delimiters it returns str.
//
//sql:func substring_index(str string, delim string, count int) string
func SubstringIndex(str, delim string, count int32) string {
	if delim == "" || count == 0 {
		return ""
	}
	// Occurrences may overlap, so each search moves on by one byte.
	if count > 0 {
		at := -1
		for ; count > 0; count-- {
			next := Index(str[at+1:], delim)
			if next < 0 {
				return str
			}
			at += next + 1
		}
		return str[:at]
	}
	end := len(str) + 1
	for ; count < 0; count++ {
		at := strings.LastIndex(str[:end-1], delim)
		if at < 0 {
			return str
		}
		end = at + len(delim)
	}
	return str[end:]
}

var errPartZero = sqlerr.New("INVALID_INDEX_OF_ZERO", "there is no part 0: the first is 1, and the last is -1")

// SplitPart splits str at each delimiter and returns part number partNum, or the empty string if there is none.
// A negative partNum counts from the end.
//
//sql:func split_part(str string, delimiter string, partNum int) string
func SplitPart(str, delimiter string, partNum int32) (string, error) {
	skip := int(partNum) - 1
	switch {
	case partNum == 0:
		return "", errPartZero
	case delimiter == "" && (partNum == 1 || partNum == -1):
		return str, nil
	case delimiter == "":
		return "", nil
	case partNum == -1 && len(delimiter) == 1:
		return str[strings.LastIndexByte(str, delimiter[0])+1:], nil
	case partNum < 0:
		skip = strings.Count(str, delimiter) + 1 + int(partNum)
	}
	if skip < 0 {
		return "", nil
	}
	part, _ := Part(str, delimiter, skip)
	return part, nil
}

// Part returns what follows the first skip occurrences of a delimiter, which is not empty, up to the next.
func Part(str, delimiter string, skip int) (part string, ok bool) {
	for ; ; skip-- {
		at := Index(str, delimiter)
		switch {
		case at < 0 && skip > 0:
			return "", false
		case at < 0:
			return str, true
		case skip == 0:
			return str[:at], true
		}
		str = str[at+len(delimiter):]
	}
}
