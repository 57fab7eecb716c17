package engine

import (
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestALoadedQueryRefusesABadArgumentInNonANSIMode(t *testing.T) {
	e := New(Options{Zone: time.UTC})
	if err := e.Session.Settings.Set(settings.ANSIKey, "false"); err != nil {
		t.Fatal(err)
	}
	param := types.Field{Name: "n", Type: types.Int, Nullable: true}
	for text, fits := range map[string]bool{"1": true, "x": false, "1.5": false} {
		if _, err := convertExactly(t.Context(), e.Step(ir.Span{}), ir.String(text), param); (err == nil) != fits {
			t.Errorf("for %q the error is %v", text, err)
		}
	}
}
