package godecl

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const directivePrefix = "//sqlc:"

// declared is a package-level name with its doc comment.
type declared struct {
	name     *ast.Ident
	receiver string // "Type." for a method
	doc      *ast.CommentGroup
}

func declarations(file *ast.File) iter.Seq[declared] {
	var all []declared
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := declared{name: decl.Name, doc: decl.Doc}
			if decl.Recv != nil && len(decl.Recv.List) > 0 {
				d.receiver = strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*") + "."
			}
			all = append(all, d)
		case *ast.GenDecl:
			all = append(all, specs(decl)...)
		}
	}
	return slices.Values(all)
}

func specs(decl *ast.GenDecl) (all []declared) {
	docOf := func(own *ast.CommentGroup) *ast.CommentGroup {
		if own == nil && len(decl.Specs) == 1 {
			return decl.Doc
		}
		return own
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			all = append(all, declared{name: spec.Name, doc: docOf(spec.Doc)})
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				all = append(all, declared{name: name, doc: docOf(spec.Doc)})
			}
		}
	}
	return all
}

// directive is //sqlc:VERB [NAME] [+FLAG...] [KEY=VALUE...].
type directive struct {
	Declaration
	verb    string
	options map[string]string // those not used yet; a flag's key starts with +
}

func (d *directive) take(key string) (value string, given bool) {
	value, given = d.options[key]
	delete(d.options, key)
	return value, given
}

// directives reads those of one package. Of an imported one, it passes over what is not exported.
func (l *loader) directives(p *packages.Package) {
	imported := p.Types != l.types
	for _, file := range p.Syntax {
		marks := map[*ast.CommentGroup]declared{}
		for d := range declarations(file) {
			marks[d.doc] = d
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				text, isDirective := strings.CutPrefix(comment.Text, directivePrefix)
				marked, attached := marks[group]
				if !isDirective || imported && (!attached || !marked.name.IsExported()) {
					continue
				}
				d := Declaration{Span: l.span(comment), Imported: imported}
				if attached && marked.receiver == "" {
					d.Object = p.Types.Scope().Lookup(marked.name.Name)
				}
				if err := l.directive(text, d); err != nil {
					l.errs = append(l.errs, sqlerr.New(invalid, "%v", err).At(d.Span))
				}
			}
		}
	}
}

func (l *loader) directive(text string, marked Declaration) error {
	if marked.Object == nil {
		return errors.New("a directive must stand directly above a package-level type or function")
	}
	d, err := parseDirective(text, marked)
	switch {
	case err != nil:
	case d.verb == "table":
		err = l.table(d)
	case d.verb == "func", d.verb == "aggregate":
		err = l.function(d)
	default:
		return fmt.Errorf("there is no directive %s%s; write table, func or aggregate", directivePrefix, d.verb)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", marked.Object.Name(), err)
	}
	if len(d.options) > 0 {
		return fmt.Errorf("%s has no use for %s", marked.Object.Name(), slices.Min(slices.Collect(maps.Keys(d.options))))
	}
	return nil
}

func parseDirective(text string, marked Declaration) (*directive, error) {
	verb, rest, _ := strings.Cut(text, " ")
	d := &directive{Declaration: marked, verb: strings.TrimSpace(verb), options: map[string]string{}}
	d.Name = gotype.SQLName(d.Object.Name())
	for i, word := range strings.Fields(strings.ReplaceAll(rest, ", ", ",")) {
		switch key, value, isOption := strings.Cut(word, "="); {
		case isOption || word[0] == '+':
			d.options[key] = value
		case i == 0 && !strings.ContainsAny(word, ".`$"):
			d.Name = strings.ToLower(word)
		default:
			return nil, fmt.Errorf("%q is not a plain name, a +flag or a key=value", word)
		}
	}
	return d, nil
}

func (l *loader) table(d *directive) error {
	table := &Table{Declaration: d.Declaration}
	var err error
	if table.Row, err = rowShape(d.Object); err != nil {
		return err
	}
	if text, given := d.take("rows"); given {
		rows, err := strconv.ParseUint(text, 10, 63)
		if err != nil {
			return fmt.Errorf("rows=%s is not a count", text)
		}
		table.Statistics = &source.Statistics{Rows: int64(rows)}
	}
	l.Tables = append(l.Tables, table)
	return nil
}

func rowShape(object types.Object) (*gotype.Shape, error) {
	if _, isType := object.(*types.TypeName); !isType || isGeneric(object.Type()) {
		return nil, errors.New("it must be a struct type with no type parameters")
	}
	shape, err := gotype.Describe(checked{object.Type()}, "")
	if err != nil {
		return nil, explainUndefined(err)
	}
	if shape.Form != gotype.Struct || len(shape.Fields) == 0 {
		return nil, errors.New("it must be a struct with exported fields")
	}
	return shape, nil
}

// RowType returns the shape of a struct of the package, "Name", or of one that it imports, "pkg.Name".
func (p *Package) RowType(name string) (*gotype.Shape, error) {
	var object types.Object
	if qualifier, member, qualified := strings.Cut(name, "."); p.types != nil && !qualified {
		object = p.types.Scope().Lookup(name)
	} else if p.types != nil {
		for _, imported := range p.types.Imports() {
			if found := imported.Scope().Lookup(member); imported.Name() == qualifier && found != nil && found.Exported() {
				object = found
			}
		}
	}
	if object == nil {
		return nil, fmt.Errorf("neither package %s nor one that it imports declares it", p.Name)
	}
	return rowShape(object)
}
