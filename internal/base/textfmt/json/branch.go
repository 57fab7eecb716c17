package json

import (
	"slices"
	"strings"
)

// branch stands for the values at one place in the texts that are read, such as $.user.name. It is a node of a trie of the
// places that are wanted, and of others that were met. Most texts repeat the names of the last in the same order, so a branch
// guesses which member comes next, and a name is then recognised by comparing two words.
type branch struct {
	// wanted is one more than the number by which the trie's user knows this place, or 0.
	wanted int

	// label is how a text spelt this member, up to its value, with any spaces around the name.
	label        string
	words, masks [2]uint64 // of a label that fits them; otherwise they match nothing
	first, next  *branch   // guesses at the first member within, and at the member after this one

	members  map[string]*branch
	indexes  []int
	elements []*branch // beside indexes
	others   *branch   // the elements that are not wanted
}

func newBranch() *branch { return &branch{words: [2]uint64{1}} }

// member returns the branch of a member, which it adds if need be.
func (b *branch) member(name string) *branch {
	if b.members == nil {
		b.members = map[string]*branch{}
	}
	if b.members[name] == nil {
		b.members[strings.Clone(name)] = newBranch()
	}
	return b.members[name]
}

// element is member for an element of an array.
func (b *branch) element(index int) *branch {
	if !slices.Contains(b.indexes, index) {
		b.indexes = append(b.indexes, index)
		b.elements = append(b.elements, newBranch())
	}
	return b.elements[slices.Index(b.indexes, index)]
}

// number returns the number by which b is wanted, or -1 if it is not or is nil.
func (b *branch) number() int {
	if b == nil {
		return -1
	}
	return b.wanted - 1
}

// matches reports whether the two words start with b's label.
func (b *branch) matches(first, second uint64) bool {
	return (first&b.masks[0]^b.words[0])|(second&b.masks[1]^b.words[1]) == 0
}

func (b *branch) setLabel(label string) {
	b.label = strings.Clone(label)
	if len(label) > 2*wordSize {
		return
	}
	b.words[0] = 0
	for i := range len(label) {
		b.words[i/wordSize] |= uint64(label[i]) << (i % wordSize * 8)
		b.masks[i/wordSize] |= 0xff << (i % wordSize * 8)
	}
}

// guide is a Skipper that keeps its place in a trie of branches.
type guide struct {
	Skipper
	ignoreCase bool // the trie's names are in lower case
	// Each text earns one more branch, up to mostLearned, so that the trie stays small if it is seldom used or data serves as names.
	texts, learned int
}

const (
	mostLearned  = 256
	longestLabel = 100
)

// begin starts on a text and returns where its value starts, or -1 unless that is an array or an object of at least a word.
func (g *guide) begin(text string) int {
	g.Text = text
	g.texts = min(g.texts+1, mostLearned)
	if start := g.Blanks(0); len(text) >= wordSize && isOpener(g.At(start)) {
		return start
	}
	return -1
}

func (g *guide) mayLearn() bool {
	if g.learned == g.texts {
		return false
	}
	g.learned++
	return true
}

// member reads the name of a member of object at pos, which follows a bracket or a comma. It returns the member's branch,
// or nil, and the offset after its colon, or -1. The guess is tried first, and is corrected for the next text.
func (g *guide) member(object *branch, guess **branch, pos int) (_ *branch, after int) {
	if b := *guess; b != nil && strings.HasPrefix(g.Text[pos:], b.label) {
		return b, pos + len(b.label)
	}
	name, start := g.name(g.Blanks(pos))
	if start < 0 {
		return nil, -1
	}
	if g.ignoreCase {
		name = strings.ToLower(name)
	}
	b := object.members[name]
	if b == nil {
		if start-pos > longestLabel || !g.mayLearn() {
			return nil, start
		}
		b = object.member(name)
	}
	if b.label == "" && start-pos <= longestLabel {
		b.setLabel(g.Text[pos:start])
	}
	if b.label != "" {
		*guess = b
	}
	return b, start
}
