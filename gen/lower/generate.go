package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// zippedArrays returns the arguments of a zip, whose structs need not be built, or else nil.
func zippedArrays(array ir.Expr) []ir.Expr {
	if zip, ok := array.(*ir.Call); ok && zip.Func.Name == ir.Zip {
		return zip.Args
	}
	return nil
}

// onlyElement returns that of an array which always has just one, as json_tuple's has, or nil.
// It must not matter whether the element is computed, since nothing may read it.
func onlyElement(array ir.Expr) ir.Expr {
	call, ok := array.(*ir.Call)
	if !ok || call.Func.Name != "$array" || len(call.Args) != 1 || ir.MayFail(call) || !ir.Deterministic(call) {
		return nil
	}
	return call.Args[0]
}

func (l *lowerer) generate(n *ir.Generate) *stream {
	if element := onlyElement(n.Array); element != nil {
		return l.produce(n.Input).project([]ir.Named{{Column: n.Position, Expr: ir.Int(0)}, {Column: n.Element, Expr: element}})
	}
	arrays := zippedArrays(n.Array)
	zipped := true
	if len(arrays) == 0 {
		arrays = []ir.Expr{n.Array}
		zipped = false
	}
	for _, array := range arrays {
		if column, ok := array.(*ir.Column); ok {
			l.exploded[column] = true
		}
	}
	s := l.produce(n.Input)
	step := program.Unnest{Outer: n.Outer}
	if call, ok := n.Array.(*ir.Call); ok && call.Func.Has(ir.YieldsRows) {
		unshared := *call.Func
		unshared.Traits |= ir.Volatile // a stream is read once
		step.Lists = []program.Slot{s.slotOf(s.apply(s.applicationOf(call.Span, &unshared, call.Args, call.T)), call.T)}
		step.Streamed = true
		step.Site = s.Site(call.Span)
	} else {
		for _, array := range arrays {
			step.Lists = append(step.Lists, s.listSlot(array))
		}
	}
	position := s.input(n.Position.Name, n.Position.T, n.Outer)
	var elements []pipeline.Operand
	for _, array := range arrays {
		element := s.input(n.Element.Name, array.Type().Elem, n.Outer || len(arrays) > 1 || array.Type().ElemNullable)
		elements = append(elements, element)
		step.Elements = append(step.Elements, element.Slot)
	}
	step.Position = position.Slot
	s.add(step, "unnest "+n.Array.Format(&s.printer))
	s.row[n.Position] = position
	s.row[n.Element] = elements[0]
	if zipped {
		s.row[n.Element] = s.zippedStruct(n, position, elements)
		s.unpacked[n.Element] = elements
	}
	return s
}

// zippedStruct builds an element of a zip. The statements are dropped if only its fields are read.
func (s *stream) zippedStruct(n *ir.Generate, position pipeline.Operand, fields []pipeline.Operand) pipeline.Operand {
	t := n.Element.T
	build := func() pipeline.Operand { return s.op("$struct", t, fields...) }
	if !n.Outer {
		return build()
	}
	return s.choose(t, s.isNull(position), func() pipeline.Operand { return null(t) }, build)
}

// listSlot returns the slot of an array that is about to be unnested: that of its child column, if the scan gives one.
// A probe may put rows aside, where a span would outlive the column.
func (s *stream) listSlot(array ir.Expr) program.Slot {
	probes := func(step pipeline.Step) bool {
		_, isProbe := step.Runtime.(program.Probe)
		return isProbe
	}
	column, _ := array.(*ir.Column)
	if slot, ok := s.childColumns[column]; ok && !slices.ContainsFunc(s.steps, probes) {
		return slot
	}
	return s.slotOf(s.expr(array), array.Type())
}
