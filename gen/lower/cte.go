package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// sharedRows is a buffer that holds a CTE's columns in order.
type sharedRows struct {
	state  program.StateID
	fields []types.Field
}

// storeInOrder is storeColumns without sharing, for rows that are read by position.
func (s *stream) storeInOrder(columns []*ir.Column) *storedRow {
	r := &storedRow{slots: s.slotsOf(ir.Refs(columns))}
	for _, c := range columns {
		r.fields = append(r.fields, types.Field{Name: c.Name, Type: c.T, Nullable: s.row[c].MayBeNull()})
	}
	return r
}

func (l *lowerer) with(n *ir.With) *stream {
	s := l.produce(n.Definition)
	row := s.storeInOrder(n.Definition.Output())
	shared := &sharedRows{l.declare(program.Buffer{Columns: row.types()}), row.fields}
	s.appendTo(shared.state, row, "keep as "+n.CTE.Name)
	l.close(s)
	l.ctes[n.CTE] = shared
	return l.produce(n.Body)
}

func (l *lowerer) readCTE(n *ir.CTERef) *stream {
	shared := l.ctes[n.CTE]
	if shared == nil {
		failf("%s is read outside its definition", n.CTE.Name)
	}
	s := l.read(n.CTE.Name, shared.state)
	row := &storedRow{fields: shared.fields, position: map[*ir.Column]int{}}
	s.note("read " + n.CTE.Name)
	for i, c := range n.Columns {
		row.position[c] = n.Positions[i]
	}
	s.restore(row, false)
	return s
}

// recursion is what the rounds of a recursive step share.
type recursion struct {
	setup  []program.Stage
	tables []program.StateID
}

// buildOnce fills a join's table before the first round, and keeps it for all.
func (l *lowerer) buildOnce(j joinSides) kept {
	own, body := l.recursion, l.stages
	l.stages = nil
	table := l.buildSide(j)
	own.setup = append(own.setup, l.stages...)
	own.tables = append(own.tables, table.id)
	l.stages = body
	return table
}

// recursive streams each round's rows on as they are made, so that a LIMIT can end a recursion that would not end.
func (l *lowerer) recursive(n *ir.Recursive) *stream {
	work := &storedRow{}
	for _, c := range n.Columns {
		work.fields = append(work.fields, types.Field{Name: c.Name, Type: c.T, Nullable: true})
	}
	loop := program.Repeat{MaxRounds: n.MaxRounds, Site: l.Site(n.Span)}
	loop.Work = l.declare(program.Buffer{Columns: work.types()})
	loop.Next = l.declare(program.Buffer{Columns: work.types()})
	to := l.openMerge(n.CTE.Name, n.Columns)
	contribute := func(input ir.Plan) *stream {
		s := l.produce(input)
		s.appendTo(loop.Next, s.storeInOrder(input.Output()), "keep for the next round")
		s.feed(to, n.Columns, ir.Refs(input.Output()))
		return s
	}
	to.absorb(contribute(n.Anchor))

	outerStages := l.stages
	outerUses := l.lastUse
	firstLocal := program.StateID(len(l.Program.States))
	l.stages = nil
	l.lastUse = map[program.StateID]int{}
	l.ctes[n.CTE] = &sharedRows{loop.Work, work.fields}
	outer := l.recursion
	own := &recursion{}
	l.recursion = own
	step := contribute(n.Step)
	l.close(step)
	l.recursion = outer
	loop.Setup = own.setup
	for state := range program.StateID(len(l.Program.States)) {
		if _, used := l.lastUse[state]; used {
			step.states = append(step.states, state)
		}
		if state >= firstLocal && !slices.Contains(own.tables, state) {
			loop.Local = append(loop.Local, state)
		}
	}
	loop.Body = l.stages
	l.stages = outerStages
	l.lastUse = outerUses
	step.stages = []program.Stage{loop}
	step.states = append(step.states, loop.Work)
	to.absorb(step)
	return to
}
