package lower

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// stream is a pipeline under construction.
type stream struct {
	*lowerer
	program.Pipeline
	id    program.PipelineID
	name  string
	slots pipeline.Slots
	notes []string
	hot   bool
	draws bool // its rows reach a seeded call, so it stays serial whatever follows that
	// derives is set for a pipeline that computes an argument when the query starts.
	derives bool

	row map[*ir.Column]pipeline.Operand
	// unpacked has the fields of the structs that are never built.
	unpacked map[*ir.Column][]pipeline.Operand
	// invariants are the parts of the open loops' lambdas that are computed once.
	invariants map[ir.Expr]*invariant
	// childColumns has the slots in which the scan gives arrays for unnesting.
	childColumns map[*ir.Column]program.Slot
	block        *block
	// isolating is set while the statements of one kernel are emitted, which no part of them may end.
	isolating bool
	// decidedBy gives, for a column of a join's table, the slot of the row's number there.
	decidedBy map[program.Slot]program.Slot
	// steps are those so far, without the loop that is open.
	steps []pipeline.Step

	stages []program.Stage // what must run for rows to flow: this pipeline, or those that feed it
	roots  []*stream       // the pipelines of those stages
	states []program.StateID
}

// open starts a pipeline. With no source, it is one that others feed.
func (l *lowerer) open(name string, source program.Source) *stream {
	s := &stream{
		lowerer: l, id: program.PipelineID(len(l.streams)), name: name,
		row: map[*ir.Column]pipeline.Operand{}, unpacked: map[*ir.Column][]pipeline.Operand{},
		block: &block{}, invariants: map[ir.Expr]*invariant{}, decidedBy: map[program.Slot]program.Slot{},
		childColumns: map[*ir.Column]program.Slot{},
	}
	l.streams = append(l.streams, s)
	s.Source = source
	if source != nil {
		s.stages = []program.Stage{program.Run{Pipeline: s.id}}
		s.roots = []*stream{s}
	}
	return s
}

// read starts a pipeline over a state.
func (l *lowerer) read(name string, state program.StateID) *stream {
	s := l.open(name, program.Read{State: state})
	s.states = append(s.states, state)
	return s
}

// input returns the variable in the next slot, which a source or a step fills.
func (s *stream) input(name string, t *types.Type, nullable bool) *pipeline.Var {
	v := &pipeline.Var{Name: name, Type: t, Nullable: nullable, Slot: pipeline.Local}
	s.place(v)
	return v
}

// reads makes c the next column of the source.
func (s *stream) reads(c *ir.Column, nullable bool) *stream {
	s.row[c] = s.input(c.Name, c.T, nullable)
	return s
}

func (s *stream) place(v *pipeline.Var) program.Slot { return s.slots.Place(v) }

// slotOf returns a slot that holds operand as type t.
func (s *stream) slotOf(operand pipeline.Operand, t *types.Type) program.Slot {
	return s.slotFor("value", operand, t)
}

// slotFor is slotOf for a value that has a name, which the slot gets if it is new.
func (s *stream) slotFor(name string, operand pipeline.Operand, t *types.Type) program.Slot {
	v, ok := operand.(*pipeline.Var)
	if !ok || !v.Type.Equal(t) {
		v = s.variable(name, t)
		s.set(v, operand)
	}
	return s.place(v)
}

func (s *stream) slotsOf(exprs []ir.Expr) (slots []program.Slot) {
	for _, e := range exprs {
		name := "value"
		if column, ok := e.(*ir.Column); ok {
			name = column.Name
		}
		slots = append(slots, s.slotFor(name, s.expr(e), e.Type()))
	}
	return slots
}

// flush ends the loop that is open.
func (s *stream) flush() {
	if len(s.block.stmts) > 0 {
		s.steps = append(s.steps, pipeline.Step{Kernels: []*pipeline.Kernel{{Body: s.block.stmts}}})
		s.block.stmts = nil
	}
}

// add ends the loop that is open, and appends a step.
func (s *stream) add(step program.Step, note string, tests ...[]pipeline.Stmt) {
	s.flush()
	added := pipeline.Step{Runtime: step}
	for _, test := range tests {
		added.Kernels = append(added.Kernels, &pipeline.Kernel{Body: test})
	}
	s.steps = append(s.steps, added)
	s.note(note)
}

const maxNote = 200

func (s *stream) note(text string) {
	if runes := []rune(text); len(runes) > maxNote {
		text = string(runes[:maxNote])
		if end := strings.LastIndexByte(text, ' '); end > maxNote/2 {
			text = text[:end]
		}
		text += " ..."
	}
	if text != "" && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

func (s *stream) comment() string { return strings.Join(s.notes, "; ") }

// storedRow is columns on their way into a state. A value is stored once, however many columns it is.
type storedRow struct {
	slots    []program.Slot
	fields   []types.Field
	position map[*ir.Column]int
}

func (r *storedRow) types() (columns []*types.Type) {
	for _, field := range r.fields {
		columns = append(columns, field.Type)
	}
	return columns
}

// store adds a value to r, and returns its position.
func (s *stream) store(r *storedRow, name string, operand pipeline.Operand, t *types.Type) int {
	slot := s.slotFor(name, operand, t)
	at := slices.Index(r.slots, slot)
	if at < 0 {
		at = len(r.slots)
		r.slots = append(r.slots, slot)
		r.fields = append(r.fields, types.Field{Name: name, Type: t, Nullable: operand.MayBeNull()})
	}
	return at
}

func (s *stream) storeExpr(r *storedRow, name string, e ir.Expr) int {
	return s.store(r, name, s.expr(e), e.Type())
}

// storeKey stores a value in the form that is hashed.
func (s *stream) storeKey(r *storedRow, e ir.Expr) int {
	return s.store(r, "key", s.normalized(s.expr(e), e.Type()), e.Type())
}

func (s *stream) storeColumns(columns []*ir.Column) *storedRow {
	r := &storedRow{position: map[*ir.Column]int{}}
	for _, c := range columns {
		r.position[c] = s.storeExpr(r, c.Name, c)
	}
	return r
}

// appendTo adds the step that stores r in a state.
func (s *stream) appendTo(state program.StateID, r *storedRow, note string) {
	s.add(program.Append{State: state, Columns: r.slots}, note)
	s.states = append(s.states, state)
}

// restore gives the next slots to the values of r, and makes them its columns again.
func (s *stream) restore(r *storedRow, padded bool) (slots []program.Slot) {
	vars := make([]*pipeline.Var, len(r.fields))
	for i, field := range r.fields {
		vars[i] = s.input(field.Name, field.Type, field.Nullable || padded)
		slots = append(slots, vars[i].Slot)
	}
	for c, at := range r.position {
		s.row[c] = vars[at]
	}
	return slots
}
