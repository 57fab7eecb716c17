package generate

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
)

func TestExampleIsUpToDate(t *testing.T) {
	file, errs := Package(t.Context(), "../../examples/service/shop", nil)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	if diff := file.Diff(); len(diff) > 0 {
		t.Errorf("run go generate ./examples/...\n%s", diff)
	}

	// The same file with a fault in it is never written.
	good := file.Content
	for _, c := range []struct{ old, new, want string }{
		{"range b.Rows", "range b.Missing", "would not compile, which is a bug in sqlc-go: b.Missing undefined"},
		{typed.Guard, typed.Guard + "0", "another version of sqlc-go"},
	} {
		file.Content = bytes.Replace(good, []byte(c.old), []byte(c.new), 1)
		if err := file.check(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v", c.new, err)
		}
	}
}
