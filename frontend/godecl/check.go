package godecl

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Check returns the type errors that the file named output would have, with that content, in the package in the
// absolute folder dir. Those of the package's other files do not count, and nor does an import that the module has yet
// to require, since go mod tidy adds that only once the file is there.
func Check(ctx context.Context, dir, output string, content []byte) ([]types.Error, error) {
	path := filepath.Join(dir, output)
	var checked *token.File
	parse := func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
		if name != path {
			return parseDeclarations(files, name, text)
		}
		file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
		checked = files.File(file.FileStart)
		return file, err
	}
	config := &packages.Config{Context: ctx, Dir: dir, Mode: loadMode, ParseFile: parse, Overlay: map[string][]byte{path: content}}
	loaded, err := packages.Load(config, ".")
	if err != nil {
		return nil, sqlerr.Wrap(err, invalid, "cannot load the Go package")
	}
	if len(loaded) != 1 || checked == nil {
		return nil, sqlerr.New(invalid, "the go command does not take %s for a file of the package", output)
	}
	var faults []types.Error
	for _, fault := range loaded[0].TypeErrors {
		if fault.Fset.File(fault.Pos) == checked && !strings.HasPrefix(fault.Msg, "could not import ") {
			faults = append(faults, fault)
		}
	}
	return faults, nil
}
