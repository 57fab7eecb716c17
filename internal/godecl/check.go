package godecl

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Fault is a type error in a generated file.
type Fault struct {
	File, Message string
	Line          int
}

// Check returns the type errors that a package's new files would have, given its models, which may be nil.
// Those of the package's other files do not count, and nor does an import that the module has yet to require,
// since go mod tidy adds that only once the files are there.
func Check(ctx context.Context, generated, models *Generated) ([]Fault, error) {
	dir, outputs := generated.Dir, generated.Files
	overlay := generated.overlay()
	maps.Copy(overlay, models.overlay())
	isOutput := func(path string) bool { return filepath.Dir(path) == dir && outputs[filepath.Base(path)] != nil }
	parse := func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
		if isOutput(path) {
			return parser.ParseFile(files, path, text, parser.SkipObjectResolution)
		}
		return parseDeclarations(files, path, text)
	}
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: loadMode, ParseFile: parse, Overlay: overlay}, ".")
	if err != nil {
		return nil, sqlerr.Wrap(err, invalid, "cannot load the Go package")
	}
	for name := range outputs {
		if len(loaded) != 1 || !slices.Contains(loaded[0].GoFiles, filepath.Join(dir, name)) {
			return nil, sqlerr.New(invalid, "the go command does not take %s for a file of the package", name)
		}
	}
	var faults []Fault
	for _, fault := range loaded[0].TypeErrors {
		at := fault.Fset.PositionFor(fault.Pos, false)
		if isOutput(at.Filename) && !strings.HasPrefix(fault.Msg, "could not import ") {
			faults = append(faults, Fault{File: filepath.Base(at.Filename), Message: fault.Msg, Line: at.Line})
		}
	}
	return faults, nil
}
