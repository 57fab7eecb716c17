package golang

import (
	"bytes"
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

const (
	programPath = gosyntax.Runtime + "/program"
	sqlerrPath  = gosyntax.Runtime + "/sqlerr"
)

// Package is what the generated files of one Go package share.
type Package struct {
	// Names are those that the package declares, and those of its imports.
	Names *gosyntax.Names

	path, name string
	imports    map[string]importName
}

// importName is what an imported package is called.
type importName struct {
	name    string
	isAlias bool
}

// runtimePackages are imported under their own names, which nothing else in a file may then take.
var runtimePackages = []string{
	gosyntax.Decimal, gosyntax.Exec, gosyntax.Fn, gosyntax.Kernel, gosyntax.Source, gosyntax.Types, gosyntax.Value,
	gosyntax.Vector, programPath, sqlerrPath, gosyntax.Fn + "/op", gosyntax.Fn + "/agg", "math", "unsafe",
}

// NewPackage returns the package with that import path and name, whose other files declare some names.
func NewPackage(importPath, name string, declared ...string) *Package {
	p := &Package{Names: &gosyntax.Names{}, path: importPath, name: name, imports: map[string]importName{}}
	p.Names.Reserve(declared...)
	p.Names.Reserve("main", "init")
	for _, imported := range runtimePackages {
		p.use(imported)
	}
	return p
}

func (p *Package) use(imported string) { p.Use(imported, path.Base(imported)) }

// Use settles what a package is called in the files that import it: its own name, unless something else has that.
func (p *Package) Use(importPath, name string) {
	switch _, isSettled := p.imports[importPath]; {
	case isSettled || importPath == p.path:
	case p.Names.Taken(name):
		p.imports[importPath] = importName{p.Names.Fresh(name + " pkg"), true}
	default:
		p.imports[importPath] = importName{name, false}
		p.Names.Reserve(name)
	}
}

// useForQuery is use for the packages of one query's functions. Once they are released their names are free again, so that
// a column of another query has the same name in Go whether or not this one is there.
func (f *File) useForQuery(functions []*ir.Function) (release func()) {
	borrowed := map[string]string{}
	for _, called := range functions {
		importPath := called.Go.Package
		switch name := path.Base(importPath); {
		case borrowed[importPath] != "":
		case f.Names.Taken(name) || importPath == f.path:
			f.use(importPath)
		default:
			f.ImportName(importPath, name)
			f.Names.Reserve(name)
			borrowed[importPath] = name
		}
	}
	return func() {
		for _, name := range borrowed {
			f.Names.Release(name)
		}
	}
}

func (p *Package) nameImports(in *jen.File) {
	for importPath, as := range p.imports {
		if as.isAlias {
			in.ImportAlias(importPath, as.name)
		} else {
			in.ImportName(importPath, as.name)
		}
	}
}

// groupImports puts the standard library first and apart, as goimports does. Jennifer prints one sorted block.
func groupImports(source []byte) []byte {
	const opening, closing = "\nimport (\n", ")\n"
	before, rest, hasBlock := bytes.Cut(source, []byte(opening))
	block, after, _ := bytes.Cut(rest, []byte(closing))
	var standard, others []byte
	for line := range bytes.Lines(block) {
		if first, _, _ := bytes.Cut(line, []byte("/")); bytes.Contains(first, []byte(".")) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if !hasBlock || len(standard) == 0 || len(others) == 0 {
		return source
	}
	return slices.Concat(before, []byte(opening), standard, []byte("\n"), others, []byte(closing), after)
}
