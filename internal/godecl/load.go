package godecl

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const invalid sqlerr.Class = "INVALID_GO_DECLARATION"

// loadMode reads all packages from their source, so that nothing has to be compiled first.
const loadMode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes

// loader gathers the declarations, and every error in them.
type loader struct {
	*Package
	dir     string
	files   *token.FileSet
	sources map[string]*sqlerr.Source
	errs    []error
}

// Request says which package to read, and what else its SQL files speak of.
type Request struct {
	// Dir is the package's absolute folder. It is read as if the files named Outputs were not there.
	Dir     string
	Outputs []string
	// Types are the names that [Package.NamedType] will be asked for.
	Types []string
	// Models, if set, is the package from which it takes the structs of tables. It counts as imported.
	Models *Generated
}

// Generated is a package as it will be once its generated files are written.
type Generated struct {
	// Path is its import path, which only models need, and Dir its absolute folder.
	Path, Dir string
	// Files, by name, replace those named Old.
	Files map[string][]byte
	Old   []string
}

// overlay returns what makes the go command see the new files. It is empty for nil.
func (g *Generated) overlay() map[string][]byte {
	if g == nil {
		return nil
	}
	overlay := hiding(g.Dir, g.Old)
	for name, content := range g.Files {
		overlay[filepath.Join(g.Dir, name)] = content
	}
	return overlay
}

// Load returns what it could read with all the errors, or nil if there is no package to speak of.
func Load(ctx context.Context, r Request) (*Package, []error) {
	dir := r.Dir
	config := &packages.Config{
		Context: ctx, Dir: dir, Fset: token.NewFileSet(), ParseFile: parseDeclarations, Mode: loadMode, Overlay: hiding(dir, r.Outputs),
	}
	maps.Copy(config.Overlay, r.Models.overlay())
	patterns := append([]string{"."}, importPathsIn(r.Types)...)
	if r.Models != nil {
		patterns = append(patterns, r.Models.Path)
	}
	loaded, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, []error{sqlerr.Wrap(err, invalid, "cannot load the Go package")}
	}
	root := packageIn(dir, loaded)
	if root == nil {
		return nil, []error{sqlerr.New(invalid, "%s is not in a Go module", dir).Suggest("run go mod init")}
	}
	l := &loader{dir: dir, files: config.Fset, sources: map[string]*sqlerr.Source{}}
	l.Package = &Package{Declared: map[string]ir.Span{}, loaded: map[string]*packages.Package{}}
	for _, p := range loaded {
		l.loaded[p.PkgPath] = p
	}
	l.Path, l.Name, l.types = root.PkgPath, root.Name, root.Types
	if l.Name == "" {
		if l.Name = strings.ReplaceAll(filepath.Base(dir), "-", "_"); !token.IsIdentifier(l.Name) {
			return nil, []error{sqlerr.New(invalid, "%s has no Go file to give the package a name", dir)}
		}
	}
	l.declaredNames(r.Outputs)
	l.directives(root)
	imports := map[string]*packages.Package{}
	maps.Copy(imports, root.Imports)
	if r.Models != nil {
		imports[r.Models.Path] = l.loaded[r.Models.Path]
	}
	for _, importPath := range slices.Sorted(maps.Keys(imports)) {
		l.directives(imports[importPath])
	}
	return l.Package, l.errs
}

// packageIn returns the package whose folder is dir, by whatever path, or nil.
func packageIn(dir string, loaded []*packages.Package) *packages.Package {
	want, _ := os.Stat(dir) // if that fails, no folder is the same
	for _, p := range loaded {
		if folder, err := os.Stat(p.Dir); err == nil && os.SameFile(folder, want) && p.PkgPath != "" {
			return p
		}
	}
	return nil
}

// hiding returns the overlay under which the go command ignores some files of dir, whatever they hold.
func hiding(dir string, names []string) map[string][]byte {
	overlay := map[string][]byte{}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			overlay[filepath.Join(dir, name)] = []byte("//go:build ignore\n\npackage stale\n")
		}
	}
	return overlay
}

// IsPackage reports whether the absolute folder dir has Go files, and lies in a module.
func IsPackage(dir string) bool {
	entries, _ := os.ReadDir(dir) // one that cannot be listed has none
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		return false
	}
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return true
		}
	}
	return false
}

// parseDeclarations drops the bodies of functions, which would take most of the time to check and declare nothing.
func parseDeclarations(files *token.FileSet, name string, text []byte) (*ast.File, error) {
	mode := parser.SkipObjectResolution
	if bytes.Contains(text, []byte(directivePrefix)) {
		mode |= parser.ParseComments
	}
	file, err := parser.ParseFile(files, name, text, mode)
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, err
}

// declaredNames reads tests and the files for other systems too, since the output must compile beside them all.
func (l *loader) declaredNames(outputs []string) {
	entries, err := os.ReadDir(l.dir)
	if err != nil {
		l.errs = append(l.errs, sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot list the package's files"))
	}
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || slices.Contains(outputs, name) || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(l.files, filepath.Join(l.dir, name), nil, parser.SkipObjectResolution)
		if list, ok := err.(scanner.ErrorList); ok && !strings.HasSuffix(name, "_test.go") { //nolint:errorlint // as documented
			at := ir.Span{Source: l.source(filepath.Join(l.dir, name)), Start: list[0].Pos.Offset, End: list[0].Pos.Offset}
			l.errs = append(l.errs, sqlerr.New(invalid, "the file is not Go: %s", list[0].Msg).At(at))
		}
		if file != nil && file.Name.Name == l.Name {
			for d := range declarations(file) {
				l.Declared[d.receiver+d.name.Name] = l.span(d.name)
			}
		}
	}
}

func (l *loader) source(file string) *sqlerr.Source {
	if l.sources[file] == nil {
		text, _ := os.ReadFile(file) // it has just been read, and span allows for its being gone
		name, err := filepath.Rel(l.dir, file)
		if err != nil {
			name = file
		}
		l.sources[file] = &sqlerr.Source{Name: path.Clean(filepath.ToSlash(name)), Text: string(text)}
	}
	return l.sources[file]
}

func (l *loader) span(node ast.Node) ir.Span {
	start, end := l.files.PositionFor(node.Pos(), false), l.files.PositionFor(node.End(), false)
	source := l.source(start.Filename)
	return ir.Span{Source: source, Start: min(start.Offset, len(source.Text)), End: min(end.Offset, len(source.Text))}
}
