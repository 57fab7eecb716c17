package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/ir"
)

// declaration is a Go function or state type and the SQL functions that it implements.
type declaration struct {
	goFunc    ir.GoFunc
	sql       []ir.Function
	instances []ir.TypeArgs
}

func readPackage(pkg *packages.Package) (declared []*declaration, _ error) {
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			name, doc := nameAndDoc(decl)
			if doc == nil {
				continue
			}
			d, err := readDeclaration(pkg.Types.Scope().Lookup(name), doc)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", pkg.Fset.Position(decl.Pos()), name, err)
			}
			if d != nil {
				declared = append(declared, d)
			}
		}
	}
	return declared, nil
}

func nameAndDoc(decl ast.Decl) (string, *ast.CommentGroup) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Name.Name, decl.Doc
	case *ast.GenDecl:
		if len(decl.Specs) == 1 {
			if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok {
				return spec.Name.Name, decl.Doc
			}
		}
	}
	return "", nil
}

func readDeclaration(object types.Object, doc *ast.CommentGroup) (*declaration, error) {
	d, notNull := &declaration{}, false
	for _, comment := range doc.List {
		kind, text, _ := strings.Cut(comment.Text, " ")
		if kind != "//sql:func" && kind != "//sql:aggregate" {
			continue
		}
		text, marked := strings.CutSuffix(strings.TrimSpace(text), " +notnull")
		functions, err := parseDirective(text)
		if err != nil {
			return nil, err
		}
		d.sql, notNull = append(d.sql, functions...), notNull || marked
	}
	if d.sql == nil {
		return nil, nil
	}
	if object == nil || !object.Exported() {
		return nil, fmt.Errorf("a directive belongs on an exported function or type")
	}
	d.goFunc = ir.GoFunc{Package: object.Pkg().Path(), Name: object.Name(), Doc: strings.TrimSpace(doc.Text())}
	err := d.readObject(object)
	d.goFunc.MayBeNull = d.goFunc.MayBeNull && !notNull
	return d, err
}

var traits = map[string]ir.Trait{
	"try": ir.Try, "stable": ir.Stable, "volatile": ir.Volatile, "seeded": ir.Volatile | ir.Seeded,
	"ordered": ir.OrderSensitive, "idempotent": ir.Idempotent, "total": ir.NullOnlyIfEmpty,
}

// parseDirective reads NAME|ALIAS(PARAMETERS) RESULT +TRAIT.... The frontend parses the signature.
func parseDirective(text string) (functions []ir.Function, _ error) {
	open := strings.IndexByte(text, '(')
	if open <= 0 {
		return nil, fmt.Errorf("no name and parameters in %q", text)
	}
	end := strings.LastIndexByte(text, ')')
	options := strings.Split(text[end:], " +")
	f := ir.Function{Signature: text[open:end] + strings.TrimSpace(options[0])}
	for _, option := range options[1:] {
		option = strings.TrimSpace(option)
		if operator, ok := strings.CutPrefix(option, "op="); ok {
			f.Operator = operator
		} else if trait, ok := traits[option]; ok {
			f.Traits |= trait
		} else {
			return nil, fmt.Errorf("unknown trait +%s (+notnull comes last)", option)
		}
	}
	names := []string{text[:open]}
	if strings.Trim(names[0], "|") != "" {
		names = strings.Split(names[0], "|")
	}
	for _, f.Name = range names {
		functions = append(functions, f)
	}
	return functions, nil
}
