package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// subtotals prints those of a variant: as locals for the only group, and otherwise as a struct for each.
type subtotals struct {
	*loop
	declarations []jen.Code
	all, own     string // the array of structs, and the pointer to one
}

func (l *loop) newSubtotals() subtotals {
	s := subtotals{loop: l}
	if l.variant.Group == nil {
		for _, subtotal := range l.variant.Subtotals {
			name := l.names.Fresh(subtotal.Name)
			s.declarations = append(s.declarations, jen.Var().Id(name).Int64())
			l.cells[subtotal] = cell{fixed(jen.Id(name)), never}
		}
		return s
	}
	s.all, s.own = l.names.Fresh("subtotals"), l.names.Fresh("subtotal")
	var fields []jen.Code
	names := gosyntax.Names{Anonymous: l.host != nil}
	for _, subtotal := range l.variant.Subtotals {
		name := names.Fresh(subtotal.Name)
		fields = append(fields, jen.Id(name).Int64())
		l.cells[subtotal] = cell{fixed(jen.Id(s.own).Dot(name)), never}
	}
	s.declarations = []jen.Code{jen.Var().Id(s.all).Index(fewGroups()).Struct(fields...)}
	return s
}

func fewGroups() *jen.Statement { return jen.Qual(gosyntax.Kernel, "FewGroups") }

// find returns the statement that points to the subtotals of the row's group. The mask spares it a bounds check.
func (s subtotals) find() []jen.Code {
	for stmt := range pipeline.All(s.variant.Body) {
		if add, ok := stmt.(*pipeline.AddTo); ok && add.Group != nil {
			index := s.cell(add.Group).value.spell().Op("&").Parens(fewGroups().Op("-").Lit(1))
			return []jen.Code{jen.Id(s.own).Op(":=&").Id(s.all).Index(index)}
		}
	}
	return nil
}

func (s subtotals) flush() []jen.Code {
	if s.variant.Group == nil {
		return s.block(s.variant.Flush)
	}
	group := s.names.Fresh("g")
	s.cells[s.variant.Group] = cell{fixed(jen.Id(group)), never}
	body := append([]jen.Code{jen.Id(s.own).Op(":=&").Id(s.all).Index(jen.Id(group))}, s.block(s.variant.Flush)...)
	return []jen.Code{jen.For(jen.Id(group).Op(":=").Range().Int32().Call(batch().Dot("Groups").Call())).Block(body...)}
}

func (l *loop) addTo(s *pipeline.AddTo) []jen.Code {
	if c, ok := s.Value.(pipeline.Const); ok && c.V.Int64() == 1 {
		return []jen.Code{l.cells[s.Subtotal].value.spell().Op("++")}
	}
	return []jen.Code{l.cells[s.Subtotal].value.spell().Op("+=").Add(l.cell(s.Value).value.spell())}
}
