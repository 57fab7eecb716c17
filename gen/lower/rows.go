package lower

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func (s *stream) project(items []ir.Named) *stream {
	for _, item := range items {
		operand := s.expr(item.Expr)
		if _, passed := item.Expr.(*ir.Column); !passed {
			if v, ok := operand.(*pipeline.Var); ok && v.Slot == pipeline.Local {
				v.Name = item.Column.Name
			}
			s.note("compute " + item.Column.Format(&s.printer))
		}
		s.row[item.Column] = operand
	}
	return s
}

func (s *stream) limit(count, offset ir.Expr) *stream {
	counter := s.declare(program.Counter{})
	var where ir.Span
	for _, amount := range []ir.Expr{count, offset} {
		if _, isLiteral := amount.(*ir.Literal); amount != nil && !isLiteral {
			where = where.Cover(amount.Where())
		}
	}
	s.add(program.Limit{Counter: counter, Offset: s.optionalArg(offset), Count: s.optionalArg(count), Site: s.Site(where)}, "limit")
	s.states = append(s.states, counter)
	for _, root := range s.roots {
		root.Serial = true
	}
	return s
}

// openMerge starts a pipeline that others feed, so that the steps after a union exist once.
func (l *lowerer) openMerge(name string, columns []*ir.Column) *stream {
	to := l.open(name, nil)
	to.note("take the rows of " + name)
	for _, c := range columns {
		to.reads(c, false)
	}
	return to
}

// feed passes the values of exprs to another pipeline, as its columns.
func (s *stream) feed(to *stream, columns []*ir.Column, exprs []ir.Expr) {
	step := program.Feed{Pipeline: to.id}
	for i, e := range exprs {
		operand := s.fedValue(e, columns[i].T)
		input := to.row[columns[i]].(*pipeline.Var)
		input.Nullable = input.Nullable || operand.MayBeNull()
		step.Columns = append(step.Columns, s.slotFor(columns[i].Name, operand, columns[i].T))
	}
	s.add(step, "feed "+to.name)
}

// fedValue gives a NULL one slot for each type, however many grouping sets feed it in however many columns.
func (s *stream) fedValue(e ir.Expr, t *types.Type) pipeline.Operand {
	if !ir.IsNullLiteral(e) {
		return s.expr(e)
	}
	return s.once("null "+describeType(t), func() pipeline.Operand {
		v := s.variable("value", t)
		s.set(v, null(t))
		return v
	})
}

// absorb makes a pipeline that has fed its last part of what runs for s.
func (s *stream) absorb(feeder *stream) {
	s.stages = append(s.stages, feeder.stages...)
	s.roots = append(s.roots, feeder.roots...)
	s.states = append(s.states, feeder.states...)
	s.hot = s.hot || feeder.hot
}

func (l *lowerer) union(n *ir.Union) *stream {
	to := l.openMerge("union", n.Columns)
	for _, input := range n.Inputs {
		s := l.produce(input)
		s.feed(to, n.Columns, ir.Refs(input.Output()))
		to.absorb(s)
	}
	return to
}

func (l *lowerer) expand(s *stream, columns []*ir.Column, projections [][]ir.Expr) *stream {
	to := l.openMerge("expansion", columns)
	for _, projection := range projections {
		s.feed(to, columns, projection)
	}
	to.absorb(s)
	return to
}
