package run

import (
	"fmt"
	"runtime"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Panic is the cause of the error of a query that panicked. Its stack tells whether a user's function is to blame,
// so that no row pays for a deferred call.
type Panic struct {
	Value any
	// Callers is as [runtime.Callers] gives it, innermost first.
	Callers []uintptr
}

func (p *Panic) Error() string { return fmt.Sprint(p.Value) }

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// errPanic must be called while the stack is still that of the panic.
func errPanic(value any) error {
	p := &Panic{Value: value}
	if cause := p.Unwrap(); cause != nil {
		if known := sqlerr.From(cause, sqlerr.Internal); known.Class != sqlerr.Internal {
			return known
		}
	}
	const deepest = 1 << 12
	callers := make([]uintptr, deepest)
	p.Callers = callers[:runtime.Callers(1, callers)]
	return sqlerr.From(p, sqlerr.Internal)
}

// BlameForMemory, when deferred, places in the SQL a refusal of memory that comes as a panic.
func (r *Run) BlameForMemory(site program.Site) {
	cause := recover()
	if refusal, ok := cause.(*sqlerr.Error); ok && refusal.Class == memory.Exceeded {
		cause = r.ErrorAt(site, refusal)
	}
	if cause != nil {
		panic(cause)
	}
}

// RecoverTo turns a panic into the query's error, so that the host survives it.
func RecoverTo(err *error) {
	switch cause := recover().(type) {
	case nil:
	case sqlerr.Abort:
		*err = cause.Cause
	default:
		*err = errPanic(cause)
	}
}
