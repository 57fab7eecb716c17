package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// scriptParser parses BEGIN ... END, and checks all that can be checked before any of it runs.
type scriptParser struct {
	*parser
	// labels and conditions are those in scope, outermost first.
	labels     []label
	conditions []string
}

// label names a block, a loop or the row of a FOR.
type label struct {
	name string
	kind labelKind
}

type labelKind uint8

const (
	blockLabel labelKind = iota
	loopLabel
	rowLabel
	handlerLabel // has no name, and marks where the body of a handler starts
)

func (p *parser) compound() syntax.Statement {
	if !p.at("BEGIN") {
		p.fail(sqlerr.New(syntaxError, "this statement can stand only within a script").
			At(p.here()).Suggest("put BEGIN before it, and END after its semicolon"))
	}
	s := &scriptParser{parser: p}
	return &syntax.Compound{Body: s.block("")}
}

func (s *scriptParser) block(name string) *syntax.Block {
	s.expect("BEGIN")
	if s.at("ATOMIC") {
		s.fail(sqlerr.New(syntaxError, "a block cannot be ATOMIC, since each of its statements commits by itself").At(s.here()))
	}
	s.accept("NOT", "ATOMIC")
	outerConditions := s.conditions
	block := &syntax.Block{Label: name}
	for s.at("DECLARE") {
		s.declaration(block)
		s.expect(";")
	}
	if !s.at("END") {
		block.Body = append(block.Body, s.parts(declaredTooLate)...)
	}
	s.expect("END")
	s.conditions = outerConditions
	return block
}

// body parses the statements of a branch or a loop.
func (s *scriptParser) body() []syntax.Part { return s.parts(declaredOutsideBlock) }

// parts parses one or more statements, up to a word that ends them. misplaced is the class of the error for a variable there.
func (s *scriptParser) parts(misplaced sqlerr.Class) (parts []syntax.Part) {
	for {
		s.refuseDeclaration(misplaced)
		parts = append(parts, s.part())
		s.expect(";")
		if s.peek(0).kind == endToken || s.peek(0).is("END", "ELSE", "ELSEIF", "WHEN", "UNTIL") && !s.atLabel() {
			return parts
		}
	}
}

func (s *scriptParser) part() syntax.Part {
	defer s.nest()()
	switch {
	case s.atLabel(), s.peek(0).is(labelledWords...):
		return s.labelled()
	case s.accept("IF"):
		return s.ifStatement()
	case s.accept("CASE"):
		return s.caseStatement()
	case s.peek(0).is("LEAVE", "ITERATE"):
		return s.jump()
	default:
		return s.stepBefore(s.statementEnd(), (*parser).statementInScript)
	}
}

// labelledWords start the statements that may have a label.
var labelledWords = []string{"BEGIN", "WHILE", "REPEAT", "LOOP", "FOR"}

func (s *scriptParser) atLabel() bool {
	return s.peek(0).isName() && s.peek(1).key == ":" || s.at("IDENTIFIER", "(") && s.afterParens(1).key == ":"
}

func (s *scriptParser) labelled() (part syntax.Part) {
	outerLabels := s.labels
	name := ""
	if s.atLabel() {
		at := s.here()
		name = s.labelName()
		s.expect(":")
		kind := loopLabel
		if s.at("BEGIN") {
			kind = blockLabel
		}
		s.enter(label{name, kind}, at)
	}
	switch {
	case s.at("BEGIN"):
		part = s.block(name)
	case s.accept("FOR"):
		part = s.forLoop(name)
	default:
		part = s.loop(name)
	}
	s.labels = outerLabels
	s.endLabel(name)
	return part
}

func (s *scriptParser) labelName() string {
	name := s.dottedName()
	if len(name.Parts) > 1 {
		s.failAt(name.Span, "INVALID_LABEL_USAGE.QUALIFIED_LABEL_NAME", "a label has one part")
	}
	return strings.ToLower(name.Parts[0])
}

func (s *scriptParser) enter(entered label, at ir.Span) {
	name := entered.name
	if name == "builtin" || name == "session" || strings.HasPrefix(name, "sys") {
		s.failAt(at, "LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN", "builtin, session and names that start with sys are reserved")
	}
	if slices.ContainsFunc(s.labels, func(outer label) bool { return outer.name == name }) {
		s.failAt(at, "LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS", "`%s` already names a statement or a row around this one", name)
	}
	s.labels = append(s.labels, entered)
}

