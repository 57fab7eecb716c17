// Package textfmt is what the text formats share: Spark's options, its ways with malformed records, and the text of
// numbers and times. Its sub-packages convert one record at a time, for SQL functions and for files alike.
package textfmt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Options reads a format's options, whose names ignore case, and remembers the first that is wrong.
// As in Spark, an option that nobody asks for has no effect.
type Options struct {
	values map[string]string
	err    error
}

// NewOptions returns options of which none is set.
func NewOptions() *Options { return &Options{values: map[string]string{}} }

// Set sets an option.
func (o *Options) Set(name, text string) { o.values[strings.ToLower(name)] = text }

// OptionsOf returns the options in a MAP<STRING, STRING>. One that is NULL is not set.
func OptionsOf(entries value.List) *Options {
	o := NewOptions()
	for i := 0; i < entries.Len(); i += 2 {
		if setting := entries.At(i + 1); !setting.Null {
			o.Set(string(entries.At(i).V), string(setting.V))
		}
	}
	return o
}

// Err returns the first fault in the options read so far.
func (o *Options) Err() error { return o.err }

// Fail records err, unless it is nil or comes second.
func (o *Options) Fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// Reject records that an option is not what it must be.
func (o *Options) Reject(name, mustBe string) {
	o.Fail(sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the option `%s` must be %s, not %q", name, mustBe, o.Text(name, "")))
}

// Lookup returns an option and whether it is set.
func (o *Options) Lookup(name string) (string, bool) {
	text, ok := o.values[strings.ToLower(name)]
	return text, ok
}

// Text returns an option, or unset.
func (o *Options) Text(name, unset string) string {
	if text, ok := o.Lookup(name); ok {
		return text
	}
	return unset
}

// Flag returns an option that is true or false.
func (o *Options) Flag(name string, unset bool) bool {
	text, ok := o.Lookup(name)
	if !ok {
		return unset
	}
	flag, ok := ParseBool(text)
	if !ok {
		o.Reject(name, "true or false")
	}
	return flag
}

// Char returns an option that is one character, or "" if it is switched off.
func (o *Options) Char(name, unset string) string {
	char := o.Text(name, unset)
	if utf8.RuneCountInString(char) > 1 {
		o.Reject(name, "one character")
	}
	return strings.TrimPrefix(char, "\x00")
}

// Refuse fails if an option that would change Spark's answer is set to anything but the values honoured.
func (o *Options) Refuse(name string, honoured ...string) {
	text, ok := o.Lookup(name)
	if ok && !slices.ContainsFunc(honoured, func(h string) bool { return strings.EqualFold(h, text) }) {
		o.Fail(sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `%s` = %q is not supported", name, text))
	}
}

// ParseBool reads true or false, in any case.
func ParseBool(text string) (flag, ok bool) {
	flag = strings.EqualFold(text, "true")
	return flag, flag || strings.EqualFold(text, "false")
}

// ByOptions returns a cache of what prepare makes of each packed map of options.
func ByOptions[T any](prepare func(*Options) (T, error)) *fn.Cache[T] {
	return &fn.Cache[T]{Prepare: func(entries string) (T, error) { return prepare(OptionsOf(value.List(entries))) }}
}
