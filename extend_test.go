package sqlcgo_test

import (
	"log/slog"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
)

func TestAFaultyExtensionIsNamed(t *testing.T) {
	for want, option := range map[string]sqlcgo.Option{
		"rule panics: oops":  sqlcgo.WithAnalyzerRule(rule.Rule{Name: "panics", Apply: func(ir.Plan) ir.Plan { panic("oops") }}),
		"rule loses: output": sqlcgo.WithOptimizerRule(rule.Up("loses", func(*ir.Range) ir.Plan { return ir.OneRow() })),
		"strategy loses":     sqlcgo.WithStrategy("loses", func(ir.Plan, func(ir.Plan) ir.Plan) ir.Plan { return ir.OneRow() }),
	} {
		if _, err := sqlcgo.Collect[int](t.Context(), open(t, option).Range(0, 3)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestQueriesAreLoggedWithoutTheirArguments(t *testing.T) {
	var log strings.Builder
	logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	expect(t, open(t, sqlcgo.WithLogger(logger)).SQL("SELECT ? s", "secret"), "s: secret")
	if !strings.Contains(log.String(), `sql="SELECT ? s"`) || strings.Contains(log.String(), "secret") {
		t.Errorf("got %s", log.String())
	}
}