func (s *scriptParser) endLabel(first string) {
	if !s.peek(0).isName() {
		return
	}
	at := s.here()
	if s.peek(0).is(controlWords...) && !strings.EqualFold(first, s.peek(0).key) {
		s.unexpected("")
	}
	switch last := s.labelName(); {
	case first == "":
		s.failAt(at, "END_LABEL_WITHOUT_BEGIN_LABEL", "the statement that ends here does not start with a label")
	case last != first:
		s.failAt(at, "LABELS_MISMATCH", "the statement that ends here has the label `%s`", first)
	}
}

func (s *scriptParser) loop(name string) *syntax.Loop {
	loop := &syntax.Loop{Label: name}
	word := s.expectOne(labelledWords...)
	if word == "WHILE" {
		loop.While = s.step((*parser).valueQuery)
		s.expect("DO")
	}
	loop.Body = s.body()
	if word == "REPEAT" {
		s.expect("UNTIL")
		loop.Until = s.step((*parser).valueQuery)
	}
	s.expect("END", word)
	return loop
}

func (s *scriptParser) forLoop(name string) *syntax.For {
	loop := &syntax.For{Label: name}
	if s.peek(0).isName() && s.peek(1).key == "AS" || s.at("IDENTIFIER", "(") {
		at := s.here()
		loop.Row = s.labelName()
		s.expect("AS")
		s.enter(label{loop.Row, rowLabel}, at)
	}
	loop.Query = s.stepBefore(s.loopQueryEnd(), func(p *parser) syntax.Statement { return &syntax.Query{Plan: p.wholeQuery()} })
	s.expect("DO")
	loop.Body = s.body()
	s.expect("END", "FOR")
	return loop
}

// loopQueryEnd returns the index of the DO that ends the query of a FOR, which would otherwise pass for an alias.
// A name that is spelt do has no statement after it.
func (s *scriptParser) loopQueryEnd() int {
	end := s.statementEnd()
	for i := s.pos; i < end; i = max(i, s.tokens[i].closer) + 1 {
		next := s.token(i + 1)
		isName := s.token(i-1).is("AS", ".", ",", "SELECT", "FROM", "JOIN", "BY") || next.is(afterNames...)
		if s.tokens[i].key == "DO" && !isName && (next.isName() || next.key == "(") {
			return i
		}
	}
	return end
}

// afterNames are words that follow a name in a query, and start no statement.
var afterNames = append([]string{"DO", "AS", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "AND", "OR", "IS", "IN", "NOT"}, joinWords...)

func (s *scriptParser) ifStatement() *syntax.Choice {
	choice := &syntax.Choice{}
	for more := true; more; more = s.accept("ELSEIF") {
		s.branch(choice, (*parser).valueQuery)
	}
	return s.endChoice(choice, "IF")
}

func (s *scriptParser) caseStatement() *syntax.Choice {
	choice := &syntax.Choice{}
	condition := (*parser).valueQuery
	if !s.at("WHEN") {
		choice.Subject = s.step((*parser).valueQuery)
		condition = (*parser).comparisonWithSubject
	}
	s.expect("WHEN")
	for more := true; more; more = s.accept("WHEN") {
		s.branch(choice, condition)
	}
	return s.endChoice(choice, "CASE")
}

func (s *scriptParser) branch(choice *syntax.Choice, condition func(*parser) syntax.Statement) {
	branch := syntax.Branch{Condition: s.step(condition)}
	s.expect("THEN")
	branch.Body = s.body()
	choice.Branches = append(choice.Branches, branch)
}

func (s *scriptParser) endChoice(choice *syntax.Choice, word string) *syntax.Choice {
	if s.accept("ELSE") {
		choice.Else = s.body()
	}
	s.expect("END", word)
	return choice
}

// valueQuery parses an expression, as the query that computes it.
func (p *parser) valueQuery() syntax.Statement {
	return &syntax.Query{Plan: syntax.SelectOf(p.checked(p.expr()))}
}

