package golang

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// kernel adds k's function. A hot one gets a second, for batches with NULLs, so that the first checks for none.
func (f *File) kernel(name string, k *pipeline.Kernel) {
	var nullable []jen.Code
	for _, v := range k.Reads {
		if v.Nullable && !isSetIn(k, v) {
			nullable = append(nullable, jen.Lit(int(v.Slot)))
		}
	}
	declare := func(name string, body ...jen.Code) {
		f.Func().Id(name).Params(jen.Id("b").Op("*").Qual(gosyntax.Kernel, "Batch")).Error().Block(body...)
		f.Line()
	}
	if !k.Hot || len(nullable) == 0 {
		declare(name, f.loop(k, true)...)
		return
	}
	general := f.Names.Fresh(name + " with nulls")
	dispatch := jen.If(batch().Dot("HasNulls").Call(nullable...)).Block(jen.Return(jen.Id(general).Call(batch())))
	declare(name, append([]jen.Code{dispatch}, f.loop(k, false)...)...)
	declare(general, f.loop(k, true)...)
}

func isSetIn(k *pipeline.Kernel, v *pipeline.Var) bool {
	for stmt := range pipeline.All(k.Body) {
		if set, ok := stmt.(*pipeline.Set); ok && set.Var == v {
			return true
		}
	}
	return false
}

func mayBeSlow(k *pipeline.Kernel) bool {
	for stmt := range pipeline.All(k.Body) {
		switch s := stmt.(type) {
		case *pipeline.Call:
			if s.Func.Go.MayBeSlow() {
				return true
			}
		case *pipeline.Accumulate:
			if s.Func.Go.MayBeSlow() {
				return true
			}
		}
	}
	return false
}

func batch() *jen.Statement { return jen.Id("b") }

// loop prints one variant of a kernel.
type loop struct {
	*File
	kernel *pipeline.Kernel
	reads  map[*pipeline.Var]int // how many statements read each variable
	// mayBeNull holds the mutable variables to which this variant assigns what may be NULL.
	mayBeNull map[*pipeline.Var]bool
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
	init jen.Code
}

// loop returns the body of a kernel's function. What a statement needs declared is known only once the later ones
// are printed, so it prints until an attempt learns nothing new.
func (f *File) loop(k *pipeline.Kernel, inputsMayBeNull bool) []jen.Code {
	l := &loop{File: f, kernel: k, reads: map[*pipeline.Var]int{}, mayBeNull: map[*pipeline.Var]bool{}}
	for stmt := range pipeline.All(k.Body) {
		for _, operand := range pipeline.Operands(stmt) {
			if v, ok := operand.(*pipeline.Var); ok {
				l.reads[v]++
			}
		}
	}
	for {
		known := len(l.mayBeNull)
		l.wasUsed, l.used = l.used, map[string]bool{}
		if body := l.attempt(inputsMayBeNull); known == len(l.mayBeNull) && maps.Equal(l.used, l.wasUsed) {
			return body
		}
	}
}

func (l *loop) attempt(inputsMayBeNull bool) (body []jen.Code) {
	l.names, l.cells, l.states, l.prologue = &gosyntax.Names{Outer: l.Names}, map[pipeline.Operand]cell{}, map[int]*term{}, nil
	l.names.Reserve("b", "i", "kept", "err", "ok", "v")
	for _, v := range l.kernel.Reads {
		sets := isSetIn(l.kernel, v)
		l.cells[v] = l.slot(v, v.Nullable && (inputsMayBeNull || sets), sets)
	}
	findGroup := l.groupOnce()
	perRow, filters := l.rowBody()
	perRow = append(findGroup(), perRow...)
	if mayBeSlow(l.kernel) {
		perRow = slices.Insert(perRow, 0, returnIfStopped())
	}
	for _, variable := range l.prologue {
		if l.used[variable.name] {
			body = append(body, jen.Id(variable.name).Op(":=").Add(variable.init))
		}
	}
	header := jen.For(jen.Range().Add(batch()).Dot("Rows"))
	if l.used["i"] {
		header = jen.For(jen.List(jen.Id("_"), jen.Id("i")).Op(":=").Range().Add(batch()).Dot("Rows"))
	}
	if len(l.prologue) > 0 && l.used["i"] {
		perRow = slices.Insert(perRow, 0, jen.Code(jen.Id("i").Op("&=").Qual(gosyntax.Vector, "Mask")))
	}
	if !filters {
		return append(body, header.Block(perRow...), jen.Return(jen.Nil()))
	}
	return append(body, jen.Id("kept").Op(":=").Lit(0), header.Block(perRow...),
		batch().Dot("Rows").Op("=").Add(batch()).Dot("Kept").Index(jen.Op(":").Id("kept")), jen.Return(jen.Nil()))
}

