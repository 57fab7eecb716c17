package automaton

import (
	"regexp/syntax"
	"slices"
)

type opcode uint8

const (
	opMatch     opcode = iota
	opLiteral          // text
	opGreedyRun        // from least to most members of set, as many as can be
	opLazyRun          // the same, as few as can be
	opBranch           // next, or else other
	opSave             // notes the position in slot
	opBegin
	opEnd
	opBoundary
	opNoBoundary
)

// node is a step of the backtracker's program. A whole literal or repeated class is one step.
type node struct {
	op opcode
	// givesBack is false for a greedy run that nothing could follow if it were shorter. A pattern with only such runs,
	// and whose branches start differently, is matched in one pass.
	givesBack   bool
	analysed    bool
	next, other *node
	text        string
	set         *charSet
	least, most int
	slot        int
	first       byteSet // the bytes with which a match can go on from here
}

// admits reports whether it is worth going on from n at s[at].
func (n *node) admits(s string, at int) bool { return uint(at) >= uint(len(s)) || n.first.has(s[at]) }

// nodeCompiler builds a program from its end to its start.
type nodeCompiler struct {
	nodes []*node
	sets  map[string]*charSet
}

func compileNodes(re *syntax.Regexp) *node {
	c := nodeCompiler{sets: map[string]*charSet{}}
	start := c.compile(re, c.add(node{op: opMatch}))
	for _, n := range c.nodes {
		n.analyse()
	}
	for _, n := range c.nodes {
		n.givesBack = n.op == opGreedyRun && n.least != n.most && n.set.first.overlaps(n.next.first)
	}
	return start
}

func (c *nodeCompiler) add(n node) *node {
	c.nodes = append(c.nodes, &n)
	return &n
}

func (c *nodeCompiler) run(op opcode, members ranges, least, most int, next *node) *node {
	var key []byte
	for _, r := range members {
		key = append(key, byte(r), byte(r>>8), byte(r>>16))
	}
	set := c.sets[string(key)]
	if set == nil {
		set = newCharSet(members)
		c.sets[string(key)] = set
	}
	return c.add(node{op: op, set: set, least: least, most: most, next: next})
}

var assertionOpcodes = map[syntax.Op]opcode{
	syntax.OpBeginText: opBegin, syntax.OpEndText: opEnd, syntax.OpWordBoundary: opBoundary, syntax.OpNoWordBoundary: opNoBoundary,
}

// compile returns a program that matches re and goes on to next.
func (c *nodeCompiler) compile(re *syntax.Regexp, next *node) *node {
	if literal, ok := plainText(re); ok {
		return c.add(node{op: opLiteral, text: literal, next: next})
	}
	if members, ok := oneCharacter(re); ok {
		return c.run(opGreedyRun, members, 1, 1, next)
	}
	if least, most, ok := repeats(re); ok {
		return c.repetition(re.Sub[0], least, most, re.Flags&syntax.NonGreedy != 0, next)
	}
	if op, ok := assertionOpcodes[re.Op]; ok {
		return c.add(node{op: op, next: next})
	}
	switch re.Op {
	case syntax.OpNoMatch:
		return c.run(opGreedyRun, nil, 1, 1, next)
	case syntax.OpLiteral:
		for _, r := range slices.Backward(re.Rune) {
			next = c.run(opGreedyRun, literalRanges(r, re.Flags), 1, 1, next)
		}
	case syntax.OpConcat:
		for _, sub := range slices.Backward(re.Sub) {
			next = c.compile(sub, next)
		}
	case syntax.OpCapture:
		end := c.add(node{op: opSave, slot: 2*re.Cap + 1, next: next})
		return c.add(node{op: opSave, slot: 2 * re.Cap, next: c.compile(re.Sub[0], end)})
	case syntax.OpAlternate:
		last := len(re.Sub) - 1
		rest := c.compile(re.Sub[last], next)
		for _, sub := range slices.Backward(re.Sub[:last]) {
			rest = c.add(node{op: opBranch, next: c.compile(sub, next), other: rest})
		}
		return rest
	default:
	}
	return next
}

func (c *nodeCompiler) repetition(body *syntax.Regexp, least, most int, lazy bool, next *node) *node {
	if members, ok := oneCharacter(body); ok {
		if lazy && least != most {
			return c.run(opLazyRun, members, least, most, next)
		}
		return c.run(opGreedyRun, members, least, most, next)
	}
	choose := func(branch, again *node) *node {
		branch.next, branch.other = again, next
		if lazy {
			branch.next, branch.other = next, again
		}
		return branch
	}
	start := next
	if most == unbounded {
		loop := c.add(node{op: opBranch})
		start = choose(loop, c.compile(body, loop))
	}
	for range most - least {
		start = choose(c.add(node{op: opBranch}), c.compile(body, start))
	}
	for range least {
		start = c.compile(body, start)
	}
	return start
}

// analyse works out n.first, and returns it.
func (n *node) analyse() byteSet {
	if n.analysed {
		return n.first
	}
	n.analysed = true
	n.first = allBytes
	var first byteSet
	switch n.op {
	case opMatch:
		first = allBytes
	case opEnd: // no byte follows
	case opLiteral:
		first.add(n.text[0])
	case opGreedyRun, opLazyRun:
		first = n.set.first
		if n.least == 0 {
			first = first.union(n.next.analyse())
		}
	case opBranch:
		first = n.next.analyse().union(n.other.analyse())
	default:
		first = n.next.analyse()
	}
	n.first = first
	return first
}