func (p *parser) comparisonWithSubject() syntax.Statement {
	start := p.pos
	value := p.checked(p.expr())
	subject := &syntax.Name{Span: p.since(start), Parts: []string{syntax.CaseSubject}}
	return &syntax.Query{Plan: syntax.SelectOf(&ir.Compare{Span: subject.Span, Op: ir.Equal, Left: subject, Right: value})}
}

func (s *scriptParser) jump() *syntax.Jump {
	word := s.next().key
	at := s.here()
	jump := &syntax.Jump{Label: s.labelName(), Iterate: word == "ITERATE"}
	target := slices.IndexFunc(s.labels, func(l label) bool { return l.name == jump.Label && l.kind != rowLabel })
	switch {
	case target < 0:
		s.failAt(at, "INVALID_LABEL_USAGE.DOES_NOT_EXIST", "no block or loop around this %s has the label `%s`", word, jump.Label)
	case jump.Iterate && s.labels[target].kind == blockLabel:
		s.failAt(at, "INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "`%s` is a block, and only a loop can be iterated", jump.Label)
	}
	// Spark takes such a jump, and then goes on in the wrong place.
	for _, crossed := range s.labels[target+1:] {
		if crossed.kind == handlerLabel && crossed.name != ofBlock(jump.Label) {
			s.fail(sqlerr.New(unsupported, "%s cannot go from a handler past the block that declares it", word).
				At(at).Suggest("set a variable in the handler, and test that after the block"))
		}
	}
	return jump
}

// statementEnd returns the index of the token that ends the ordinary statement which comes next.
func (s *scriptParser) statementEnd() int {
	end := s.pos
	for s.token(end).kind != endToken && s.token(end).key != ";" {
		end++
	}
	return min(end, len(s.tokens)-1)
}

// stepBefore is step for a rule that must take the tokens before an index, and see the end of the text there.
func (s *scriptParser) stepBefore(end int, rule func(*parser) syntax.Statement) *syntax.Step {
	if s.pos == end {
		s.unexpected("a statement")
	}
	hidden := s.tokens[end]
	s.tokens[end] = token{kind: endToken, start: hidden.start, end: hidden.end}
	step := s.step(rule)
	if s.pos != end {
		s.unexpected("")
	}
	s.tokens[end] = hidden
	return step
}

// step parses by a rule. The variables that IDENTIFIER may read have no values yet, so stand-ins take the place of those names.
func (s *scriptParser) step(rule func(*parser) syntax.Statement) *syntax.Step {
	start, positional, options := s.pos, s.positional, s.Options
	standIns := 0
	s.Evaluate = func(ir.Expr) (*ir.Literal, error) {
		standIns++
		return ir.String("name_" + strconv.Itoa(standIns)), nil
	}
	step := &syntax.Step{Statement: rule(s.parser)}
	step.Span = s.since(start)
	s.Options = options
	if standIns > 0 {
		step.Reparse = func(evaluate syntax.Evaluator) (syntax.Statement, error) {
			withValues := options
			withValues.Evaluate = evaluate
			withValues.Checkpoint = nil // it belongs to the call that parsed the script
			return parse(step.Span, withValues, func(p *parser) syntax.Statement {
				p.positional = positional
				return rule(p)
			})
		}
	}
	return step
}

// statementInScript parses an ordinary statement, where SET assigns to variables.
func (p *parser) statementInScript() syntax.Statement {
	start := p.pos
	outside := ""
	switch {
	case p.at("SET", "TIME", "ZONE"), p.at("RESET"):
		outside = "to change a setting, use EXECUTE IMMEDIATE"
	case p.at("SET") && p.peek(1).is("VAR", "VARIABLE") && (p.peek(2).isName() || p.peek(2).key == "("):
		outside = "write SET name = value"
	case p.accept("SET"):
		return p.setVariables()
	}
	if outside != "" {
		p.fail(sqlerr.New(syntaxError, "a script cannot hold this statement").At(p.here()).Suggest("%s", outside))
	}
	statement := p.statement()
	if drop, ok := statement.(*syntax.DropObject); ok && drop.Object == syntax.VariableObject {
		p.fail(sqlerr.New(unsupported+".SQL_SCRIPTING_DROP_TEMPORARY_VARIABLE", "a script cannot drop a variable").
			At(p.since(start)).Suggest("to drop one of the session, use EXECUTE IMMEDIATE"))
	}
	return statement
}
