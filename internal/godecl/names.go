package godecl

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// plainPath matches an import path, and nothing that the go command would take for a flag, a folder or a pattern.
var plainPath = regexp.MustCompile(`^\w[\w~+-]*([./][\w~+-]+)*$`)

// splitName takes apart the name of a type such as []github.com/google/uuid.UUID, leaving out its brackets and stars.
func splitName(name string) (qualifier, member string) {
	name = strings.TrimLeft(name, "[]*")
	dot := strings.LastIndex(name, ".")
	return name[:max(dot, 0)], name[dot+1:]
}

func importPathsIn(typeNames []string) (paths []string) {
	for _, name := range typeNames {
		if qualifier, _ := splitName(name); plainPath.MatchString(qualifier) {
			paths = append(paths, qualifier)
		}
	}
	return paths
}

// Folder returns that of the package which the one in dir would import by a path.
func Folder(ctx context.Context, dir, importPath string) (string, error) {
	if !plainPath.MatchString(importPath) {
		return "", fmt.Errorf("%s is not an import path", importPath)
	}
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedFiles}, importPath)
	if err != nil {
		return "", err
	}
	if len(loaded) != 1 || loaded[0].PkgPath != importPath || loaded[0].Dir == "" {
		return "", fmt.Errorf("the module has no package %s", importPath)
	}
	return loaded[0].Dir, nil
}

// NamedType returns the type that a SQL file of the package with the path home names. That is one of Go's own or of that
// package, pkg.Name for one that it imports, or import/path.Name; any of those may follow * or [].
func (p *Package) NamedType(name, home string) (types.Type, error) {
	if rest, isPointer := strings.CutPrefix(name, "*"); isPointer {
		elem, err := p.NamedType(rest, home)
		return types.NewPointer(elem), err
	}
	if rest, isSlice := strings.CutPrefix(name, "[]"); isSlice {
		elem, err := p.NamedType(rest, home)
		return types.NewSlice(elem), err
	}
	qualifier, member := splitName(name)
	if strings.ContainsAny(name, "[]") {
		return nil, fmt.Errorf("%s cannot be written here; declare an alias of it in Go, and name that", name)
	}
	if !token.IsIdentifier(member) {
		return nil, fmt.Errorf("%s is not the name of a Go type", name)
	}
	owner, err := p.packageCalled(qualifier, home)
	if err != nil {
		return nil, err
	}
	object := owner.Scope().Lookup(member)
	if object == nil && qualifier == "" {
		object = types.Universe.Lookup(member)
	}
	switch _, isType := object.(*types.TypeName); {
	case !isType:
		return nil, fmt.Errorf("package %s declares no type %s", owner.Path(), member)
	case isGeneric(object.Type()):
		return nil, fmt.Errorf("%s has type parameters; declare an alias that gives them in Go, and name that", name)
	case !p.canName(object.Type()):
		return nil, fmt.Errorf("package %s cannot name %s", p.Name, name)
	default:
		return object.Type(), nil
	}
}

func (p *Package) packageCalled(qualifier, home string) (*types.Package, error) {
	if own := p.loaded[home].Types; qualifier != "" && own != nil {
		for _, imported := range own.Imports() {
			if imported.Name() == qualifier {
				return imported, nil
			}
		}
	}
	if qualifier == "" {
		qualifier = home
	}
	found := p.loaded[qualifier]
	switch {
	case qualifier == p.Path && p.types == nil:
		return types.NewPackage(p.Path, p.Name), nil
	case qualifier == p.Path:
		return p.types, nil
	case found == nil || found.Name == "":
		return nil, fmt.Errorf("there is no package %s: write its whole import path, and add its module with go get", qualifier)
	case found.Name == "main":
		return nil, fmt.Errorf("%s is a program, which cannot be imported", qualifier)
	case imports(found, p.Path):
		return nil, fmt.Errorf("package %s imports %s, so that would be an import cycle", qualifier, p.Path)
	default:
		return found.Types, nil
	}
}

// imports reports whether a package needs the one at a path, however indirectly.
func imports(from *packages.Package, path string) bool {
	for needed := range packages.Postorder([]*packages.Package{from}) {
		if needed.PkgPath == path {
			return true
		}
	}
	return false
}

// ModelType returns the shape of a struct of the package at a path.
func (p *Package) ModelType(path, name string) (*gotype.Shape, error) {
	t, err := p.NamedType(name, path)
	if err != nil {
		return nil, err
	}
	return gotype.Describe(checked{t}, "")
}
