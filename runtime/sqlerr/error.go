// Package sqlerr is the error that users see: Spark's error class, a message, and the place in the SQL.
package sqlerr

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Class is one of Spark's error classes, with its subclass after a dot: "UNRESOLVED_COLUMN.WITH_SUGGESTION".
type Class string

// Internal is the class of a bug of ours.
const Internal Class = "INTERNAL_ERROR"

// Main returns the class without its subclass.
func (c Class) Main() Class {
	main, _, _ := strings.Cut(string(c), ".")
	return Class(main)
}

// Error is a fault in a query or its data. It is immutable.
type Error struct {
	Class   Class
	Message string
	Span    Span   // the text at fault, if any
	Hint    string // a way out, shown beside the caret
	Cause   error

	// subject is the text of the value at fault, and address where that was in memory; see [Error.About].
	subject string
	address uintptr
}

// New returns an error with no place yet.
func New(class Class, format string, args ...any) *Error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// Wrap returns an error whose message ends with that of cause.
func Wrap(cause error, class Class, format string, args ...any) *Error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...) + ": " + cause.Error(), Cause: cause}
}

// At returns e placed at span, unless it has a place already.
func (e *Error) At(span Span) *Error {
	placed := *e
	if placed.Span.Source == nil {
		placed.Span = span
	}
	return &placed
}

// Suggest returns e with a hint.
func (e *Error) Suggest(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// About returns e with the text of the value at fault. If that is a view of a file's buffer, the file's reader can tell its line.
func (e *Error) About(text string) *Error {
	about := *e
	about.subject = strings.Clone(text)
	about.address = uintptr(unsafe.Pointer(unsafe.StringData(text)))
	return &about
}

// Subject returns what [Error.About] was given, and the address that it had then.
func (e *Error) Subject() (text string, address uintptr) { return e.subject, e.address }

// Error returns one line: FILE:LINE:COL: error: [CLASS] message (SQLSTATE 42703).
func (e *Error) Error() string {
	line := fmt.Sprintf("error: [%s] %s", e.Class, e.Message)
	if state := e.Class.SQLState(); state != "" {
		line += " (SQLSTATE " + state + ")"
	}
	if e.Span.Source != nil {
		line = e.Span.String() + ": " + line
	}
	return Printable(line)
}

// Report returns the error's line, then the SQL at fault with a caret under it, and the hint.
func (e *Error) Report() string { return e.ReportIn(utf8.RuneCountInString) }

// ReportIn is [Error.Report] for a terminal, in which text has the width given.
func (e *Error) ReportIn(width func(text string) int) string {
	report, hint := e.Error(), Printable(e.Hint)
	if e.Span.Source != nil && !e.Span.Source.Opaque {
		return strings.TrimRight(report+"\n"+e.Span.underline(width)+" "+hint, " ")
	}
	if hint != "" {
		report += "\n    " + hint
	}
	return report
}

func (e *Error) Unwrap() error { return e.Cause }

// Parts returns the class, message and hint. A plugin has its own copy of this type, so [From] goes by this method.
func (e *Error) Parts() (class, message, hint string) { return string(e.Class), e.Message, e.Hint }

// From returns err as an *Error. One that has no class gets the class given.
func From(err error, otherwise Class) *Error {
	switch e := err.(type) { //nolint:errorlint // a wrapper adds words that must not be lost
	case *Error:
		return e
	case interface {
		Parts() (string, string, string)
	}:
		class, message, hint := e.Parts()
		own := &Error{Class: Class(class), Message: message, Hint: hint}
		if about, ok := e.(interface{ Subject() (string, uintptr) }); ok {
			own.subject, own.address = about.Subject()
		}
		return own
	default:
		return &Error{Class: otherwise, Message: err.Error(), Cause: err}
	}
}
