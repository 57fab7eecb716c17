package golang

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Go's precedences decide where parentheses go.
var (
	compareLevel = token.EQL.Precedence()
	primaryLevel = token.UnaryPrec
)

func levelOf(operator string) int {
	for t := token.ADD; t <= token.GEQ; t++ {
		if t.String() == operator && t.Precedence() > token.LowestPrec {
			return t.Precedence()
		}
	}
	panic("no binary operator " + operator)
}

// term is a Go expression. It is spelt only if it is used, which is how a variable is known to be used.
type term struct {
	spell func() *jen.Statement
	level int
	// key, if set, is the same for terms that are spelt alike. One that calls a function has none.
	key string
	// untyped is set for a constant that takes its type from its context.
	untyped bool
	// local names the variable, if the term is one that is assigned to.
	local string
	// operator and operands are set for !, && and ||, which simplify, and which a filter evaluates without branches.
	operator string
	operands []*term
	// negation is kept so that a repeated one is the same term.
	negation *term
	// equality is set for == and !=, with their two sides.
	equality    string
	left, right *term
}

func primary(spell func() *jen.Statement) *term { return &term{spell: spell, level: primaryLevel} }

func fixed(code *jen.Statement) *term { return primary(code.Clone) }

var (
	always = fixed(jen.True()).keyed("true")
	never  = fixed(jen.False()).keyed("false")
)

// keyed gives t a key that is made of a label and the keys of its parts, if they all have one.
func (t *term) keyed(label string, parts ...*term) *term {
	for _, part := range parts {
		if part.key == "" {
			return t
		}
		label += "(" + part.key + ")"
	}
	t.key = label
	return t
}

// isLike reports whether two terms are spelt alike. go vet refuses a condition that repeats one.
func (t *term) isLike(other *term) bool { return t == other || t.key != "" && t.key == other.key }

// within spells t as an operand of an operator of that level.
func (t *term) within(level int) *jen.Statement {
	if t.level < level {
		return jen.Parens(t.spell())
	}
	return t.spell()
}

func binary(operator string, a, b *term) *term {
	level := levelOf(operator)
	t := &term{
		spell: func() *jen.Statement { return a.within(level).Op(operator).Add(b.within(level + 1)) },
		level: level, untyped: a.untyped && b.untyped && level > compareLevel,
	}
	if operator == "==" || operator == "!=" {
		t.equality = operator
		t.left = a
		t.right = b
	}
	return t.keyed(operator, a, b)
}

// unsuspected respells t if go vet would report it beside the earlier operands: x == 1 && x == 2, or x != 1 || x != 2.
// That is the query's business, and must not fail the user's build.
func unsuspected(t *term, operator string, earlier []*term) *term {
	suspect, opposite := "==", "!="
	if operator == "||" {
		suspect, opposite = opposite, suspect
	}
	if t.equality == suspect && slices.ContainsFunc(earlier, func(e *term) bool { return e.equality == suspect && e.left.isLike(t.left) }) {
		return not(binary(opposite, t.left, t.right))
	}
	return t
}

// logical joins conditions with && or ||, leaving out those that are repeated or make no difference.
func logical(operator string, terms ...*term) *term {
	neutral, decisive := always, never
	if operator == "||" {
		neutral, decisive = never, always
	}
	var operands []*term
	for _, t := range terms {
		parts := []*term{t}
		if t.operator == operator {
			parts = t.operands
		}
		for _, part := range parts {
			if part == decisive {
				return decisive
			}
			spelt := unsuspected(part, operator, operands)
			if part != neutral && !slices.ContainsFunc(operands, part.isLike) && !slices.ContainsFunc(operands, spelt.isLike) {
				operands = append(operands, spelt)
			}
		}
	}
	if len(operands) == 0 {
		return neutral
	}
	joined := fold(operator, operands)
	if len(operands) > 1 {
		joined.operator, joined.operands = operator, operands
	}
	return joined
}

func fold(operator string, terms []*term) *term {
	joined := terms[0]
	for _, t := range terms[1:] {
		joined = binary(operator, joined, t)
	}
	return joined
}

func not(t *term) *term {
	switch {
	case t == always:
		return never
	case t == never:
		return always
	case t.operator == "!":
		return t.operands[0]
	case t.negation != nil:
		return t.negation
	}
	negated := primary(func() *jen.Statement { return jen.Op("!").Add(t.within(primaryLevel)) })
	negated.operator = "!"
	negated.operands = []*term{t}
	t.negation = negated
	return negated.keyed("!", t)
}

// count is 1 if t holds and 0 if not, computed without a branch.
func count(t *term) *term {
	if t.operator != "&&" && t.operator != "||" {
		return primary(func() *jen.Statement { return jen.Qual(gosyntax.Vector, "Count").Call(t.spell()) })
	}
	counts := make([]*term, len(t.operands))
	for i, operand := range t.operands {
		counts[i] = count(operand)
	}
	return fold(t.operator[:1], counts)
}

func convert(t *term, to ir.GoType) *term {
	return primary(func() *jen.Statement { return gosyntax.Type(to).Call(t.spell()) }).keyed(fmt.Sprint("to ", to), t)
}

// cell is a SQL value in Go: what it is if it is not NULL, and whether it is.
type cell struct {
	value, null *term
}
