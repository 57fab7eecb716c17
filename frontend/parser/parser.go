// Package parser turns Spark SQL into the trees of package syntax, by recursive descent.
//
// As in Spark, hardly any keyword is reserved, so the parser looks ahead to tell a keyword from a name. It knows where
// each parenthesis closes and never backtracks, so its time is linear in the text.
package parser

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Classes that the parser raises in many places.
const (
	syntaxError   sqlerr.Class = "PARSE_SYNTAX_ERROR"
	invalidSyntax sqlerr.Class = "INVALID_SQL_SYNTAX"
	unsupported   sqlerr.Class = "UNSUPPORTED_FEATURE"
)

// Options adjust parsing. The zero value works.
type Options struct {
	// Dialect is that of the session or, for the text of a view or a function, the one in which that was made.
	Dialect ir.Dialect
	// Evaluate computes the argument of IDENTIFIER(...) where that is more than a string literal.
	Evaluate func(ir.Expr) (*ir.Literal, error)
	// Checkpoint is called at each step, and may panic to abandon the work.
	Checkpoint func()
}

// Statement parses one statement, which may end in semicolons.
func Statement(text ir.Span, options Options) (syntax.Statement, error) {
	return parse(text, options, func(p *parser) syntax.Statement {
		if p.peek(0).kind == endToken {
			p.failAt(text, "PARSE_EMPTY_STATEMENT", "there is no statement")
		}
		statement := p.statement()
		for p.at(";") {
			p.pos++
		}
		return statement
	})
}

// Expression parses an expression, which may have an alias.
func Expression(text ir.Span) (ir.Expr, error) { return Options{}.Expression(text) }

// Expression is [Expression] with these options.
func (o Options) Expression(text ir.Span) (ir.Expr, error) {
	return parse(text, o, func(p *parser) ir.Expr { return p.checked(p.namedExpr()) })
}

// Type parses a data type. Like those of Schema, its errors have no place, since the text is not the user's file.
func Type(text string) (*types.Type, error) { return Options{}.Type(text) }

// Type is [Type] with these options.
func (o Options) Type(text string) (*types.Type, error) {
	return parseFragment(text, o, (*parser).dataType)
}

// Schema parses a list of columns, such as "a INT, b STRING", as a struct. It also takes a data type.
func Schema(text string) (*types.Type, error) { return Options{}.Schema(text) }

// Schema is [Schema] with these options.
func (o Options) Schema(text string) (*types.Type, error) {
	if t, err := o.Type(text); err == nil {
		return t, nil
	}
	t, err := parseFragment(text, o, func(p *parser) *types.Type { return types.Struct(commaList(p, p.field)...) })
	if fault := (*sqlerr.Error)(nil); errors.As(err, &fault) && fault.Class == unknownType {
		return nil, sqlerr.New(syntaxError, "%s", fault.Message)
	}
	return t, err
}

func parseFragment[T any](text string, options Options, rule func(*parser) T) (T, error) {
	result, err := parse(Whole(&sqlerr.Source{Text: text}), options, rule)
	if fault := (*sqlerr.Error)(nil); errors.As(err, &fault) {
		err = sqlerr.New(fault.Class, "in '%s': %s", excerpt(text), fault.Message)
	}
	return result, err
}

type parser struct {
	Options
	source     *sqlerr.Source
	tokens     []token // the last is the endToken
	pos        int
	depth      int
	inItem     bool // within an item of a select list
	positional int  // how many ? have been seen
	named      map[string][]*syntax.Param
	computed   []computedName // in the order of the text
}

// bailout carries the first error up to parse.
type bailout struct{ err error }

func parse[T any](text ir.Span, options Options, rule func(*parser) T) (result T, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case bailout:
			var none T
			result, err = none, r.err
		default:
			panic(r)
		}
	}()
	p := &parser{Options: options, source: text.Source}
	if p.Checkpoint == nil {
		p.Checkpoint = func() {}
	}
	p.tokenize(text)
	result = rule(p)
	if p.peek(0).kind != endToken {
		p.unexpected("")
	}
	return result, nil
}

func (p *parser) tokenize(text ir.Span) {
	if text.End-text.Start > maxLength {
		p.failAt(text, tooComplex, "the statement is longer than %d MiB", maxLength>>20)
	}
	l, open := lexer{text: text.Source.Text[:text.End], pos: text.Start}, []int{}
	for t := (token{kind: wordToken}); t.kind != endToken; {
		p.Checkpoint()
		t = l.next()
		if t.kind == stringToken && l.text[t.start] == '"' && p.Dialect.DoubleQuotedIdentifiers && !p.Dialect.NonANSI {
			t.kind = quotedToken
		}
		if t.key == "(" {
			open = append(open, len(p.tokens))
		} else if last := len(open) - 1; t.key == ")" && last >= 0 {
			p.tokens[open[last]].closer, open = len(p.tokens), open[:last]
		}
		p.tokens = append(p.tokens, t)
	}
	for _, i := range open {
		p.tokens[i].closer = len(p.tokens) - 1
	}
}

