package xpath

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
)

const (
	plainName = `[\pL_][\pL\pM\pN_.·-]*`
	// maxTokens bounds the recursion of parsing and of evaluation.
	maxTokens = 10_000
)

var (
	tokenPattern = textfmt.LazyRegexp(
		`'[^']*'|"[^"]*"|\d+\.?\d*|\.\d+|` + plainName + `(?::(?:\*|` + plainName + `))?|\.\.|//|::|[!<>]=|[^ \t\r\n]`)
	namePattern = textfmt.LazyRegexp(`^` + plainName)
)

// Compile parses a path. The result is safe for concurrent use.
func Compile(path string) (Expr, error) {
	p := parser{tokens: tokenPattern().FindAllString(path, maxTokens+1)}
	if len(p.tokens) > maxTokens {
		return Expr{}, fmt.Errorf("it has more than %d parts", maxTokens)
	}
	e := p.operation(0)
	if len(p.tokens) > 0 {
		p.expected("its end")
	}
	return e, p.err
}

// parser has no tokens left after a fault, so that each of its loops ends.
type parser struct {
	tokens []string
	err    error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.tokens = nil
}

func (p *parser) expected(wanted string) {
	found := "its end"
	if len(p.tokens) > 0 {
		found = textfmt.Excerpt(p.tokens[0])
	}
	p.fail("expected %s, but found %s", wanted, found)
}

func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *parser) next() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func (p *parser) accept(token string) bool {
	if p.peek(0) != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.expected(token)
	}
}

func (p *parser) needNodes(e Expr, user string) {
	if e.nodes == nil {
		p.fail("%s needs nodes", user)
	}
}

// operation parses operators from that level of precedence on.
func (p *parser) operation(level int) Expr {
	if level == len(precedence) {
		return p.unary()
	}
	left := p.operation(level + 1)
	for slices.Contains(precedence[level], p.peek(0)) {
		operator := p.next()
		left = binary(operator, left, p.operation(level+1))
	}
	return left
}

func (p *parser) unary() Expr {
	if p.accept("-") {
		operand := p.unary()
		return Expr{number: func(f Focus) float64 { return -operand.Number(f) }}
	}
	union := p.path()
	for p.accept("|") {
		left, right := union, p.path()
		p.needNodes(left, "|")
		p.needNodes(right, "|")
		union = Expr{nodes: func(f Focus) []int32 { return inOrder(append(left.nodes(f), right.nodes(f)...)) }}
	}
	return union
}

func here(f Focus) []int32 { return []int32{f.node} }

func (p *parser) path() Expr {
	root := Expr{nodes: func(Focus) []int32 { return []int32{0} }}
	switch {
	case p.peek(0) == "/" && !p.startsStep(1):
		p.next()
		return root
	case p.peek(0) == "/", p.peek(0) == "//":
		return walk(root, p.steps())
	case p.startsStep(0):
		first := p.step()
		return walk(Expr{nodes: here}, append([]step{first}, p.steps()...))
	}
	start := p.primary()
	predicates, steps := p.predicates(), p.steps()
	if len(predicates) == 0 && len(steps) == 0 {
		return start
	}
	p.needNodes(start, "a predicate or a step")
	return walk(Expr{nodes: func(f Focus) []int32 { return filter(f.Document, start.nodes(f), predicates) }}, steps)
}

// nodeType returns the test that is written as a call of that name, or nil.
func nodeType(name string) func(*xml.Node) bool {
	switch name {
	case "node":
		return anyNode
	case "text":
		return func(n *xml.Node) bool { return n.Kind == xml.Text }
	case "comment":
		return func(n *xml.Node) bool { return n.Kind == xml.Comment }
	case "processing-instruction":
		return func(n *xml.Node) bool { return n.Kind == xml.Instruction }
	default:
		return nil
	}
}

func (p *parser) startsStep(ahead int) bool {
	token := p.peek(ahead)
	if namePattern().MatchString(token) {
		return p.peek(ahead+1) != "(" || nodeType(token) != nil
	}
	return token == "." || token == ".." || token == "@" || token == "*"
}

// steps parses the steps that each follow / or //.
func (p *parser) steps() (steps []step) {
	for {
		if p.accept("//") {
			steps = append(steps, step{axis: withSelf(descendants), matches: anyNode})
		} else if !p.accept("/") {
			return steps
		}
		steps = append(steps, p.step())
	}
}

func (p *parser) step() step {
	name := "child"
	switch {
	case p.accept("."):
		return step{axis: axisNamed("self"), matches: anyNode}
	case p.accept(".."):
		return step{axis: parent, matches: anyNode}
	case p.accept("@"):
		name = "attribute"
	case p.peek(1) == "::":
		name = p.next()
		p.next()
	}
	direction, named := axisNamed(name), xml.Element
	if direction == nil {
		p.fail("the axis %s is not supported", textfmt.Excerpt(name))
	}
	if name == "attribute" {
		named = xml.Attribute
	}
	matches := p.nodeTest(named)
	return step{direction, matches, p.predicates()}
}

// nodeTest parses a type, or a name for nodes of that kind.
func (p *parser) nodeTest(named xml.Kind) func(*xml.Node) bool {
	if p.accept("*") {
		return func(n *xml.Node) bool { return n.Kind == named }
	}
	if !namePattern().MatchString(p.peek(0)) {
		p.expected("a name")
	}
	name := p.next()
	isOfType := nodeType(name)
	if isOfType == nil || !p.accept("(") {
		return func(n *xml.Node) bool {
			return n.Kind == named && strings.HasSuffix(n.Name, name) && n.LocalName() == name
		}
	}
	defer p.expect(")")
	if target, ok := unquoted(p.peek(0)); ok && name == "processing-instruction" {
		p.next()
		return func(n *xml.Node) bool { return isOfType(n) && n.Name == target }
	}
	return isOfType
}

func (p *parser) predicates() (predicates []Expr) {
	for p.accept("[") {
		predicates = append(predicates, p.operation(0))
		p.expect("]")
	}
	return predicates
}

func unquoted(token string) (string, bool) {
	if len(token) < 2 || token[0] != '\'' && token[0] != '"' {
		return "", false
	}
	return token[1 : len(token)-1], true
}

func (p *parser) primary() Expr {
	token := p.peek(0)
	if text, ok := unquoted(token); ok {
		p.next()
		return Expr{text: func(Focus) string { return text }}
	}
	if n := parseNumber(token); !math.IsNaN(n) {
		p.next()
		return Expr{number: func(Focus) float64 { return n }}
	}
	if p.accept("(") {
		inner := p.operation(0)
		p.expect(")")
		return inner
	}
	if !namePattern().MatchString(token) {
		p.expected("a step or a value")
	}
	return p.call(p.next())
}

func (p *parser) call(name string) Expr {
	p.expect("(")
	var args []Expr
	for more := p.peek(0) != ")" && p.err == nil; more; more = p.accept(",") {
		args = append(args, p.operation(0))
	}
	p.expect(")")
	called, ok := library()[name]
	switch {
	case !ok:
		p.fail("the function %s is not supported", textfmt.Excerpt(name))
		return Expr{}
	case len(args) < called.least || len(args) > called.most:
		p.fail("%s() has the wrong number of arguments", name)
	case len(args) == 0:
		args = []Expr{{nodes: here}}
	case called.takesNodes:
		p.needNodes(args[0], name+"()")
	}
	return called.call(args)
}
