package random

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// spelling is how an interface writes a use of a parameter. It is empty where the interface must keep the literal.
type spelling func(use *node) string

// byPlace is for an interface that settles the types of parameters before it has their values.
func byPlace(use *node) string {
	p := use.parameter
	marker := ":" + p.name
	switch {
	case p.isList:
		return "sqlc.slice(" + p.name + ")"
	case p.nullable:
		marker = "sqlc.narg(" + p.name + ")"
	}
	if use.typedByPlace {
		return marker
	}
	return castTo(p.sqlType, marker)
}

func (q query) spell(spellParameter func(use *node) string) string {
	return q.node.spell(spellParameter) + q.order.String()
}

// withParameters returns the query as an interface is given it.
func (q query) withParameters(spelled spelling) string {
	return q.spell(func(use *node) string {
		if marker := spelled(use); marker != "" {
			return marker
		}
		return use.text
	})
}

// withLiterals returns the query that an interface's must agree with in a round.
func (q query) withLiterals(spelled spelling, round int) string {
	return q.spell(func(use *node) string {
		if spelled(use) == "" {
			return use.text
		}
		return use.parameter.typedLiteral(round)
	})
}

// typedLiteral returns what a round's value means to a query that was planned without it. Beside a decimal,
// a bare integer literal counts only its own digits.
func (p *parameter) typedLiteral(round int) string {
	if (p.kind == integer || p.kind == long) && !p.isList {
		return castTo(p.sqlType, p.literal(round))
	}
	return p.literal(round)
}

// uses returns the parameter of each use that an interface passes an argument for, from left to right.
func (q query) uses(spelled spelling) (used []*parameter) {
	q.spell(func(use *node) string {
		if spelled(use) != "" {
			used = append(used, use.parameter)
		}
		return ""
	})
	return used
}

// parameters is uses without repeats.
func (q query) parameters(spelled spelling) (distinct []*parameter) {
	for _, p := range q.uses(spelled) {
		if !slices.Contains(distinct, p) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// rounds returns how many rounds tell something new.
func (q query) rounds() int {
	if len(q.uses(byPlace)) == 0 {
		return 1
	}
	return rounds
}

// expected returns the answer to a query that has only literals.
func (w *world) expected(text string) answer {
	key := strings.Join(w.script(text), ";") + text // shrinking changes the tables too
	if _, known := w.expectations[key]; !known {
		w.expectations[key] = unoptimized.runText(w, text)
	}
	return w.expectations[key]
}

// trial is one round of a query through an interface.
type trial struct {
	// literals is the query with the values of the round in it.
	literals string
	got      answer
}

// judge returns the first trial that disagrees with its literals, and how. It counts those whose rows it has compared.
func (w *world) judge(q query, trials []trial) (wrong trial, found string, compared int) {
	for _, trial := range trials {
		base, allowed := w.expected(trial.literals), baseMayFail
		if q.mayFail {
			allowed = widened(allowed, q, base)
		}
		if trial.got.schema == "" {
			trial.got.schema = base.schema // it had only Go values, which were spelled as those types
		}
		if found := difference(base, trial.got, q.isOrdered(), allowed); found != "" {
			return trial, found, compared
		}
		compared += count(base.outcome == answered && trial.got.outcome == answered)
	}
	return trial{}, "", compared
}

// describeFault returns what follows the tables in the script of a fault.
func describeFault(parameterized string, wrong trial) string {
	return fmt.Sprintf("%s;\n-- must agree with\n%s", parameterized, wrong.literals)
}

// coverage counts what has been compared through one interface.
type coverage struct {
	queries, runs, parameters int
	types                     map[string]bool
}

func (c *coverage) add(parameters []*parameter, compared int) {
	if compared == 0 {
		return
	}
	if c.types == nil {
		c.types = map[string]bool{}
	}
	c.queries++
	c.runs += compared
	c.parameters += len(parameters)
	for _, p := range parameters {
		c.types[p.sqlType] = true
	}
}

// check requires that an interface was put to some use, or agreement would mean little.
func (c *coverage) check(t *testing.T, name string, tried int) {
	t.Logf("%s: %d queries were compared in %d runs, with %d parameters of %d types", name, c.queries, c.runs, c.parameters, len(c.types))
	if tried >= queriesPerWorld/2 && (c.queries < tried/2 || c.parameters < c.queries) {
		t.Errorf("%s: too few of the %d queries were compared, or too few had parameters", name, tried)
	}
}
