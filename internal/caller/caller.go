// Package caller finds the line of the user's program that called the library, for errors to point at.
package caller

import (
	"runtime"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// library starts the name of every function of the root package.
const library = "github.com/sqlc-go/sqlc-go."

// Span returns the nearest line on the stack that is not in the root package.
func Span() sqlerr.Span { return sqlerr.Span{Source: nearest()} }

func nearest() *sqlerr.Source {
	var stack [12]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, library) {
		frame, more = frames.Next()
	}
	return &sqlerr.Source{Name: frame.File, LinesBefore: frame.Line - 1, Opaque: true}
}

// Text returns SQL that is written at that line.
func Text(sql string) sqlerr.Span {
	source := nearest()
	source.Text = sql
	return sqlerr.Span{Source: source, End: len(sql)}
}
