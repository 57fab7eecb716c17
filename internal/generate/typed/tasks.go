package typed

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Tasks returns a file for the package that makes any program which links it run a task of the stages, and exit.
// It may be called again, with other stages.
func (p *Printer) Tasks(stages []*pipeline.Query, sources []source.Address) ([]byte, error) {
	scope := newPackageScope(p.scope.pkg)
	adapters := newAdapterPrinter(scope)
	for g, a := range p.adapters.byFunc {
		scope.names.Reserve(g.Name)
		adapters.byFunc[g] = &adapter{packageScope: scope, user: a.user, goFunc: g}
	}
	scope.reserveNames()
	blame := jen.Qual(preparedPath, "Adapters").Call(adapters.print(stages)).Dot("Blame")
	file := scope.gen.NewFile()
	file.Add(adapters.body)
	run := file.Tasks(stages, sources, blame)
	file.Func().Id("init").Params().Block(run)
	return file.Source()
}
