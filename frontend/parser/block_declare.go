package parser

import (
	_ "embed" // for conditionNames
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	invalidVariable  sqlerr.Class = "INVALID_VARIABLE_DECLARATION"
	invalidCondition sqlerr.Class = "INVALID_ERROR_CONDITION_DECLARATION"
	invalidHandler   sqlerr.Class = "INVALID_HANDLER_DECLARATION"

	declaredTooLate      = invalidVariable + ".ONLY_AT_BEGINNING"
	declaredOutsideBlock = invalidVariable + ".NOT_ALLOWED_IN_SCOPE"
)

func (s *scriptParser) atHandler() bool {
	return s.at("DECLARE", "EXIT", "HANDLER") || s.at("DECLARE", "CONTINUE", "HANDLER")
}

func (s *scriptParser) atCondition() bool {
	last := 1
	if s.at("DECLARE", "IDENTIFIER", "(") {
		last = s.peek(2).closer - s.pos
	}
	for s.peek(last+1).key == "." {
		last += 2
	}
	return s.at("DECLARE") && s.peek(last+1).key == "CONDITION" && s.peek(last+2).is("FOR", ";")
}

// declaration parses a DECLARE at the start of a block.
func (s *scriptParser) declaration(block *syntax.Block) {
	if s.atHandler() {
		s.handler(block)
		return
	}
	if len(block.Handlers) > 0 {
		s.refuseDeclaration(declaredTooLate)
	}
	if s.atCondition() {
		s.condition()
		return
	}
	block.Body = append(block.Body, s.stepBefore(s.statementEnd(), (*parser).declareLocal))
}

// refuseDeclaration fails if a DECLARE comes next. ofVariable is the class of the error if that declares a variable.
func (s *scriptParser) refuseDeclaration(ofVariable sqlerr.Class) {
	switch {
	case s.atHandler():
		s.failAt(s.here(), invalidHandler+".WRONG_PLACE_OF_DECLARATION",
			"a handler is declared at the start of a BEGIN block, after its variables and conditions")
	case s.atCondition():
		s.failAt(s.here(), invalidCondition+".NOT_AT_START_OF_COMPOUND_STATEMENT",
			"a condition is declared at the start of a BEGIN block, before its handlers")
	case s.at("DECLARE"):
		s.failAt(s.here(), ofVariable, "a variable is declared at the start of a BEGIN block, before its handlers")
	}
}

func (p *parser) declareLocal() syntax.Statement {
	p.expect("DECLARE")
	declare := p.declare()
	for _, name := range declare.Names {
		if declare.OrReplace {
			p.failAt(name.Span, invalidVariable+".REPLACE_LOCAL_VARIABLE", "a variable of a script cannot be replaced")
		}
		if len(name.Parts) > 1 {
			p.failAt(name.Span, invalidVariable+".QUALIFIED_LOCAL_VARIABLE", "a variable of a script is declared by a name of one part")
		}
	}
	declare.Local = true
	return declare
}

var (
	conditionName = regexp.MustCompile(`^[A-Z0-9_]+$`)
	stateCode     = regexp.MustCompile(`^[A-Z0-9]{5}$`)
)

// condition parses DECLARE name CONDITION. As in Spark, no statement can raise one, so only its name is kept.
func (s *scriptParser) condition() {
	s.expect("DECLARE")
	written := s.dottedName()
	name := strings.ToUpper(written.Parts[0])
	switch {
	case len(written.Parts) > 1:
		s.failAt(written.Span, invalidCondition+".QUALIFIED_CONDITION_NAME", "the name of a condition has one part")
	case !conditionName.MatchString(name):
		s.failAt(written.Span, invalidCondition+".SPECIAL_CHARACTER_FOUND", "the name of a condition has only letters, digits and underscores")
	case slices.Contains(s.conditions, name):
		s.failAt(written.Span, "DUPLICATE_CONDITION_IN_SCOPE", "there is already a condition named %s", name)
	}
	s.expect("CONDITION")
	if s.accept("FOR") {
		s.state()
	}
	s.conditions = append(s.conditions, name)
}

