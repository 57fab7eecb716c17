package golang

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/internal/host/standalone"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// MainQuery is a query of a program, with the fields of a standalone.Query.
type MainQuery struct {
	*pipeline.Query
	Name   string
	Zone   string
	Insert *standalone.Insert
	Tables []standalone.Table
}

// Script is a program's queries, with the fields of a standalone.Script.
type Script struct {
	Queries        []MainQuery
	Named          []string
	ParameterNames []string
	Version        string
	// Sources have the formats and stores that it must link, beside those of its tables.
	Sources []source.Address
}

// Main returns the source of a program that runs the queries in turn.
func Main(script Script) ([]byte, error) {
	queries := script.Queries
	sources := slices.Clone(script.Sources)
	for _, q := range queries {
		if err := refuseClosures(q.Query); err != nil {
			return nil, err
		}
		for _, table := range q.Tables {
			sources = append(sources, table.Address)
		}
	}
	const standalonePath = gosyntax.Module + "/internal/host/standalone"
	f := NewFile("", "main")
	f.use(standalonePath)
	f.use("os")
	members := []jen.Code{jen.Id("Formats").Op(":").Add(f.providers(sources))}
	var items []jen.Code
	for i, q := range queries {
		name := ""
		if len(queries) > 1 {
			name = "q" + strconv.Itoa(i+1)
		}
		fields := []jen.Code{jen.Id("Query").Op(":").Id(f.Query(name, q.Query))}
		if q.Name != "" {
			fields = append(fields, jen.Id("Name").Op(":").Lit(q.Name))
		}
		if q.Insert != nil {
			fields = append(fields, jen.Id("Insert").Op(":").Add(Literal(q.Insert)))
		}
		if q.Zone != "" {
			fields = append(fields, jen.Id("Zone").Op(":").Lit(q.Zone))
		}
		if len(q.Tables) > 0 {
			fields = append(fields, jen.Id("Tables").Op(":").Add(Literal(withoutSecrets(q.Tables))))
		}
		items = append(items, gosyntax.Lines(fields...))
	}
	members = append(members, jen.Id("Queries").Op(":").Index().Qual(standalonePath, "Query").Add(gosyntax.Lines(items...)))
	if len(script.Named) > 0 {
		members = append(members, jen.Id("Named").Op(":").Add(Literal(script.Named)))
	}
	if len(script.ParameterNames) > 0 {
		members = append(members, jen.Id("ParameterNames").Op(":").Add(Literal(script.ParameterNames)))
	}
	if script.Version != "" {
		members = append(members, jen.Id("Version").Op(":").Lit(script.Version))
	}
	built := jen.Qual(standalonePath, "Script").Add(gosyntax.Lines(members...))
	f.Func().Id("main").Params().Block(jen.Qual("os", "Exit").Call(jen.Qual(standalonePath, "Main").Call(built)))
	return f.Source()
}

func refuseClosures(queries ...*pipeline.Query) error {
	for _, q := range queries {
		if len(q.Closures) > 0 {
			return sqlerr.New("UNSUPPORTED_FEATURE", "the Go function %s exists only in this process, so a binary cannot call it",
				q.Closures[0].Name).Suggest("use another engine, or go generate")
		}
	}
	return nil
}

// providers lists the providers of the sources, and links what else those need.
func (f *File) providers(sources []source.Address) jen.Code {
	var providers []jen.Code
	linked := map[string]bool{"": true}
	for _, address := range sources {
		if format := address.Format; !linked[format] {
			f.use(gosyntax.Source + "/" + format)
			providers = append(providers, jen.Qual(gosyntax.Source+"/"+format, "Provider"))
			linked[format] = true
		}
		for _, link := range address.Links {
			f.Anon(gosyntax.Source + "/" + link)
		}
	}
	f.use(gosyntax.Source)
	return jen.Qual(gosyntax.Source, "Providers").Values(providers...)
}

func withoutSecrets(tables []standalone.Table) []standalone.Table {
	tables = slices.Clone(tables)
	for i := range tables {
		tables[i].Address.Secrets = nil
	}
	return tables
}
