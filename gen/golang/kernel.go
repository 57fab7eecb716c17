package golang

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func mayBeSlow(body []pipeline.Stmt) bool {
	for stmt := range pipeline.All(body) {
		switch s := stmt.(type) {
		case *pipeline.Call:
			if s.Func.Go.MayBeSlow() {
				return true
			}
		case *pipeline.Accumulate:
			if s.Func.Go.MayBeSlow() {
				return true
			}
		default:
		}
	}
	return false
}

func batch() *jen.Statement { return jen.Id("b") }

// loop prints one variant of a kernel.
type loop struct {
	*File
	variant *pipeline.Variant
	reads   map[*pipeline.Var]int // how many statements read each variable
	// wasUsed is what the last attempt found to be used. Go refuses a variable that is not.
	wasUsed, used map[string]bool

	names    *gosyntax.Names
	cells    map[pipeline.Operand]cell
	states   map[int]*term
	prologue []local
}

// local is a variable that is defined before the loop, if it is used.
type local struct {
	name string
	init *term
}

// loop returns the body of a kernel's function. What a statement needs declared is known only once the later ones
// are printed, so it prints until an attempt learns nothing new.
func (f *File) loop(v *pipeline.Variant) []jen.Code {
	l := &loop{File: f, variant: v, reads: map[*pipeline.Var]int{}}
	l.countReads(v.Body)
	l.countReads(v.Flush)
	for {
		l.wasUsed = l.used
		l.used = map[string]bool{}
		if body := l.attempt(); maps.Equal(l.used, l.wasUsed) {
			return body
		}
	}
}

func (l *loop) countReads(block []pipeline.Stmt) {
	for _, stmt := range block {
		if branch, ok := stmt.(*pipeline.If); ok && branch.Predicated != nil {
			l.countReads(branch.Predicated)
			continue
		}
		for _, operand := range pipeline.Operands(stmt) {
			if v, ok := operand.(*pipeline.Var); ok {
				l.reads[v]++
			}
		}
		for _, nested := range pipeline.Blocks(stmt) {
			l.countReads(nested)
		}
	}
}

func (l *loop) attempt() (body []jen.Code) {
	l.names = &gosyntax.Names{Outer: l.indexes.scope}
	l.cells = map[pipeline.Operand]cell{}
	l.states = map[int]*term{}
	l.prologue = nil
	l.names.Reserve("b", "i", "kept", "err", "v")
	load := l.reading()
	subtotals := l.newSubtotals()
	perRow, filters := l.rowBody()
	perRow = append(subtotals.find(), perRow...)
	perRow = append(load(), perRow...)
	flush := subtotals.flush()
	if mayBeSlow(l.variant.Body) {
		perRow = slices.Insert(perRow, 0, returnIfStopped())
	}
	for _, variable := range slices.Backward(l.prologue) { // spelling one may use those before it
		if l.used[variable.name] {
			body = append(body, jen.Id(variable.name).Op(":=").Add(variable.init.spell()))
		}
	}
	slices.Reverse(body)
	body = append(body, subtotals.declarations...)
	header := jen.For(jen.Range().Add(batch()).Dot("Rows"))
	if l.used["i"] {
		header = jen.For(jen.List(jen.Id("_"), jen.Id("i")).Op(":=").Range().Add(batch()).Dot("Rows"))
	}
	if len(l.prologue) > 0 && l.used["i"] {
		perRow = slices.Insert(perRow, 0, jen.Code(jen.Id("i").Op("&=").Qual(gosyntax.Vector, "Mask")))
	}
	if filters {
		body = append(body, jen.Id("kept").Op(":=").Lit(0), header.Block(perRow...),
			batch().Dot("Rows").Op("=").Add(batch()).Dot("Kept").Index(jen.Op(":").Id("kept")))
	} else {
		body = append(body, header.Block(perRow...))
	}
	return append(append(body, flush...), jen.Return(jen.Nil()))
}

// reading gives each read its cell. Where a row changes several states, its values are loaded before the first of them,
// or each load would wait to be sure that no store is in its way. The result gives those loads, once it is known which are used.
func (l *loop) reading() (load func() []jen.Code) {
	stores := 0
	for stmt := range pipeline.All(l.variant.Body) {
		switch s := stmt.(type) {
		case *pipeline.Accumulate:
			stores++
		case *pipeline.AddTo:
			stores += vector.Count(s.Group != nil)
		default:
		}
	}
	var names []string
	var elements []*term
	for _, v := range l.variant.Reads {
		isSet := pipeline.IsSet(l.variant.Body, v)
		if stores < 2 || isSet || v.Type.Layout() == types.StringLayout || len(names) == maxLoadedFirst {
			l.cells[v] = l.slot(v, v.Name, v.Nullable, isSet)
			continue
		}
		c := l.slot(v, v.Name+" column", v.Nullable, false)
		name := l.names.Fresh(v.Name)
		names = append(names, name)
		elements = append(elements, c.value)
		l.cells[v] = cell{l.use(name), c.null}
	}
	return func() (code []jen.Code) {
		for i, name := range names {
			if l.used[name] {
				code = append(code, jen.Id(name).Op(":=").Add(elements[i].spell()))
			}
		}
		return code
	}
}

