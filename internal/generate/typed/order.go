package typed

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// order is the type and the constants for the parameter of a sqlc.order.
type order struct {
	param     program.Param
	typeName  string
	constants []string // one for each choice
}

// orders returns those of a query. The constants of any but the first have their parameter's name in them too.
func (q Query) orders() (all []order) {
	for _, param := range q.Lowered.Program.Params {
		if param.Choices == nil {
			continue
		}
		o := order{param: param, typeName: q.Name + fieldName(param.Name)}
		prefix := q.Name
		if len(all) > 0 {
			prefix = o.typeName
		}
		for directions := range slices.Chunk(param.Choices, 2) {
			stem := prefix + "By" + fieldName(directions[0])
			o.constants = append(o.constants, stem+"Asc", stem+"Desc")
		}
		all = append(all, o)
	}
	return all
}

func (o order) names() []string { return append([]string{o.typeName}, o.constants...) }

// declareOrder declares the type and its constants.
func (p *methodPrinter) declareOrder(o order) goType {
	declare(p.structs.to, jen.Type().Id(o.typeName).String(),
		o.typeName+" is an order of [Queries."+p.query.Name+"]. The zero value is ["+o.constants[0]+"].")
	declare(p.structs.to, jen.Const().DefsFunc(func(block *jen.Group) {
		for i, name := range o.constants {
			block.Id(name).Id(o.typeName).Op("=").Lit(o.param.Choices[i])
		}
	}), "The values of ["+o.typeName+"].")
	return named(p.pkg.Path, o.typeName, gotype.String)
}
