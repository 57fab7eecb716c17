package main

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestTheGuardIsUpToDate(t *testing.T) {
	want, err := guardFor(&packages.Config{Context: t.Context(), Dir: "../.."})
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("../..", output))
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("what generated code uses has changed: run go generate . ./examples/... (%v)", err)
	}
}

func TestWhatChangesTheGuard(t *testing.T) {
	const source = `package p
		const (Less = iota; Equal)
		type Test struct{ Op int; cache int }
		func (*Test) Run(rows int) {}
		func Add(a, b int32) int32 { return a + b }`
	guardOfSource := func(text string) string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", text, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return string(guardOf(declarations(pkg)))
	}
	for _, c := range []struct {
		old, new string
		changes  bool
	}{
		{"Less = iota; Equal", "Equal = iota; Less", true},
		{"Op int;", "Op int; Negated bool;", true},
		{"rows int", "rows []int", true},
		{"int32) int32", "int64) int64", true},
		{"cache int", "cache []int", false},
		{"a + b", "b + a", false},
	} {
		if changed := guardOfSource(strings.Replace(source, c.old, c.new, 1)) != guardOfSource(source); changed != c.changes {
			t.Errorf("%s in place of %s: the guard changed: %v", c.new, c.old, changed)
		}
	}
}
