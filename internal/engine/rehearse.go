package engine

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Rehearse returns the code that a script's statements after an offset are likely to need on the cluster. It computes
// and writes no rows, and a wrong guess costs only a build. It uses up the engine, whose warehouse must be read-only.
func (e *Engine) Rehearse(ctx context.Context, script *sqlerr.Source, after int, params command.Params) coordinator.Code {
	code := e.Runner.Rehearse()
	for text := range parser.Split(script) {
		s, err := e.Parse(ctx, text, params)
		if err != nil || !s.IsRehearsed(text.Start <= after) {
			continue
		}
		result, _ := s.Run(ctx) // errors are for the real run to report
		if _, isQuery := s.Syntax.(*syntax.Query); isQuery && result != nil {
			_ = result.Each(ctx, backend.Discard)
		}
	}
	return *code
}
