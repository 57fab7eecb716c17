//go:build unix

package misc

import (
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func TestRunScript(t *testing.T) {
	lines := value.ListOf(value.Some("b\t1"), value.Some(""), value.Some("a\t2"))
	got, err := RunScript(new(fn.Context), "sort | tr a-z A-Z", lines)
	if want := value.ListOf(value.Some(""), value.Some("A\t2"), value.Some("B\t1")); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := RunScript(new(fn.Context), "echo out of rope >&2; exit 3", lines); err == nil || !strings.Contains(err.Error(), `saying "out of rope"`) {
		t.Errorf("a command that fails gave %v", err)
	}
}
