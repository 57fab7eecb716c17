package golang

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

func (l *loop) block(stmts []pipeline.Stmt) (code []jen.Code) {
	for _, stmt := range stmts {
		code = append(code, l.stmt(stmt)...)
	}
	return code
}

func (l *loop) stmt(stmt pipeline.Stmt) []jen.Code {
	switch s := stmt.(type) {
	case *pipeline.Call:
		return l.call(s)
	case *pipeline.Accumulate:
		return l.accumulate(s)
	case *pipeline.AddTo:
		return l.addTo(s)
	case *pipeline.Declare:
		return l.declare(s.Var, s.Var.Nullable)
	case *pipeline.Set:
		return l.assign(s.Var, l.cell(s.From))
	case *pipeline.If:
		if s.Predicated != nil {
			return l.block(s.Predicated)
		}
		return l.branch(l.cell(s.Cond).value, s.Then, s.Else)
	case *pipeline.While:
		test := l.block(s.Test)
		cond := l.cell(s.Cond).value
		body := append(l.block(s.Body), returnIfStopped())
		if len(test) == 0 {
			return []jen.Code{jen.For(cond.spell()).Block(body...)}
		}
		exit := jen.If(not(cond).spell()).Block(jen.Break())
		return []jen.Code{jen.For().Block(slices.Concat(test, []jen.Code{exit}, body)...)}
	case *pipeline.Filter:
		panic("a filter is within a block")
	default:
		panic(fmt.Sprintf("unknown statement %T", stmt))
	}
}

func returnIfStopped() jen.Code {
	return jen.If(batch().Dot("Stopped").Call()).Block(jen.Return(jen.Nil()))
}

func (l *loop) branch(cond *term, then, otherwise []pipeline.Stmt) []jen.Code {
	if len(then) == 0 {
		cond = not(cond)
		then = otherwise
		otherwise = nil
	}
	switch cond {
	case always:
		return l.block(then)
	case never:
		return l.block(otherwise)
	}
	code := jen.If(cond.spell()).Block(l.block(then)...)
	if rest := l.block(otherwise); len(rest) > 0 {
		code.Else().Block(rest...)
	}
	return []jen.Code{code}
}

// declare gives v a place that can be assigned to: its slot, or locals.
func (l *loop) declare(v *pipeline.Var, nullable bool) (code []jen.Code) {
	if v.Slot != pipeline.Local {
		l.cells[v] = l.slot(v, v.Name, nullable, true)
		return nil
	}
	variable := func(name string, t jen.Code) *term {
		name = l.names.Fresh(name)
		code = append(code, jen.Var().Id(name).Add(t))
		code = append(code, l.markUsed(name)...)
		local := l.use(name)
		local.local = name
		return local
	}
	c := cell{variable(v.Name, gosyntax.Type(goTypeOf(v))), never}
	if nullable {
		c.null = variable(v.Name+" null", jen.Bool())
	}
	l.cells[v] = c
	return code
}

// markUsed uses a variable that nothing else does, as happens when only its being NULL matters.
func (l *loop) markUsed(name string) []jen.Code {
	if l.wasUsed[name] {
		return nil
	}
	return []jen.Code{jen.Id("_").Op("=").Id(name)}
}

// target spells a place for assigning to, which does not count as a use of a local.
func target(place *term) *jen.Statement {
	if place.local != "" {
		return jen.Id(place.local)
	}
	return place.spell()
}

// assign sets a declared variable. Its two parts change at once, since the new value may depend on either.
func (l *loop) assign(v *pipeline.Var, from cell) []jen.Code {
	var places, values []jen.Code
	to := l.cells[v]
	if from.null != always && from.value != to.value {
		places = append(places, target(to.value))
		values = append(values, from.value.spell())
	}
	if to.null != never && from.null != to.null {
		places = append(places, target(to.null))
		values = append(values, from.null.spell())
	}
	if len(places) == 0 {
		return nil
	}
	return []jen.Code{jen.List(places...).Op("=").List(values...)}
}

// define gives an immutable variable a value that can be computed for any row.
func (l *loop) define(v *pipeline.Var, from cell, stable bool) (code []jen.Code) {
	if v.Slot != pipeline.Local {
		return append(l.declare(v, from.null != never), l.assign(v, from)...)
	}
	if stable && l.reads[v] == 1 {
		l.cells[v] = from // it is spelt where it is used
		return nil
	}
	variable := func(name string, t *term) *term {
		if t == always || t == never {
			return t
		}
		if t.untyped {
			t = convert(t, goTypeOf(v))
		}
		name = l.names.Fresh(name)
		code = append(append(code, jen.Id(name).Op(":=").Add(t.spell())), l.markUsed(name)...)
		return l.use(name)
	}
	from.value = variable(v.Name, from.value)
	if !stable || from.null.level < primaryLevel {
		from.null = variable(v.Name+" null", from.null)
	}
	l.cells[v] = from
	return code
}
