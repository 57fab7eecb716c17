// Package typed prints the Go package that users call: a method for each query with its own parameter and row types,
// and an adapter for each function of theirs that a query calls. The loops themselves are printed by package golang.
package typed

import (
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/frontend/godecl"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/gen/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	preparedPath = gosyntax.Runtime + "/prepared"
	gotypePath   = gosyntax.Runtime + "/gotype"

	nameTaken sqlerr.Class = "GO_NAME_CONFLICT"
)

// Guard is the constant that only the runtime for which the code is printed declares.
const Guard = "RegenerateIfUndefinedVersion" + prepared.Version

// Printer prints one package. It is told of the functions first, since queries are compiled against their adapters.
type Printer struct {
	pkg  *godecl.Package
	file *golang.File
	// api and support come before the queries' loops in the file, though they are printed in turns with them.
	api, support *jen.Statement
	errs         []error

	claimed  map[string]ir.Span // the names that are not ours to choose
	locals   locals
	structs  map[string]goType // by the SQL type
	codecs   map[string]string // variables, by their pair of types
	adapters map[*ir.GoFunc]*adapter
	tables   map[string]*table
}

// locals are the variables of generated functions, named so that they hide nothing.
type locals struct{ q, ctx, arg, call, from, row, cx, s, out, cell, err, yield, later, i string }

// NewPrinter returns a printer for the package.
func NewPrinter(pkg *godecl.Package) *Printer {
	p := &Printer{
		pkg: pkg, file: golang.NewFile(pkg.Path, pkg.Name, slices.Collect(maps.Keys(pkg.Declared))...),
		api: jen.Null(), support: jen.Null(), claimed: map[string]ir.Span{},
		structs: map[string]goType{}, codecs: map[string]string{}, adapters: map[*ir.GoFunc]*adapter{}, tables: map[string]*table{},
	}
	for _, imported := range []string{"context", "iter", "time", preparedPath, gotypePath} {
		p.file.Use(imported, imported[strings.LastIndex(imported, "/")+1:])
	}
	fresh := p.file.Names.Fresh
	p.locals = locals{
		fresh("q"), fresh("ctx"), fresh("arg"), fresh("call"), fresh("from"), fresh("row"), fresh("cx"), fresh("s"),
		fresh("out"), fresh("cell"), fresh("err"), fresh("yield"), fresh("later"), fresh("i"),
	}
	p.file.Add(p.api).Add(p.support)
	return p
}

// Print returns the package's generated file, or every reason why it would not compile.
func (p *Printer) Print(tables []Table, queries []Query) ([]byte, []error) {
	for _, name := range []string{"Queries", "Tables", "New", "Queries.tables", "Queries.runner"} {
		p.claim(name, ir.Span{})
	}
	queries = slices.DeleteFunc(slices.Clone(queries), func(q Query) bool { return !p.claimMethod(q) })
	declare(p.api, jen.Const().Id("_").Op("=").Qual(preparedPath, Guard),
		"If this does not compile, the file was made for another version of sqlc-go: run go generate.")
	head := jen.Null()
	p.api.Add(head)
	fields, bindings := p.tableFields(tables, queries)
	for _, q := range queries {
		p.method(q)
	}
	p.constructor(head, fields, bindings)
	if len(p.errs) > 0 {
		return nil, p.errs
	}
	source, err := p.file.Source()
	if err != nil {
		return nil, []error{err}
	}
	p.checkPredeclared(source)
	return source, p.errs
}

func (p *Printer) constructor(to *jen.Statement, tableFields, bindings []jen.Code) {
	declare(to, jen.Type().Id("Tables").Struct(tableFields...),
		"Tables says where the rows of each table are. A query needs only the tables that it reads.")
	declare(to, jen.Type().Id("Queries").Struct(jen.Id("tables").Id("Tables"), jen.Id("runner").Qual(preparedPath, "Runner")),
		"Queries has a method for each query. It is safe for concurrent use.")
	runner := jen.Qual(preparedPath, "NewRunner").Call(p.adapterTable(), jen.Id("options"))
	queries := jen.Op("&").Id("Queries").Values(jen.Id("tables").Op(":").Id("tables"), jen.Id("runner").Op(":").Add(runner))
	declare(to, jen.Func().Id("New").
		Params(jen.Id("tables").Id("Tables"), jen.Id("options").Op("...").Qual(preparedPath, "Option")).
		Op("*").Id("Queries").Block(append(bindings, jen.Return(queries))...),
		"New returns the queries over these tables. It touches no data.")
}

// declare adds a declaration with its doc comment.
func declare(to *jen.Statement, declaration jen.Code, doc string) {
	comment(to, gosyntax.CommentLines(doc)).Add(declaration).Line().Line()
}

func comment(to *jen.Statement, lines []string) *jen.Statement {
	for _, line := range lines {
		to.Comment(line).Line()
	}
	return to
}

// claim takes a name that users rely on, and so cannot be changed to avoid a conflict.
func (p *Printer) claim(name string, by ir.Span) bool {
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
	case isOurs:
		p.fail(sqlerr.New(nameTaken, "this query needs the name %s, as does that at %s", name, earlier).At(by))
	default:
		p.claimed[name] = by
		p.file.Names.Reserve(name)
	}
	return !isTheirs && !isOurs
}

func (p *Printer) fail(err error) { p.errs = append(p.errs, err) }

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
func (p *Printer) checkPredeclared(source []byte) {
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
