package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// CorePackages are those of which a plugin has its own copy. Sharing one with the host would tie the plugin to
// exactly how the host was built.
var CorePackages = []string{
	gosyntax.Types, gosyntax.Decimal, gosyntax.Value, gosyntax.Runtime + "/sqlerr", gosyntax.Vector, gosyntax.Kernel,
	gosyntax.Fn, gosyntax.Fn + "/op", gosyntax.Fn + "/agg",
}

func inCore(importPath string) bool { return slices.Contains(CorePackages, importPath) }

// LinkSymbol names a plugin's one export, a func(host []unsafe.Pointer) unsafe.Pointer. It takes a pointer to each
// of the host's functions, and returns a pointer to a [][]kernel.Func: the kernels of each query. The copy's types
// are not the host's, but they are compiled from the same source by the same compiler, so their layouts are.
const LinkSymbol = "Link"

// Plugin is the source of a plugin's main package.
type Plugin struct {
	Source []byte
	// Host lists the functions that it must be given.
	Host []pipeline.Instance
}

// NewPlugin returns the plugin that holds the kernels of the queries.
func NewPlugin(queries ...*pipeline.Query) (Plugin, error) {
	f := NewFile("", "main")
	f.host = &hostFuncs{}
	f.NoFormat = true
	// The source is the key to the plugin's cache, so it has no word of the query's.
	f.indexes = &kernelIndexes{scope: &gosyntax.Names{Outer: f.Names, Anonymous: true}}
	f.Names.Reserve(LinkSymbol, "host", "kernels")
	tables := make([]jen.Code, len(queries))
	for i, q := range queries {
		for _, called := range q.Functions() {
			f.use(called.Go.Package)
		}
		var names []string
		for _, k := range q.Kernels {
			name := f.Names.Fresh(pluginKernelLabel(k))
			f.kernel(name, k)
			names = append(names, name)
		}
		tables[i] = kernelTable(names)
	}
	f.Var().Id("kernels").Op("=").Index().Index().Qual(gosyntax.Kernel, "Func").Add(gosyntax.Lines(tables...))
	pointer := jen.Qual("unsafe", "Pointer")
	var link []jen.Code
	for i, instance := range f.host.instances {
		f.Var().Id(f.host.names[i]).Add(signature(instance))
		link = append(link, jen.Id(f.host.names[i]).Op("=*").Parens(jen.Op("*").Add(signature(instance))).Call(jen.Id("host").Index(jen.Lit(i))))
	}
	link = append(link, jen.Return(pointer.Clone().Call(jen.Op("&").Id("kernels"))))
	f.Func().Id(LinkSymbol).Params(jen.Id("host").Index().Add(pointer)).Add(pointer).Block(link...)
	source, err := f.Source()
	return Plugin{source, f.host.instances}, err
}

func kernelTable(names []string) jen.Code {
	items := make([]jen.Code, len(names))
	for i, name := range names {
		items[i] = jen.Id(name)
	}
	return jen.Index().Qual(gosyntax.Kernel, "Func").Add(gosyntax.Lines(items...))
}

// hostFuncs are the functions that a plugin calls through variables.
type hostFuncs struct {
	instances []pipeline.Instance
	names     []string
}

func (h *hostFuncs) variable(f *File, instance pipeline.Instance) string {
	at := slices.IndexFunc(h.instances, func(known pipeline.Instance) bool {
		return known.Func.Go == instance.Func.Go && known.TypeArgs == instance.TypeArgs
	})
	if at < 0 {
		// No local has an underscore after a letter, so none that was named before can hide the variable.
		name := "host_" + f.Names.Fresh("func "+instance.Func.Go.Name)
		at = len(h.instances)
		h.instances = append(h.instances, instance)
		h.names = append(h.names, name)
	}
	return h.names[at]
}

// signature spells the type of a function. That of an aggregate, which is a closure, starts with the states and a group.
func signature(f pipeline.Instance) jen.Code {
	g := f.Func.Go
	params := make([]jen.Code, len(g.Params))
	for i, param := range g.Params {
		params[i] = paramType(param, f.TypeArgs)
		if g.Variadic && i == len(params)-1 {
			params[i] = jen.Op("...").Add(params[i])
		}
	}
	if g.Aggregate {
		return jen.Func().Params(append([]jen.Code{jen.Qual(gosyntax.Kernel, "StateSlice"), jen.Int32()}, params...)...).Error()
	}
	results := []jen.Code{gosyntax.Type(f.TypeArgs.Resolve(g.Result))}
	if g.MayBeNull {
		results = append(results, jen.Bool())
	}
	if g.MayFail {
		results = append(results, jen.Error())
	}
	return jen.Func().Params(params...).Params(results...)
}

func paramType(param ir.GoParam, typeArgs ir.TypeArgs) jen.Code {
	switch {
	case param.Role == ir.Context:
		return jen.Op("*").Qual(gosyntax.Fn, "Context")
	case param.Role != ir.Argument:
		return jen.Op("*").Qual(gosyntax.Types, "Type")
	case param.Optional:
		return jen.Qual(gosyntax.Value, "Opt").Types(gosyntax.Type(typeArgs.Resolve(param.Type)))
	default:
		return gosyntax.Type(typeArgs.Resolve(param.Type))
	}
}
