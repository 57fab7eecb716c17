package command

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/ir"
)

// ring is a toy. A real statement would have its node in package syntax, and a function in the parser.
type ring struct {
	syntax.ClearCache // which makes it a statement
	times             int
}

func TestOneRowMakesAStatement(t *testing.T) {
	rung := 0
	run := func(_ context.Context, _ *Statement, node *ring) error {
		rung += node.times
		return nil
	}
	builtIn := commands
	defer func() { commands = builtIn }()
	commands = append(slices.Clip(commands), action(run, always[*ring](session.Write, declares)))

	host := backend.New(backend.Options{Memory: memory.Default}, session.New(session.Options{}), &compile.Compiler{Memory: memory.Default})
	statement := New(host, ir.Span{}, Params{})
	if err := statement.Command(t.Context(), &ring{times: 2}); err != nil || rung != 2 {
		t.Errorf("it rang %d times, with error %v", rung, err)
	}
	if err := statement.CheckBuildable(); err != nil {
		t.Errorf("it cannot be built: %v", err)
	}
	guest := host.For(host.Session.Guest("reader", 0))
	err := New(guest, ir.Span{}, Params{}).Command(t.Context(), &ring{times: 1})
	if err == nil || !strings.Contains(err.Error(), "INSUFFICIENT_PERMISSIONS") || rung != 2 {
		t.Errorf("a guest without the right made it ring %d times in all, with error %v", rung, err)
	}
}
