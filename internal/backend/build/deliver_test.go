package build

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func TestAPluginThatDoesNotFitIsRefusedUnopened(t *testing.T) {
	if ThisHost().err != nil {
		t.Skip(ThisHost().err)
	}
	made := func(change func(*label)) []byte {
		l, err := labelFor(ThisHost())
		check(t, err)
		change(&l)
		file, err := seal([]byte("no object at all"), l)
		check(t, err)
		return file
	}
	whole := made(func(*label) {})
	refused := func(file []byte, want string) {
		t.Helper()
		path := filepath.Join(t.TempDir(), "q.so")
		check(t, os.WriteFile(path, file, 0o600))
		if _, err := new(Cache).Load(path); err == nil || !strings.Contains(err.Error(), want) || Loaded() != 0 {
			t.Errorf("got %v after %d plugins were opened, want %q", err, Loaded(), want)
		}
	}
	refused(made(func(l *label) { l.Go = "go1.99" }), "it was built with go1.99, and this program with go1.")
	refused(made(func(l *label) { l.Settings = append(l.Settings, "-msan=true") }), "only it was built with -msan=true")
	refused(made(func(l *label) { l.Settings = nil }), "only this program was built with ")
	refused(made(func(l *label) { l.Runtime = "0123456789" }), "another version of sqlc-go (runtime 01234567, not")
	for at := 0; at < len(whole); at += 7 {
		refused(whole[:at], "cut short")
	}
	for at := 0; at < len(whole)-len(magic); at += 7 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1
		refused(flipped, "checksum")
	}
}

func TestWhichHostsCanLoadPlugins(t *testing.T) {
	for want, settings := range map[string][]debug.BuildSetting{
		"app was built without cgo":    {{Key: "GOOS", Value: "linux"}, {Key: "CGO_ENABLED", Value: "0"}},
		"Go has no plugins on windows": {{Key: "GOOS", Value: "windows"}, {Key: "CGO_ENABLED", Value: "1"}},
	} {
		if _, err := new(Cache).Deliver(t.Context(), hostOf("app", &debug.BuildInfo{Settings: settings}), nil); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryNodeOfAProgramCanBeStored(t *testing.T) {
	marker, found := regexp.MustCompile(`(?m)^func \((\w+)\) [a-z]\w*\(\) +\{\}`), 0
	paths, _ := filepath.Glob("../../../runtime/program/*.go")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		check(t, err)
		for _, match := range marker.FindAllStringSubmatch(string(source), -1) {
			found++
			if !slices.ContainsFunc(programNodes, func(node any) bool { return reflect.TypeOf(node).Name() == match[1] }) {
				t.Errorf("add program.%s to programNodes", match[1])
			}
		}
	}
	if found != len(programNodes) {
		t.Errorf("found %d kinds of node, but programNodes has %d", found, len(programNodes))
	}
}