func (p *parser) token(i int) token    { return p.tokens[min(i, len(p.tokens)-1)] }
func (p *parser) peek(ahead int) token { return p.token(p.pos + ahead) }
func (p *parser) text(t token) string  { return p.source.Text[t.start:t.end] }

func (p *parser) next() token {
	p.Checkpoint()
	p.pos++
	return p.peek(-1)
}

// at reports whether these keywords or symbols come next.
func (p *parser) at(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

func (t token) is(keys ...string) bool { return slices.Contains(keys, t.key) }
func (t token) isName() bool           { return t.kind == wordToken || t.kind == quotedToken }

func (p *parser) accept(keys ...string) bool {
	found := p.at(keys...)
	if found {
		p.pos += len(keys)
	}
	return found
}

// acceptOne takes whichever of the keys comes next, and returns it or "".
func (p *parser) acceptOne(keys ...string) string {
	if p.peek(0).is(keys...) {
		return p.next().key
	}
	return ""
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		p.expectOne(key)
	}
}

func (p *parser) expectOne(keys ...string) string {
	if !p.peek(0).is(keys...) {
		p.unexpected(strings.Join(keys, " or "))
	}
	return p.next().key
}

// here returns the span of the next token.
func (p *parser) here() ir.Span {
	return ir.Span{Source: p.source, Start: p.peek(0).start, End: p.peek(0).end}
}

// since returns the span from the token at start to the last one taken.
func (p *parser) since(start int) ir.Span {
	return ir.Span{Source: p.source, Start: p.token(start).start, End: p.token(max(p.pos-1, start)).end}
}

func (p *parser) fail(err error) { panic(bailout{err}) }

func (p *parser) failAt(span ir.Span, class sqlerr.Class, format string, args ...any) {
	p.fail(sqlerr.New(class, format, args...).At(span))
}

// check fails at span if err is not nil.
func (p *parser) check(span ir.Span, err error) {
	if err != nil {
		p.fail(sqlerr.From(err, invalidSyntax).At(span))
	}
}

// refuse fails at the next token, which starts something that Spark has and we do not.
func (p *parser) refuse(feature string) {
	p.failAt(p.here(), unsupported, "%s is not supported", feature)
}

func (p *parser) unexpected(wanted string) {
	t := p.peek(0)
	err := sqlerr.New(syntaxError, "syntax error at or near '%s'", excerpt(sqlerr.Redact(p.source.Text)[t.start:t.end]))
	switch {
	case t.kind == endToken:
		err = sqlerr.New(syntaxError, "syntax error at the end of the statement")
	case t.kind == unclosedToken && strings.HasPrefix(p.text(t), "/*"):
		err, wanted = sqlerr.New("UNCLOSED_BRACKETED_COMMENT", "this comment is never closed"), "*/"
	case t.kind == unclosedToken:
		err, wanted = sqlerr.New(syntaxError, "this quote is never closed"), ""
	}
	if wanted != "" {
		err = err.Suggest("expected %s", wanted)
	}
	p.fail(err.At(p.here()))
}

func commaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func parenthesized[T any](p *parser, inner func() T) T {
	p.expect("(")
	result := inner()
	p.expect(")")
	return result
}

func parenList[T any](p *parser, item func() T) []T {
	return parenthesized(p, func() []T { return commaList(p, item) })
}

// parenListOrNone is parenList that also takes ().
func parenListOrNone[T any](p *parser, item func() T) []T {
	if p.accept("(", ")") {
		return nil
	}
	return parenList(p, item)
}

// oneOrParenList takes one item, or several in parentheses.
func oneOrParenList[T any](p *parser, item func() T) []T {
	if p.at("(") {
		return parenList(p, item)
	}
	return []T{item()}
}

// afterParens returns the token that follows the parenthesis that opens ahead.
func (p *parser) afterParens(ahead int) token { return p.token(p.peek(ahead).closer + 1) }

// countInParens counts key within the parenthesis that opens ahead, but not within deeper ones.
func (p *parser) countInParens(ahead int, key string) (count int) {
	for i := p.pos + ahead + 1; i < p.peek(ahead).closer; i = max(i, p.tokens[i].closer) + 1 {
		if p.tokens[i].key == key {
			count++
		}
	}
	return count
}
