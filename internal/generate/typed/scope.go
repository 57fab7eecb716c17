package typed

import (
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const nameTaken sqlerr.Class = "GO_NAME_CONFLICT"

// packageScope is what all the printers of one package share: its names, its imports and the errors so far.
type packageScope struct {
	pkg     *godecl.Package
	gen     *golang.Package
	names   *gosyntax.Names
	claimed map[string]ir.Span // the names that are not ours to choose
	locals  locals
	errs    []error
	// hasVariants says that a VARIANT passes to or from a Go value, for which the package must link JSON.
	hasVariants bool
}

// locals are the variables of generated functions, named so that they hide nothing.
type locals struct{ q, ctx, arg, call, from, row, cx, s, out, cell, err, yield, later, i string }

func newPackageScope(pkg *godecl.Package) *packageScope {
	gen := golang.NewPackage(pkg.Path, pkg.Name, slices.Collect(maps.Keys(pkg.Declared))...)
	gen.Use(preparedPath, "prepared")
	return &packageScope{pkg: pkg, gen: gen, names: gen.Names, claimed: map[string]ir.Span{}}
}

// reserveNames takes those that methods and adapters need. Until then, the queries' columns may have them.
func (p *packageScope) reserveNames() {
	for _, imported := range []string{"context", "iter", "time", gotypePath} {
		p.gen.Use(imported, path.Base(imported))
	}
	fresh := p.names.Fresh
	p.locals = locals{
		fresh("q"), fresh("ctx"), fresh("arg"), fresh("call"), fresh("from"), fresh("row"), fresh("cx"), fresh("s"),
		fresh("out"), fresh("cell"), fresh("err"), fresh("yield"), fresh("later"), fresh("i"),
	}
}

// newFile starts with the guard, so that whichever file Go compiles first says what is wrong.
func (p *packageScope) newFile() *golang.File {
	file := p.gen.NewFile()
	declare(file.Null(), jen.Const().Id("_").Op("=").Qual(preparedPath, Guard),
		"If this does not compile, the file was made for another version of sqlc-go: run go generate.")
	return file
}

func (p *packageScope) claimMethod(q Query) bool {
	if !token.IsIdentifier(q.Name) || q.Name == "_" {
		p.fail(sqlerr.New(nameTaken, "%s cannot be the name of a Go method", q.Name).At(q.Span))
		return false
	}
	names := []string{"Queries." + q.Name}
	if q.hasParamsStruct() {
		names = append(names, q.Name+"Params")
	}
	if q.mayHaveRowStruct() {
		names = append(names, q.Name+"Row")
	}
	for _, o := range q.orders() {
		names = append(names, o.names()...)
	}
	for _, name := range names {
		if !p.claim(name, q.Span) {
			return false
		}
	}
	return true
}

// claim takes a name that users rely on, and so cannot be changed to avoid a conflict.
func (p *packageScope) claim(name string, by ir.Span) bool {
	theirs, isTheirs := p.pkg.Declared[name]
	earlier, isOurs := p.claimed[name]
	switch {
	case isTheirs && by.Source == nil:
		p.fail(sqlerr.New(nameTaken, "the generated code declares %s too", name).At(theirs).Suggest("rename this one"))
	case isTheirs:
		p.fail(sqlerr.New(nameTaken, "this query needs the name %s, which %s declares", name, theirs).At(by).
			Suggest("rename either"))
	case isOurs && earlier.Source == nil:
		p.fail(sqlerr.New(nameTaken, "the generated code has its own use for the name %s", name).At(by))
	case isOurs && earlier == by:
		p.fail(sqlerr.New(nameTaken, "this query needs the name %s twice", name).At(by).Suggest("rename a parameter, or a key of sqlc.order"))
	case isOurs:
		p.fail(sqlerr.New(nameTaken, "this query needs the name %s, as does that at %s", name, earlier).At(by))
	default:
		p.claimed[name] = by
		p.names.Reserve(name)
	}
	return !isTheirs && !isOurs
}

func (p *packageScope) fail(err error) { p.errs = append(p.errs, err) }

// failOnce is fail for a line that many values may find fault with.
func (p *packageScope) failOnce(at ir.Span, err error) {
	if !slices.ContainsFunc(p.errs, func(earlier error) bool { return sqlerr.From(earlier, sqlerr.Internal).Span == at }) {
		p.fail(err)
	}
}

// unique reserves the first of the names that is free, or else the last with a number after it.
func unique(scope *gosyntax.Names, names ...string) string {
	last := names[len(names)-1]
	for i := 0; ; i++ {
		if i == len(names) {
			names = append(names, last+strconv.Itoa(len(names)-slices.Index(names, last)+1))
		}
		if !scope.Taken(names[i]) {
			scope.Reserve(names[i])
			return names[i]
		}
	}
}

// checkPredeclared refuses a package that gives its own meaning to a name of Go's, such as len, which source uses.
func (p *packageScope) checkPredeclared(source []byte) {
	hidden := maps.Clone(p.pkg.Declared)
	maps.DeleteFunc(hidden, func(name string, _ ir.Span) bool { return types.Universe.Lookup(name) == nil })
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for kind, text := token.ILLEGAL, ""; kind != token.EOF && len(hidden) > 0; _, kind, text = tokens.Scan() {
		if at, isHidden := hidden[text]; kind == token.IDENT && isHidden {
			p.fail(sqlerr.New(nameTaken, "the generated code needs Go's own %s, which this hides", text).At(at).
				Suggest("rename it"))
			delete(hidden, text)
		}
	}
}
