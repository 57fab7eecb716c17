package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/internal/registry"
)

var binder = &builtin.Binder{Functions: registry.Builtins}

// sameFunction reports whether two names are one, or aliases.
func sameFunction(a, b string) bool {
	return binder.Has(a) && slices.EqualFunc(binder.Describe(a), binder.Describe(b), func(x, y builtin.Usage) bool {
		return x.Doc == y.Doc && strings.TrimPrefix(x.Signature, a) == strings.TrimPrefix(y.Signature, b)
	})
}

// functionsOf returns the function that a call is named for, and the operators in it.
func functionsOf(c call) []string {
	function, _, _ := strings.Cut(c.name, ".")
	operators := slices.DeleteFunc(strings.Fields(c.ours), func(word string) bool { return strings.ContainsFunc(word, unicode.IsLetter) })
	return append(operators, function)
}

func withoutTwins(t *testing.T, dir string) (names []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "no_twin.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "--") {
			names = append(names, strings.Fields(line)...)
		}
	}
	return names
}

func TestEveryFunctionIsTimedOrHasNoTwin(t *testing.T) {
	dir := suites["functions"].queryDir
	calls, err := readCalls(dir)
	if err != nil {
		t.Fatal(err)
	}
	var timed []string
	seen := map[string]bool{}
	for _, c := range calls {
		if seen[c.name] {
			t.Errorf("two calls are named %s", c.name)
		}
		seen[c.name] = true
		timed = append(timed, functionsOf(c)...)
	}
	untimed := withoutTwins(t, dir)
	for _, name := range untimed {
		if !binder.Has(name) || slices.Contains(timed, name) {
			t.Errorf("no_twin.txt lists %s, which is timed or is no function", name)
		}
	}
	known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(timed, untimed))))
	for _, name := range binder.Names() {
		if !slices.Contains(known, name) && !slices.ContainsFunc(known, func(other string) bool { return sameFunction(other, name) }) {
			t.Errorf("%s has no call in %s, and is not in no_twin.txt", name, dir)
		}
	}
}

func TestParseCall(t *testing.T) {
	for line, want := range map[string]call{
		"abs.int: abs(whole)":            {name: "abs.int", ours: "abs(whole)", theirs: "abs(whole)"},
		"f: f(x -> x)  =>  g({'a': x})":  {name: "f", ours: "f(x -> x)", theirs: "g({'a': x})"},
		"hash: xxhash64(x)  ~>  hash(x)": {name: "hash", ours: "xxhash64(x)", theirs: "hash(x)", differs: true},
	} {
		if got, ok := parseCall(line); !ok || got != want {
			t.Errorf("%s gave %+v", line, got)
		}
	}
	if _, ok := parseCall("abs(whole)"); ok {
		t.Error("a call with no name was accepted")
	}
}