// maxLoadedFirst is about how many values stay in registers.
const maxLoadedFirst = 6

// rowBody returns what is done for each row, and whether that drops some. Filters that end the body do not branch:
// the row is always noted, and counted only if it passes.
func (l *loop) rowBody() (code []jen.Code, filters bool) {
	var pending []*term
	for _, stmt := range l.variant.Body {
		if filter, ok := stmt.(*pipeline.Filter); ok {
			pending = append(pending, l.cell(filter.Cond).value)
			filters = true
		} else if printed := l.stmt(stmt); len(printed) > 0 {
			if len(pending) > 0 {
				code = append(code, jen.If(not(logical("&&", pending...)).spell()).Block(jen.Continue()))
			}
			code = append(code, printed...)
			pending = nil
		}
	}
	if !filters {
		return code, false
	}
	code = append(code, batch().Dot("Kept").Index(jen.Id("kept").Op("&").Qual(gosyntax.Vector, "Mask")).Op("=").Add(l.use("i").spell()))
	if len(pending) == 0 {
		return append(code, jen.Id("kept").Op("++")), true
	}
	return append(code, jen.Id("kept").Op("+=").Add(count(logical("&&", pending...)).spell())), true
}

func (l *loop) use(name string) *term {
	return primary(func() *jen.Statement {
		l.used[name] = true
		return jen.Id(name)
	}).keyed(name)
}

// hoist returns a variable that is set once, before the loop.
func (l *loop) hoist(name string, init jen.Code) *term {
	return l.hoistTerm(name, fixed(jen.Add(init)))
}

func (l *loop) hoistTerm(name string, init *term) *term {
	name = l.names.Fresh(name)
	l.prologue = append(l.prologue, local{name, init})
	return l.use(name)
}

// slot returns the row's place in v's vector, whose values take that name.
func (l *loop) slot(v *pipeline.Var, name string, nullable, written bool) cell {
	element := func(array *term) *term {
		return primary(func() *jen.Statement { return array.spell().Index(l.use("i").spell()) }).keyed("[]", array)
	}
	slot := l.indexes.slot(v.Slot)
	nulls := "Nulls"
	c := cell{element(l.hoist(name, jen.Qual(gosyntax.Kernel, "Values").Types(gosyntax.Type(goTypeOf(v))).Call(batch(), slot))), never}
	if written {
		nulls = "WriteNulls"
	}
	if nullable {
		c.null = element(l.hoist(v.Name+" null", batch().Dot(nulls).Call(slot)))
	}
	return c
}

func (l *loop) cell(operand pipeline.Operand) cell {
	if c, ok := l.cells[operand]; ok {
		return c
	}
	c := cell{null: never}
	switch operand := operand.(type) {
	case pipeline.Const:
		code, untyped := constant(operand)
		c.value = fixed(code).keyed(constantKey(operand, untyped))
		if operand.Type.Layout() == types.BoolLayout {
			c.value = map[bool]*term{true: always, false: never}[!operand.Null && operand.V == "\x01"]
		} else {
			c.value.untyped = untyped
		}
		if operand.Null {
			c.null = always
		}
	case *pipeline.Param:
		// Jennifer extends a statement in place, even beneath its clones, so each use spells its own.
		bound := func() *jen.Statement { return batch().Dot("Params").Index(l.indexes.arg(operand.Arg)) }
		read := jen.Qual(gosyntax.Kernel, "Param").Types(gosyntax.Type(goTypeOf(operand))).Call(batch(), l.indexes.arg(operand.Arg))
		if operand.Type.Layout() == types.StringLayout {
			read = jen.String().Call(bound().Dot("V"))
		}
		c.value = l.hoist(operand.Name, read)
		if operand.Nullable {
			c.null = l.hoist(operand.Name+" null", bound().Dot("Null"))
		}
	case *pipeline.Var:
	}
	l.cells[operand] = c
	return c
}

// constantKey is the same for an integer of any width, since Go spells those alike.
func constantKey(c pipeline.Const, untyped bool) string {
	if untyped && c.Type.Layout().IsInteger() {
		return fmt.Sprint(c.V.Int64())
	}
	return strconv.Quote(string(c.V))
}
