package reference

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/internal/registry"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const page = "../../docs/functions.md"

var binder = &builtin.Binder{Functions: registry.Builtins}

func TestPageIsCurrent(t *testing.T) {
	want := Markdown(binder)
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/functions.md is stale: run go generate ./internal/reference")
	}
}

func TestEveryFunctionIsDescribed(t *testing.T) {
	for _, name := range binder.Names() {
		for _, usage := range binder.Describe(name) {
			if !strings.HasSuffix(usage.Doc, ".") || !unicode.IsUpper(rune(usage.Doc[0])) {
				t.Errorf("%s needs a description in sentences, and has %q", usage.Signature, usage.Doc)
			}
		}
	}
}
