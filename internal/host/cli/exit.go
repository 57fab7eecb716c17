package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rivo/uniseg"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// The exit statuses. The last two are what a shell reports for a program that SIGINT or SIGPIPE ended.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
	statusClosedPipe  = 141
)

// ErrReported makes a program fail without another word, when its errors have been reported one by one.
var ErrReported = errors.New("a statement failed")

type usageError string

func (e usageError) Error() string { return string(e) }

// Usagef returns the error for a command line that makes no sense.
func Usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Main runs a program and returns its exit status, having reported its error. Ctrl-C cancels the context, and a
// second one ends the process.
func Main(run func(ctx context.Context) error) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a write fails, and clean-ups run

	var usage usageError
	switch err := sqlerr.Guard(func() error { return run(ctx) }); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return statusInterrupted
	case errors.Is(err, syscall.EPIPE):
		return statusClosedPipe
	case errors.As(err, &usage):
		fmt.Fprintf(os.Stderr, "error: %s\nRun with --help for usage.\n", sqlerr.Printable(sqlerr.Redact(usage.Error())))
		return statusUsage
	case !errors.Is(err, ErrReported):
		Report(err)
	}
	return statusFailed
}

// Report prints an error, with the SQL at fault, on standard error.
func Report(err error) {
	fmt.Fprintln(os.Stderr, sqlerr.From(err, sqlerr.Internal).ReportIn(uniseg.StringWidth))
}
