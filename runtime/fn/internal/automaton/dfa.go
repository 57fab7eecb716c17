package automaton

import (
	"encoding/binary"
	"regexp/syntax"
)

// Limits on one DFA. Once it has reached one, a text that needs a new state is left to the caller.
const (
	maxTransitions = 1 << 16
	maxKeyBytes    = 1 << 17
	maxVisits      = 1 << 24 // to instructions, in working out transitions
)

// transition is the offset in the table of the next state's row, with flags. An assertion depends on the character after
// it, so a match is known one character late.
type transition uint32

const (
	matched transition = 1 << (29 + iota) // a match ended before the character
	dead                                  // no match can end after it
	unknown                               // not worked out yet

	rowMask = matched - 1
)

// side is what an assertion needs to know of a neighbouring character.
type side uint8

const (
	sideEdge side = iota
	sideWord
	sideOther
)

// state is where the NFA may be between two characters.
type state struct {
	behind  side
	restart bool   // a match may also begin here, with the lowest priority
	threads string // instructions in order of priority, of two bytes each
}

// dfa is built as texts need its states, as in Russ Cox's "Regular Expression Matching in the Wild".
type dfa struct {
	program  *syntax.Prog
	alphabet *alphabet
	floating bool // a match may begin anywhere, and not only where the scan does
	longest  bool // a match does not end the threads of lower priority

	table    []transition
	pairs    []transition // for two bytes at once
	states   []state
	rows     map[state]transition
	initial  [3]transition // by side
	keyBytes int
	visits   int

	visited []bool
	pending []uint32
	threads []byte
}

func newDFA(re *syntax.Regexp, a *alphabet) *dfa {
	program, _ := syntax.Compile(re.Simplify()) // it never fails
	return &dfa{
		program: program, alphabet: a, rows: map[state]transition{},
		initial: [3]transition{unknown, unknown, unknown}, visited: make([]bool, len(program.Inst)),
	}
}

// forward returns the end of the preferred match that starts at from or later, or -1. If earliest is set, any match will do.
func (d *dfa) forward(s string, from int, earliest bool) (end int, ok bool) {
	column, _ := d.alphabet.last(s[:from])
	row := d.start(column)
	if row == unknown {
		return -1, false
	}
	end = -1
	for at := from; ; {
		if end < 0 { // within a match, most transitions have a flag
			row, at = d.skim(row, s, at)
		}
		column, size := d.alphabet.first(s[at:])
		next := d.table[row+transition(column)]
		if next == unknown {
			if next = d.learn(row, column); next == unknown {
				return -1, false
			}
		}
		if next&matched != 0 {
			end = at
		}
		if next&dead != 0 || earliest && end >= 0 {
			return end, true
		}
		row = next & rowMask
		at += size
	}
}

// backward runs a reversed pattern. It returns the first start, from limit on, of a match that ends at end, or -1.
func (d *dfa) backward(s string, limit, end int, earliest bool) (start int, ok bool) {
	column, _ := d.alphabet.first(s[end:])
	row := d.start(column)
	if row == unknown {
		return -1, false
	}
	start = -1
	for at := end; ; {
		column, size := uint8(undecoded), 1
		if at > 0 {
			column = d.alphabet.ofByte[s[at-1]]
		}
		if column == undecoded {
			column, size = d.alphabet.last(s[:at])
		}
		next := d.table[row+transition(column)]
		if next == unknown {
			if next = d.learn(row, column); next == unknown {
				return -1, false
			}
		}
		if next&matched != 0 {
			start = at
		}
		if next&dead != 0 || at <= limit || earliest && start >= 0 {
			return start, true
		}
		row = next & rowMask
		at -= size
	}
}

func (d *dfa) sideOf(column uint8) side {
	switch {
	case column == edge:
		return sideEdge
	case d.alphabet.isWord[column]:
		return sideWord
	}
	return sideOther
}

// start returns the row in which a scan begins, after a character of that column.
func (d *dfa) start(column uint8) transition {
	behind := d.sideOf(column)
	if d.initial[behind] == unknown && !d.isFull() {
		d.initial[behind] = d.rowOf(state{behind: behind, restart: true})
	}
	return d.initial[behind]
}

func (d *dfa) isFull() bool {
	return len(d.table) >= maxTransitions || d.keyBytes >= maxKeyBytes || d.visits >= maxVisits
}

func (d *dfa) rowOf(s state) transition {
	row, known := d.rows[s]
	if known {
		return row
	}
	row = transition(len(d.table))
	d.rows[s] = row
	d.states = append(d.states, s)
	const overhead = 64
	d.keyBytes += overhead + len(s.threads)
	for range d.alphabet.examples {
		d.table = append(d.table, unknown)
	}
	d.addPairRow()
	return row
}

// learn works out a transition and notes it in the table. It returns unknown if the DFA is full.
func (d *dfa) learn(row transition, column uint8) transition {
	if d.isFull() {
		return unknown
	}
	from := d.states[int(row)/len(d.alphabet.examples)]
	found := d.step(from, column)
	to := state{behind: d.sideOf(column), restart: from.restart && d.floating && !found, threads: string(d.threads)}
	next := dead
	if column != edge && (to.restart || to.threads != "") {
		next = d.rowOf(to)
	}
	if found {
		next |= matched
	}
	d.table[row+transition(column)] = next
	return next
}

// step leaves in d.threads those that survive a character of that column, and reports whether one matched before it.
func (d *dfa) step(from state, column uint8) (found bool) {
	holding := assertions(from.behind, d.sideOf(column))
	clear(d.visited)
	d.threads = d.threads[:0]
	pending := d.pending[:0] // a stack, with the highest priority on top
	if from.restart {
		pending = append(pending, uint32(d.program.Start))
	}
	for i := len(from.threads) - 2; i >= 0; i -= 2 {
		pending = append(pending, uint32(from.threads[i])|uint32(from.threads[i+1])<<8)
	}
	for len(pending) > 0 && (!found || d.longest) {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if d.visited[pc] {
			continue
		}
		d.visited[pc] = true
		d.visits++
		switch inst := &d.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			found = true
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Arg, inst.Out)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holding == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if column != edge && inst.MatchRune(d.alphabet.examples[column]) {
				d.threads = binary.LittleEndian.AppendUint16(d.threads, uint16(inst.Out))
			}
		default:
		}
	}
	d.pending = pending
	return found
}

// assertions returns those that hold between two characters.
func assertions(behind, ahead side) syntax.EmptyOp {
	holding := syntax.EmptyNoWordBoundary
	if (behind == sideWord) != (ahead == sideWord) {
		holding = syntax.EmptyWordBoundary
	}
	if behind == sideEdge {
		holding |= syntax.EmptyBeginText
	}
	if ahead == sideEdge {
		holding |= syntax.EmptyEndText
	}
	return holding
}
