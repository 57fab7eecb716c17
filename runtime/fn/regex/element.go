package regex

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/nested"
)

// These functions take one element of split(str, regex) without making the array. Where there is no such element they
// make it after all, so that the error is the array's own.

const noLimit = -1

// Index returns the part at index, counting from 0.
//
//sql:func $split_index(str string, regex string, index bigint) string
func Index(cx *fn.Context, str, pattern string, index int64) (string, error) {
	part, ok, err := Part(cx, str, pattern, index)
	if ok || err != nil {
		return part, err
	}
	parts, err := Split(cx, str, pattern, noLimit)
	if err != nil {
		return "", err
	}
	element, _, err := nested.Index(parts, index)
	return string(element), err
}

// TryElementAt returns the part at index, which counts from 1 or back from -1 and is not 0, or NULL if there is none.
//
//sql:func $split_try_element_at(str string, regex string, index int) string
func TryElementAt(cx *fn.Context, str, pattern string, index int32) (string, bool, error) {
	if index > 0 {
		return Part(cx, str, pattern, int64(index)-1)
	}
	count, err := CountParts(cx, str, pattern)
	if err != nil {
		return "", false, err
	}
	return Part(cx, str, pattern, int64(count)+int64(index))
}

// ElementAt returns the part at index, which counts from 1 or back from -1 and is not 0.
//
//sql:func $split_element_at(str string, regex string, index int) string
func ElementAt(cx *fn.Context, str, pattern string, index int32) (string, error) {
	part, ok, err := TryElementAt(cx, str, pattern, index)
	if ok || err != nil {
		return part, err
	}
	parts, err := Split(cx, str, pattern, noLimit)
	if err != nil {
		return "", err
	}
	element, _, err := nested.ElementAt(parts, index)
	return string(element), err
}
