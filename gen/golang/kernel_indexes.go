package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// kernelIndexes spells the numbers by which the kernels of one pipeline find slots, arguments, types and sites.
// They are constants, which each function declares for itself. A plugin has no names, and gets the numbers.
type kernelIndexes struct {
	// scope has all those names, which a function's variables must leave alone.
	scope                     *gosyntax.Names
	slots, args, types, sites []string

	used   []string
	values map[string]int
}

func (n *programNames) kernelIndexes(id program.PipelineID) *kernelIndexes {
	x := &kernelIndexes{scope: &gosyntax.Names{Outer: n.forKernels}, args: n.args, types: n.types, sites: n.sites}
	for slot := range program.Slot(len(n.Program.Pipelines[id].Slots)) {
		x.slots = append(x.slots, x.scope.Fresh(n.slotLabelIn(id, slot, x.scope, " slot")))
	}
	return x
}

func (x *kernelIndexes) slot(i program.Slot) jen.Code { return x.spell(x.slots, int(i)) }
func (x *kernelIndexes) arg(i program.Arg) jen.Code   { return x.spell(x.args, int(i)) }
func (x *kernelIndexes) site(i program.Site) jen.Code { return x.spell(x.sites, int(i)) }
func (x *kernelIndexes) typeAt(i int) jen.Code        { return x.spell(x.types, i) }

func (x *kernelIndexes) spell(names []string, i int) jen.Code {
	name := at(names, i)
	if name == "" {
		return jen.Lit(i)
	}
	if _, known := x.values[name]; !known {
		x.used = append(x.used, name)
		x.values[name] = i
	}
	return jen.Id(name)
}

// declaring returns the body of a function, after the constants that printing it has used.
func (x *kernelIndexes) declaring(printBody func() []jen.Code) []jen.Code {
	x.used = nil
	x.values = map[string]int{}
	body := printBody()
	return append(constantsOf(x.used, func(i int) int { return x.values[x.used[i]] }, jen.Null()), body...)
}