// groupOnce has the row's group read into a variable, or Go would read it again after each write to a state.
// Its result gives the statement, once it is known whether that is used.
func (l *loop) groupOnce() func() []jen.Code {
	for stmt := range pipeline.All(l.kernel.Body) {
		if add, ok := stmt.(*pipeline.Accumulate); ok && add.Group != nil && l.reads[add.Group] > 1 {
			stored, name := l.cells[add.Group], l.names.Fresh("g")
			l.cells[add.Group] = cell{l.use(name), never}
			return func() []jen.Code {
				if !l.used[name] {
					return nil
				}
				return []jen.Code{jen.Id(name).Op(":=").Add(stored.value.spell())}
			}
		}
	}
	return func() []jen.Code { return nil }
}

// rowBody returns what is done for each row, and whether that drops some. Filters that end the body do not branch:
// the row is always noted, and counted only if it passes.
func (l *loop) rowBody() (code []jen.Code, filters bool) {
	var pending []*term
	for _, stmt := range l.kernel.Body {
		if filter, ok := stmt.(*pipeline.Filter); ok {
			pending, filters = append(pending, l.cell(filter.Cond).value), true
		} else if printed := l.stmt(stmt); len(printed) > 0 {
			if len(pending) > 0 {
				code = append(code, jen.If(not(logical("&&", pending...)).spell()).Block(jen.Continue()))
			}
			code, pending = append(code, printed...), nil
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
	})
}

// hoist returns a variable that is set once, before the loop.
func (l *loop) hoist(name string, init jen.Code) *term {
	name = l.names.Fresh(name)
	l.prologue = append(l.prologue, local{name, init})
	return l.use(name)
}

// slot returns the row's place in v's vector.
func (l *loop) slot(v *pipeline.Var, nullable, written bool) cell {
	element := func(array *term) *term {
		return primary(func() *jen.Statement { return array.spell().Index(l.use("i").spell()) })
	}
	slot, nulls := jen.Lit(int(v.Slot)), "Nulls"
	c := cell{element(l.hoist(v.Name, jen.Qual(gosyntax.Kernel, "Values").Types(gosyntax.Type(goTypeOf(v))).Call(batch(), slot))), never}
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
		if c.value = fixed(code); operand.Type.Layout() == types.BoolLayout {
			c.value = map[bool]*term{true: always, false: never}[!operand.Null && operand.V == "\x01"]
		} else {
			c.value.untyped = untyped
		}
		if operand.Null {
			c.null = always
		}
	case *pipeline.Param:
		// Jennifer extends a statement in place, even beneath its clones, so each use spells its own.
		bound := func() *jen.Statement { return batch().Dot("Params").Index(jen.Lit(int(operand.Arg))) }
		read := jen.Qual(gosyntax.Kernel, "Param").Types(gosyntax.Type(goTypeOf(operand))).Call(batch(), jen.Lit(int(operand.Arg)))
		if operand.Type.Layout() == types.StringLayout {
			read = jen.String().Call(bound().Dot("V"))
		}
		if c.value = l.hoist(operand.Name, read); operand.Nullable {
			c.null = l.hoist(operand.Name+" null", bound().Dot("Null"))
		}
	}
	l.cells[operand] = c
	return c
}
