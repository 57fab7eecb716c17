// Package typed prints the Go package that users call: a method for each query with its own parameter and row types,
// and an adapter for each function of theirs that a query calls. The loops themselves are printed by package golang.
package typed

import (
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
)

const (
	preparedPath = gosyntax.Runtime + "/prepared"
	gotypePath   = gosyntax.Runtime + "/gotype"
)

// Guard is the constant that only the runtime for which the code is printed declares.
const Guard = "RegenerateIfUndefinedVersion" + prepared.Version

// Printer prints one package. It is told of the functions first, since queries are compiled against their adapters.
type Printer struct {
	scope    *packageScope
	adapters *adapterPrinter
}

// NewPrinter returns a printer for the package.
func NewPrinter(pkg *godecl.Package) *Printer {
	scope := newPackageScope(pkg)
	return &Printer{scope: scope, adapters: newAdapterPrinter(scope)}
}

// Function returns the function that stands for a user's in queries.
func (p *Printer) Function(f *godecl.Function) *ir.Function { return p.adapters.add(f) }

// Files are those of a generated package.
type Files struct {
	API []byte
	// Functions is nil if the package has none for SQL.
	Functions []byte
	// Scripts has the output of each SQL file that needs one, by the name of that.
	Scripts map[string][]byte
	// StructNames has the name of the struct that they declare for a table, by the table's.
	StructNames map[string]string
}

// Print returns the package's generated files, or every reason why they would not compile.
func (p *Printer) Print(style Style, tables []Table, queries []Query, statements []Statement) (Files, []error) {
	for _, name := range []string{"Queries", "Tables", "New", "Queries.tables", "Queries.runner"} {
		p.scope.claim(name, ir.Span{})
	}
	_, hasOwnQuerier := p.scope.pkg.Declared[querier]
	if !hasOwnQuerier {
		p.scope.claim(querier, ir.Span{})
	}
	var named []Query
	for _, q := range queries {
		if p.scope.claimMethod(q) {
			named = append(named, q)
		}
	}
	scripts := newScriptPrinter(p.scope, statements)
	var methods []compiled
	for _, q := range named {
		methods = append(methods, scripts.compile(q))
	}
	p.scope.reserveNames()

	// The constructor comes first in the file, but needs to know the rest.
	head := jen.Null()
	api := jen.Null().Add(head)
	structs := newStructPrinter(p.scope, style, api)
	fields := newTablePrinter(structs)
	for _, t := range tables {
		fields.add(t, t.isNeededBy(named))
	}
	var lowered []*pipeline.Query
	var exported []jen.Code
	for _, q := range methods {
		signature := newMethodPrinter(q, structs, fields.byName, p.adapters).print(api)
		if token.IsExported(q.Name) {
			exported = append(exported, signature)
		}
		lowered = append(lowered, q.Lowered)
	}
	printConstructor(head, fields.fields, fields.bindings, p.adapters.print(lowered))
	if !hasOwnQuerier && len(exported) > 0 {
		printQuerier(head, exported)
	}
	if len(p.scope.errs) > 0 {
		return Files{}, p.scope.errs
	}
	files := p.render(api, scripts)
	files.StructNames = fields.structNames
	return files, p.scope.errs
}

func (p *Printer) render(api *jen.Statement, scripts *scriptPrinter) Files {
	var all []byte
	render := func(file *golang.File) []byte {
		source, err := file.Source()
		if err != nil {
			p.scope.fail(err)
		}
		all = append(all, source...)
		return source
	}
	holding := func(body *jen.Statement) *golang.File {
		file := p.scope.newFile()
		file.Add(body)
		return file
	}
	apiFile := holding(api)
	if p.scope.hasVariants {
		apiFile.Anon(gosyntax.Runtime + "/fn/jsonfn")
	}
	files := Files{API: render(apiFile), Scripts: map[string][]byte{}}
	if len(p.adapters.byFunc) > 0 {
		files.Functions = render(holding(p.adapters.body))
	}
	for name, s := range scripts.byName {
		s.printLines()
		files.Scripts[name] = render(s.File)
	}
	p.scope.checkPredeclared(all)
	return files
}

func printConstructor(to *jen.Statement, tableFields, bindings []jen.Code, adapters jen.Code) {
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

const querier = "Querier"

func printQuerier(to *jen.Statement, signatures []jen.Code) {
	declare(to, jen.Type().Id(querier).Interface(signatures...), querier+" has the exported methods of [Queries], so that a test can stand in for it.")
	to.Var().Id("_").Id(querier).Op("=").Parens(jen.Op("*").Id("Queries")).Call(jen.Nil()).Line().Line()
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
