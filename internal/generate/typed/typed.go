// Package typed prints the Go package that users call: a method for each query with its own parameter and row types,
// and an adapter for each function of theirs that a query calls. The loops themselves are printed by package golang.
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
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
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
	pkg   *godecl.Package
	gen   *golang.Package
	names *gosyntax.Names // the package's
	// api and support are the bodies of the files for what users call, and for the adapters.
	api, support *jen.Statement
	scripts      map[string]*script // by the name of the SQL file
	statements   []Statement
	errs         []error

	claimed  map[string]ir.Span // the names that are not ours to choose
	locals   locals
	structs  map[string]goType // by the SQL type
	codecs   *codecs
	adapters map[*ir.GoFunc]*adapter
	tables   map[string]*table
}

// locals are the variables of generated functions, named so that they hide nothing.
type locals struct{ q, ctx, arg, call, from, row, cx, s, out, cell, err, yield, later, i string }

// NewPrinter returns a printer for the package.
func NewPrinter(pkg *godecl.Package) *Printer {
	gen := golang.NewPackage(pkg.Path, pkg.Name, slices.Collect(maps.Keys(pkg.Declared))...)
	gen.Use(preparedPath, "prepared")
	return &Printer{
		pkg: pkg, gen: gen, names: gen.Names, api: jen.Null(), support: jen.Null(), scripts: map[string]*script{},
		claimed: map[string]ir.Span{}, structs: map[string]goType{}, adapters: map[*ir.GoFunc]*adapter{}, tables: map[string]*table{},
	}
}

// reserveNames takes those that methods and adapters need. Until then, the queries' columns may have them.
func (p *Printer) reserveNames() {
	for _, imported := range []string{"context", "iter", "time", gotypePath} {
		p.gen.Use(imported, path.Base(imported))
	}
	fresh := p.names.Fresh
	p.locals = locals{
		fresh("q"), fresh("ctx"), fresh("arg"), fresh("call"), fresh("from"), fresh("row"), fresh("cx"), fresh("s"),
		fresh("out"), fresh("cell"), fresh("err"), fresh("yield"), fresh("later"), fresh("i"),
	}
}

// Files are those of a generated package.
type Files struct {
	API []byte
	// Functions is nil if the package has none for SQL.
	Functions []byte
	// Scripts has the output of each SQL file that needs one, by the name of that.
	Scripts map[string][]byte
}

// Print returns the package's generated files, or every reason why they would not compile.
func (p *Printer) Print(tables []Table, queries []Query, statements []Statement) (Files, []error) {
	p.statements = statements
	for _, name := range []string{"Queries", "Tables", "New", "Queries.tables", "Queries.runner"} {
		p.claim(name, ir.Span{})
	}
	queries = slices.DeleteFunc(slices.Clone(queries), func(q Query) bool { return !p.claimMethod(q) })
	var methods []compiled
	for _, q := range queries {
		methods = append(methods, p.compile(q))
	}
	p.reserveNames()
	head := jen.Null()
	p.api.Add(head)
	fields, bindings := p.tableFields(tables, queries)
	var lowered []*pipeline.Query
	for _, q := range methods {
		p.method(q)
		lowered = append(lowered, q.Lowered)
	}
	p.constructor(head, fields, bindings, p.printAdapters(lowered))
	if len(p.errs) > 0 {
		return Files{}, p.errs
	}
	files := p.files()
	return files, p.errs
}

// newFile starts with the guard, so that whichever file Go compiles first says what is wrong.
func (p *Printer) newFile() *golang.File {
	file := p.gen.NewFile()
	declare(file.Null(), jen.Const().Id("_").Op("=").Qual(preparedPath, Guard),
		"If this does not compile, the file was made for another version of sqlc-go: run go generate.")
	return file
}

func (p *Printer) files() Files {
	var all []byte
	render := func(file *golang.File) []byte {
		source, err := file.Source()
		if err != nil {
			p.fail(err)
		}
		all = append(all, source...)
		return source
	}
	holding := func(body *jen.Statement) *golang.File {
		file := p.newFile()
		file.Add(body)
		return file
	}
	files := Files{API: render(holding(p.api)), Scripts: map[string][]byte{}}
	if len(p.adapters) > 0 {
		files.Functions = render(holding(p.support))
	}
	for name, s := range p.scripts {
		s.printLines()
		files.Scripts[name] = render(s.File)
	}
	p.checkPredeclared(all)
	return files
}

func (p *Printer) constructor(to *jen.Statement, tableFields, bindings []jen.Code, adapters jen.Code) {
	declare(to, jen.Type().Id("Tables").Struct(tableFields...),
		"Tables says where the rows of each table are. A query needs only the tables that it reads.")
	declare(to, jen.Type().Id("Queries").Struct(jen.Id("tables").Id("Tables"), jen.Id("runner").Qual(preparedPath, "Runner")),
		"Queries has a method for each query. It is safe for concurrent use.")
	runner := jen.Qual(preparedPath, "NewRunner").Call(adapters, jen.Id("options"))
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
		p.names.Reserve(name)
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
