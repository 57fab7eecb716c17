package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// joinSides is a join as the runtime sees it: a side that is kept in a table, and a side that probes it.
type joinSides struct {
	*physical.Join
	build, probe         ir.Plan
	buildKeys, probeKeys []ir.Expr
	keep                 program.Keep
	// revisit says that the table's rows are read again, once it is known which have found a match.
	revisit bool
	overlap overlap
}

func sidesOf(n *physical.Join) joinSides {
	j := joinSides{Join: n, build: n.Right, probe: n.Left}
	for _, key := range n.Keys {
		j.buildKeys = append(j.buildKeys, key.Right)
		j.probeKeys = append(j.probeKeys, key.Left)
	}
	padsBuild := n.Kind.PadsRight()
	padsProbe := n.Kind.PadsLeft()
	if n.BuildLeft {
		j.build, j.probe = j.probe, j.build
		j.buildKeys, j.probeKeys = j.probeKeys, j.buildKeys
		padsBuild, padsProbe = padsProbe, padsBuild
	}
	keep, testsLeft := map[ir.JoinKind]program.Keep{
		ir.Semi: program.Matched, ir.Anti: program.Unmatched, ir.Mark: program.AllMarked, ir.Single: program.OnePair,
	}[n.Kind]
	switch {
	case testsLeft && n.BuildLeft:
		j.keep = program.NothingKept
		j.revisit = true
	case testsLeft:
		j.keep = keep
	case padsBuild:
		j.keep = program.PairsOrPad
		j.revisit = padsProbe
	default:
		j.keep = program.Pairs
		j.revisit = padsProbe
	}
	j.overlap = overlapOf(j)
	return j
}

func (j joinSides) pads() bool { return j.keep == program.PairsOrPad || j.keep == program.OnePair }

// kept is the build side of a join, in its table.
type kept struct {
	*storedRow
	id   program.StateID
	name string
}

func (l *lowerer) join(n *physical.Join) *stream {
	j := sidesOf(n)
	build := l.buildSide
	if n.BuildOnce && l.recursion != nil {
		build = l.buildOnce
	}
	table := build(j)
	l.pushKeys(j, table.id)
	s := l.side(j, j.probe, j.probeKeys)
	s.Serial = s.Serial && j.Method != physical.SortMerge // each worker takes a range of the keys
	s.probeSide(j, table)
	switch {
	case !j.revisit:
		return s
	case j.keep == program.NothingKept:
		l.close(s)
		return l.revisit(j, table)
	}
	columns := n.Output()
	to := l.openMerge("outer join", columns)
	s.feed(to, columns, ir.Refs(columns))
	to.absorb(s)
	rest := l.revisit(j, table)
	rest.feed(to, columns, ir.Refs(columns))
	to.absorb(rest)
	return to
}

// side produces one side of a join, in the order that its method needs.
func (l *lowerer) side(j joinSides, plan ir.Plan, keys []ir.Expr) *stream {
	if j.Method != physical.SortMerge {
		return l.produce(plan)
	}
	var order []ir.SortKey
	for _, key := range keys {
		order = append(order, ir.SortKey{Expr: key, NullsFirst: true})
	}
	return l.sort(plan, order)
}

func (l *lowerer) buildSide(j joinSides) kept {
	s := l.side(j, j.build, j.buildKeys)
	columns := j.build.Output()
	if j.keep == program.Matched || j.keep == program.Unmatched || j.keep == program.AllMarked {
		tested := ir.Uses(j.Residual)
		columns = slices.DeleteFunc(slices.Clone(columns), func(c *ir.Column) bool { return !tested[c] })
	}
	row := s.storeColumns(columns)
	table := program.JoinTable{
		Flagged: j.revisit, Padded: j.pads(), Partitioned: j.Method == physical.PartitionedHash, Sorted: j.Method == physical.SortMerge,
	}
	for i, key := range j.buildKeys {
		table.Keys = append(table.Keys, program.JoinKey{Column: s.storeKey(row, key), NullSafe: j.Keys[i].NullSafe})
	}
	s.storeEnds(j.overlap, row, &table)
	s.storeFurtherKeys(j, row, &table)
	table.Columns = row.types()
	id := l.declare(table)
	s.appendTo(id, row, "build a join table"+ir.Clause(&l.printer, "on", j.buildKeys))
	l.close(s)
	return kept{row, id, s.name}
}

func (s *stream) probeSide(j joinSides, table kept) {
	step := program.Probe{Table: table.id, Keep: j.keep, NullAware: j.NullAware}
	for _, key := range j.probeKeys {
		step.Keys = append(step.Keys, s.keySlot(key))
	}
	s.probeFurtherKeys(j, &step)
	step.Floor, step.Ceiling = s.bound(j.overlap.floor), s.bound(j.overlap.ceiling)
	if failures := j.overlap.failedBounds; failures != nil {
		step.Failed = s.bound(ir.AnyOf(failures...))
	}
	step.Columns = s.restore(table.storedRow, j.pads())
	number := s.input("match", types.Int, false).Slot
	for _, slot := range step.Columns {
		s.decidedBy[slot] = number
	}
	step.Columns = append(step.Columns, number)
	switch j.keep {
	case program.AllMarked:
		step.Marker = s.slotOf(s.reads(j.Marker, false).row[j.Marker], types.Boolean)
	case program.OnePair:
		step.Site = s.Site(j.Span)
	default:
	}
	s.states = append(s.states, table.id)
	note := string(j.Kind) + " join with " + table.name + ir.Clause(&s.printer, "on", j.Keys)
	if j.Kind == ir.Inner {
		s.add(step, note)
		s.filter(j.Residual).flush() // apart from what follows, so that other columns are loaded only for real matches
		return
	}
	s.note(note)
	s.add(step, "", s.nested(func() { s.filter(j.Residual) }))
}

// keySlot returns the slot of a value in the form that is hashed.
func (s *stream) keySlot(key ir.Expr) program.Slot {
	return s.slotOf(s.normalized(s.expr(key), key.Type()), key.Type())
}

// revisit gives the rows of the table that the join keeps for having a match, or for having none.
func (l *lowerer) revisit(j joinSides, table kept) *stream {
	s := l.read(table.name, table.id)
	s.note("go over " + table.name + " again for the " + string(j.Kind) + " join")
	s.restore(table.storedRow, false)
	matched := s.input("matched", types.Boolean, false)
	switch j.Kind {
	case ir.Mark:
		s.row[j.Marker] = matched
	case ir.Semi:
		s.emit(&pipeline.Filter{Cond: matched})
	default:
		s.emit(&pipeline.Filter{Cond: s.not(matched)})
	}
	for _, c := range j.probe.Output() {
		s.row[c] = null(c.T)
	}
	s.flush()
	return s
}
