// Command generate writes the registry's entries for the named families of runtime/fn, or for all of them.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(families []string) error {
	patterns := []string{gosyntax.Fn + "/..."}
	if len(families) > 0 {
		patterns = nil
	}
	for _, family := range families {
		patterns = append(patterns, gosyntax.Fn+"/"+family)
	}
	mode := packages.NeedName | packages.NeedModule | packages.NeedSyntax | packages.NeedTypes
	loaded, err := packages.Load(&packages.Config{Mode: mode}, patterns...)
	if err != nil {
		return err
	}
	if packages.PrintErrors(loaded) > 0 {
		return errors.New("the functions do not compile")
	}
	for _, pkg := range loaded {
		declared, err := readPackage(pkg)
		if err != nil {
			return err
		}
		if len(declared) == 0 {
			continue
		}
		family := strings.ReplaceAll(strings.TrimPrefix(pkg.PkgPath, gosyntax.Fn+"/"), "/", "_")
		if err := writeFamily(family, declared).Save(filepath.Join(pkg.Module.Dir, "internal", "registry", family+"_gen.go")); err != nil {
			return err
		}
	}
	return nil
}
