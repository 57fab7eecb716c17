package golang

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// kernel adds a function for each variant of k. The one with the kernel's own name tests the guards of the others,
// and then has the loop that serves any batch.
func (f *File) kernel(name string, k *pipeline.Kernel) {
	declare := func(name string, printBody func() []jen.Code) {
		f.Func().Id(name).Params(jen.Id("b").Op("*").Qual(gosyntax.Kernel, "Batch")).Error().Block(f.indexes.declaring(printBody)...)
		f.Line()
	}
	special := k.Variants[:len(k.Variants)-1]
	general := k.Variants[len(k.Variants)-1]
	names := make([]string, len(special))
	for i, v := range special {
		names[i] = f.indexes.scope.FreshAfter(name, describeGuard(v.Guard))
		f.Names.Reserve(names[i])
	}
	declare(name, func() []jen.Code { return append(f.dispatch(special, names), f.loop(general)...) })
	for i, v := range special {
		f.comment(names[i] + " does the same faster, for a batch with " + explainGuard(v.Guard) + ".")
		declare(names[i], func() []jen.Code { return f.loop(v) })
	}
}

func describeGuard(g pipeline.Guard) string {
	switch {
	case g.FewGroups:
		return "FewGroups"
	case len(g.Small) > 0:
		return "Small" + ir.If(len(g.NotNull) > 0, "NotNull")
	default:
		return "NotNull"
	}
}

func explainGuard(g pipeline.Guard) string {
	var needs []string
	if len(g.NotNull) > 0 {
		needs = append(needs, "no NULLs")
	}
	if len(g.Small) > 0 {
		needs = append(needs, "numbers that cannot overflow")
	}
	if g.FewGroups {
		needs = append(needs, "few groups")
	}
	return strings.Join(needs, " and ")
}

// dispatch returns the statements that call the first variant whose guard holds. Neighbours that need the same
// reads to have no NULL share that test, and the magnitudes that they measure.
func (f *File) dispatch(variants []*pipeline.Variant, names []string) (code []jen.Code) {
	for len(variants) > 0 {
		notNull := variants[0].NotNull
		guards := &guards{indexes: f.indexes, names: &gosyntax.Names{Outer: f.indexes.scope}, measured: map[pipeline.Operand]*term{}}
		guards.names.Reserve("b")
		for len(variants) > 0 && slices.Equal(variants[0].NotNull, notNull) {
			guards.call(variants[0].Guard, names[0])
			variants = variants[1:]
			names = names[1:]
		}
		if len(notNull) == 0 {
			code = append(code, jen.Block(guards.code...))
			continue
		}
		slots := make([]jen.Code, len(notNull))
		for i, v := range notNull {
			slots[i] = f.indexes.slot(v.Slot)
		}
		code = append(code, jen.If(jen.Op("!").Add(batch()).Dot("HasNulls").Call(slots...)).Block(guards.code...))
	}
	return code
}

// guards is the tests of some variants.
type guards struct {
	indexes  *kernelIndexes
	names    *gosyntax.Names
	measured map[pipeline.Operand]*term
	code     []jen.Code
}

func (g *guards) call(guard pipeline.Guard, name string) {
	var terms []*term
	if guard.FewGroups {
		terms = append(terms, fixed(batch().Dot("HasFewGroups").Call()))
	}
	for _, m := range guard.Small {
		terms = append(terms, binary("<", g.magnitude(m), fixed(jen.Qual(gosyntax.Kernel, "Small"))))
	}
	call := jen.Return(jen.Id(name).Call(batch()))
	if len(terms) > 0 {
		call = jen.If(logical("&&", terms...).spell()).Block(call)
	}
	g.code = append(g.code, call)
}

func (g *guards) magnitude(m *pipeline.Magnitude) *term {
	switch {
	case m.Of != nil:
		return g.measure(m.Of)
	case m.Op == "":
		return fixed(integer(m.Constant))
	}
	left, right := g.magnitude(m.Left), g.magnitude(m.Right)
	if m.Op == pipeline.Greatest {
		return fixed(jen.Max(left.spell(), right.spell()))
	}
	return binary(string(m.Op), left, right)
}

func (g *guards) measure(operand pipeline.Operand) *term {
	if known := g.measured[operand]; known != nil {
		return known
	}
	var name string
	var measure jen.Code
	switch o := operand.(type) {
	case *pipeline.Var:
		name = o.Name
		measure = batch().Dot("Magnitude").Call(g.indexes.slot(o.Slot))
	case *pipeline.Param:
		name = o.Name
		measure = batch().Dot("ParamMagnitude").Call(g.indexes.arg(o.Arg))
	default: // a constant is measured when the query is compiled
	}
	name = g.names.Fresh(name + " magnitude")
	g.code = append(g.code, jen.Id(name).Op(":=").Add(measure))
	g.measured[operand] = fixed(jen.Id(name))
	return g.measured[operand]
}
