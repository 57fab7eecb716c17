//go:build unix

package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

// The go command here is the real one, except that a build only makes its file, and the version may be another.
const quickGo = `#!/bin/sh
if [ "$1" = build ]; then echo built > "$5"; exit; fi
"$REAL_GO" "$@" | sed "s/\"GOVERSION\": \"/&$OTHER_VERSION/"
`

func TestABinaryIsCachedByAllThatChangesIt(t *testing.T) {
	realGo, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	tools, cache, module := t.TempDir(), Cache{Dir: filepath.Join(t.TempDir(), "cache")}, Module
	if err := os.WriteFile(filepath.Join(tools, "go"), []byte(quickGo), 0o700); err != nil {
		t.Fatal(err)
	}
	Module = sourcesIn{fstest.MapFS{"go.mod": {Data: []byte("module m\n")}}}
	t.Cleanup(func() { Module = module })
	t.Setenv("REAL_GO", realGo)
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	settingsFile := filepath.Join(tools, "env")
	if err := os.WriteFile(settingsFile, []byte("GOARM=5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	build := func() string {
		path, err := cache.Binary(t.Context(), []byte("package main"), true)
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	var built []string
	for _, setting := range [][2]string{
		{"GOARCH", "amd64"}, {"GOAMD64", "v3"}, {"GOEXPERIMENT", "arenas"}, {"GOFIPS140", "latest"}, {"OTHER_VERSION", "x"},
		{"GOARCH", "arm64"}, {"GOARM64", "v9.0"}, {"GOARCH", "arm"}, {"GOENV", settingsFile},
	} {
		t.Setenv(setting[0], setting[1])
		path := build()
		if slices.Contains(built, path) {
			t.Errorf("with %s=%s, an earlier binary was taken", setting[0], setting[1])
		}
		built = append(built, path)
	}
	if build() != built[len(built)-1] {
		t.Error("with the same settings, the binary was not taken from the cache")
	}
}

func TestAPluginIsBuiltWithItsHostsSettingsAlone(t *testing.T) {
	if ThisHost().err != nil {
		t.Skip(ThisHost().err)
	}
	settings := func() string {
		env, err := ThisHost().toolchain(t.Context())
		if err != nil {
			t.Skip(err)
		}
		said, err := goSays(t.Context(), t.TempDir(), env, "list", "-f", "{{context.ToolTags}}", "unsafe")
		fips, noFIPS := goSays(t.Context(), t.TempDir(), env, "env", "GOFIPS140")
		if err != nil || noFIPS != nil {
			t.Fatal(err, noFIPS)
		}
		return said + fips
	}
	want := settings()
	t.Setenv("GOEXPERIMENT", "arenas")
	t.Setenv("GOFIPS140", "latest")
	t.Setenv("GOAMD64", "v4")
	if got := settings(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