func (s *scriptParser) state() string {
	s.expect("SQLSTATE")
	s.accept("VALUE")
	at := s.here()
	state := strings.ToUpper(s.stringText())
	if !stateCode.MatchString(state) || slices.Contains([]string{"00", "01", "XX"}, state[:2]) {
		s.failAt(at, "INVALID_SQLSTATE", "a SQLSTATE is five letters or digits, and does not start with 00, 01 or XX")
	}
	return state
}

// ofBlock returns the name of the mark of a handler, given the label of the block that declares it. No label has that name.
func ofBlock(label string) string { return "HANDLER " + label }

func (s *scriptParser) handler(block *syntax.Block) {
	start := s.pos
	s.expect("DECLARE")
	if s.at("CONTINUE") {
		s.fail(sqlerr.New(unsupported+".CONTINUE_EXCEPTION_HANDLER", "a CONTINUE handler is not supported").
			At(s.here()).Suggest("put the statement in a block of its own, with an EXIT handler"))
	}
	s.expect("EXIT", "HANDLER", "FOR")
	handler := &syntax.Handler{}
	for more := true; more; more = s.accept(",") {
		s.handled(handler, block.Handlers)
	}
	isGeneral := func(condition string) bool { return condition == syntax.SQLException || condition == syntax.NotFound }
	particular := slices.DeleteFunc(slices.Concat(handler.Conditions, handler.States), isGeneral)
	if len(particular) > 0 && slices.ContainsFunc(handler.Conditions, isGeneral) {
		s.failAt(s.since(start), invalidHandler+".INVALID_CONDITION_COMBINATION", "SQLEXCEPTION and NOT FOUND cannot go with other conditions")
	}
	s.refuseDeclaration(declaredOutsideBlock)
	outerLabels := s.labels
	s.labels = append(s.labels, label{ofBlock(block.Label), handlerLabel})
	if s.atLabel() && s.peek(2).key == "BEGIN" || s.at("BEGIN") {
		handler.Body = s.part()
	} else {
		handler.Body = s.stepBefore(s.statementEnd(), (*parser).statementInScript)
	}
	s.labels = outerLabels
	block.Handlers = append(block.Handlers, handler)
}

// handled parses one of the conditions of a handler, which no earlier handler of its block may have.
func (s *scriptParser) handled(handler *syntax.Handler, earlier []*syntax.Handler) {
	start := s.pos
	var value string
	var kind sqlerr.Class
	var listOf func(*syntax.Handler) *[]string
	if s.at("SQLSTATE") {
		value, kind = s.state(), "SQLSTATE"
		listOf = func(h *syntax.Handler) *[]string { return &h.States }
	} else {
		value, kind = s.handledCondition(), "CONDITION"
		listOf = func(h *syntax.Handler) *[]string { return &h.Conditions }
	}
	own := listOf(handler)
	if slices.Contains(*own, value) {
		s.failAt(s.since(start), invalidHandler+".DUPLICATE_"+kind+"_IN_HANDLER_DECLARATION", "this handler lists %s twice", value)
	}
	if slices.ContainsFunc(earlier, func(other *syntax.Handler) bool { return slices.Contains(*listOf(other), value) }) {
		s.failAt(s.since(start), "DUPLICATE_EXCEPTION_HANDLER."+kind, "this block already has a handler for %s", value)
	}
	*own = append(*own, value)
}

func (s *scriptParser) handledCondition() string {
	switch {
	case s.accept("SQLEXCEPTION"):
		return syntax.SQLException
	case s.accept("NOT", "FOUND"):
		return syntax.NotFound
	}
	written := s.dottedName()
	name := strings.ToUpper(strings.Join(written.Parts, "."))
	if !slices.Contains(s.conditions, name) && !isErrorClass(name) {
		s.failAt(written.Span, invalidHandler+".CONDITION_NOT_FOUND", "%s is neither a class of error nor a declared condition", name)
	}
	return name
}

// conditionNames has a line for each class of error in Spark 4.1: its name, and then those of its subclasses.
//
//go:embed conditions.txt
var conditionNames string

// isErrorClass reports whether Spark or sqlc-go has a class of that name.
func isErrorClass(name string) bool {
	class, subclass, hasSubclass := strings.Cut(name, ".")
	for line := range strings.Lines(conditionNames) {
		if names := strings.Fields(line); names[0] == class {
			return !hasSubclass || slices.Contains(names[1:], subclass)
		}
	}
	return !hasSubclass && sqlerr.Class(class).SQLState() != ""
}
