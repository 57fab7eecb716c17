package typed

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
)

// noteParamsOf gives the parameters among the operands of e the origins of what they stand beside.
func (o origins) noteParamsOf(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Compare:
		o.pair(e.Left, e.Right)
	case *ir.In:
		input := o.of(e.Input)
		for _, item := range e.List {
			o.note(item, input)
			o.note(e.Input, o.of(item).picked())
		}
	case *ir.Subquery:
		for i, value := range e.Values {
			column := e.Plan.Output()[i]
			o.note(value, o.of(column).picked())
			o.note(column, o.of(value).picked())
		}
	case *ir.Coalesce, *ir.Case, *ir.WindowCall:
		o.note(e, o.of(e))
	case *ir.Call:
		o.noteArguments(e)
	}
}

func (o origins) noteArguments(call *ir.Call) {
	args := call.Args
	if a := o.adapters[call.Func.Go]; a != nil {
		for i, arg := range args {
			o.note(arg, origin{shape: a.user.ParamFor(i).Shape})
		}
		return
	}
	switch call.Func.Name {
	case ir.InSet:
		o.note(args[1], origin{parts: []origin{o.of(args[0])}})
	case "$array_contains", "$array_position", "$array_remove":
		o.note(args[0], nested(o.of(args[1])))
		o.note(args[1], o.of(args[0]).part(elementPart))
	case "$arrays_overlap", "$array_except":
		o.pair(args[0], args[1])
	case "$lookup":
		o.note(args[1], o.of(args[0]).part(keyPart))
	default:
		o.note(call, o.of(call))
	}
}

// pair is for two values that are compared, which may be rows such as (ts, id).
func (o origins) pair(left, right ir.Expr) {
	o.note(left, o.of(right))
	o.note(right, o.of(left))
}

// note gives an origin to the parameters whose values e has or holds.
func (o origins) note(e ir.Expr, from origin) {
	if param, ok := e.(*ir.Param); ok {
		o.params[param.Name] = firstOf(o.params[param.Name], from)
		return
	}
	if !from.hasOverride() {
		return
	}
	from = from.picked()
	o.noteEach(branchesOf(e), from)
	if text := unpadded(e); text != nil {
		o.note(text, from)
	}
	switch e := e.(type) {
	case *ir.Cast:
		o.note(e.Input, from.cast(e.T, e.Input.Type()))
	case *ir.Column:
		if o.columns[e].override == nil {
			o.noteEach(o.definitions[e], from)
		}
	case *ir.Call:
		o.noteParts(e, from)
	}
}

func (o origins) noteEach(exprs []ir.Expr, from origin) {
	for _, e := range exprs {
		o.note(e, from)
	}
}

// noteParts is for a call that makes a nested value of its arguments.
func (o origins) noteParts(call *ir.Call, whole origin) {
	switch call.Func.Name {
	case "$struct":
		for i, field := range call.Args {
			o.note(field, whole.part(i))
		}
	case "$array":
		o.noteEach(call.Args, whole.part(elementPart))
	case "$array_insert":
		o.note(call.Args[2], whole.part(elementPart))
	case "$map":
		for pair := range slices.Chunk(call.Args, 2) {
			o.note(pair[0], whole.part(keyPart))
			o.note(pair[1], whole.part(valuePart))
		}
	}
}

// firstOf returns the types that a parameter gets: the first that is found for it, and for each of its parts.
func firstOf(known, found origin) origin {
	first := origin{shape: cmp.Or(known.shape, found.shape), override: cmp.Or(known.override, found.override)}
	for i := range max(len(known.parts), len(found.parts)) {
		first.parts = append(first.parts, firstOf(known.part(i), found.part(i)))
	}
	return first
}
