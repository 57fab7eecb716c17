package parser

import (
	"iter"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Split yields the statements of a script, without their semicolons or the comments around them.
// A block of SQL scripting is one statement, so that no part of it can run without the conditions around it.
func Split(script *sqlerr.Source) iter.Seq[ir.Span] {
	return func(yield func(ir.Span) bool) {
		for offset, ended := 0, true; ended; {
			var statement ir.Span
			statement, offset, ended = NextStatement(script, offset)
			if statement.Source != nil && !yield(statement) {
				return
			}
		}
	}
}

// NextStatement returns the statement that comes first after an offset, which is the zero span if it is empty,
// and where the next may start. It has not ended if the script runs out before its semicolon.
func NextStatement(script *sqlerr.Source, offset int) (statement ir.Span, next int, ended bool) {
	l := lexer{text: script.Text, pos: offset}
	blocks := nesting{kind: blockKind(l)}
	for {
		t := l.next()
		switch {
		case t.kind == endToken:
			return statement, t.end, false
		case t.key == ";" && blocks.depth == 0:
			return statement, t.end, true
		case statement.Source == nil:
			statement = ir.Span{Source: script, Start: t.start}
		}
		statement.End = t.end
		blocks.note(t, l)
	}
}

// controlWords start the statements of SQL scripting that end in END and the same word.
var controlWords = []string{"IF", "CASE", "WHILE", "LOOP", "REPEAT", "FOR"}

// blockKind returns the word that opens the block which comes next, after any label, or "" if none does.
func blockKind(l lexer) string {
	first, second := l.next(), l.next()
	if first.isName() && second.key == ":" {
		first, second = l.next(), l.next()
	}
	transaction := second.is(";", "TRANSACTION", "WORK", "ISOLATION")
	if first.key == "BEGIN" && !transaction || first.is(controlWords...) {
		return first.key
	}
	return ""
}

// nesting counts the open blocks of the kind that is outermost in a statement. Blocks of other kinds lie within those.
// None of the words is reserved, so one counts only where a statement could start. If that takes a name for
// the start of a block, more of the script is refused, and never less.
type nesting struct {
	kind        string
	depth       int
	previous    token
	parentheses int
	// justOpened is set if the previous token opened a block.
	justOpened bool
	// awaitsBody is set in the head of a handler or a routine, where BEGIN may follow any word.
	awaitsBody bool
}

// note takes the next token, and the lexer that has just read it.
func (n *nesting) note(t token, rest lexer) {
	before := n.depth
	switch {
	case t.key == "(":
		n.parentheses++
	case t.key == ")":
		n.parentheses--
	case t.is(";", "RETURN"):
		n.awaitsBody = false
	case t.key == "HANDLER" && n.previous.is("EXIT", "CONTINUE"),
		t.is("PROCEDURE", "FUNCTION", "TRIGGER") && n.previous.is("CREATE", "REPLACE", "TEMP", "TEMPORARY"):
		n.awaitsBody = true
	case t.key == "BEGIN" && n.startsBody(rest.peek()):
		n.kind, n.awaitsBody = t.key, false
		n.depth++
	case n.kind == "":
	case t.key == n.kind && n.opens(rest):
		n.depth++
	case t.key == "END" && n.depth > 0 && n.closes(rest.peek()):
		n.depth--
	}
	n.previous, n.justOpened = t, n.depth > before
}

// startsBody reports whether a BEGIN before this token opens the body of a handler or a routine.
func (n *nesting) startsBody(next token) bool {
	return n.awaitsBody && n.parentheses == 0 && next.isName() && (n.kind == "" || n.kind == "BEGIN")
}

func (n *nesting) opens(rest lexer) bool {
	if n.depth == 0 {
		return n.previous.kind == endToken || n.previous.key == ":"
	}
	next := rest.peek()
	if next.is("ELSE", "WHEN") && n.kind == "BEGIN" || next.kind == symbolToken && next.key != "(" {
		return false // a name in an expression
	}
	return n.previous.is(";", ":", "BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "LOOP", "REPEAT")
}

// closes reports whether an END before this token closes a block of the kind that is counted.
func (n *nesting) closes(next token) bool {
	switch n.kind {
	case "BEGIN":
		emptyBlock := n.justOpened || n.previous.key == "ATOMIC"
		return (n.previous.key == ";" || emptyBlock) && !next.is(controlWords...)
	case "REPEAT": // its condition stands between the last semicolon and the END
		return next.key == n.kind
	default:
		return n.previous.key == ";" && next.key == n.kind
	}
}
