package parser

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

func (p *parser) parameter() ir.Expr {
	start, param := p.pos, &syntax.Param{}
	if param.Positional = p.next().key == "?"; param.Positional {
		p.positional++
		param.Name = strconv.Itoa(p.positional)
	} else {
		param.Name = p.plainIdentifier()
	}
	param.Span = p.since(start)
	p.noteParameter(param)
	return param
}

// atSqlcMacro reports whether a call of sqlc.NAME follows, for one of these names.
func (p *parser) atSqlcMacro(names ...string) bool {
	return p.at("SQLC", ".") && p.peek(2).is(names...) && p.peek(3).key == "("
}

// macroName parses such a call up to its first argument, the name of a parameter, which may be in quotes.
func (p *parser) macroName() string {
	p.pos += 4
	if p.peek(0).kind == stringToken {
		return p.stringText()
	}
	return p.identifier()
}

// atSeparateParameter reports whether the next tokens are spaced as in "x :name", and not as a path such as "x:name".
func (p *parser) atSeparateParameter() bool {
	colon, name := p.peek(0), p.peek(1)
	return p.at(":") && name.isName() && colon.end == name.start && p.token(p.pos-1).end < colon.start
}

// sqlcParameter parses sqlc.arg(name), sqlc.narg(name), sqlc.slice(name) or sqlc.empty(name).
func (p *parser) sqlcParameter() ir.Expr {
	start, kind := p.pos, p.peek(2).key
	param := &syntax.Param{Name: p.macroName(), Nullable: kind == "NARG", List: kind == "SLICE" || kind == "EMPTY", MayBeEmpty: kind == "EMPTY"}
	p.expect(")")
	param.Span = p.since(start)
	p.noteParameter(param)
	if kind == "EMPTY" {
		return &syntax.EmptyList{Span: param.Span, List: param}
	}
	return param
}

func (p *parser) noteParameter(param *syntax.Param) {
	if !param.Positional {
		p.agreeWithEarlierUses(param)
	}
	if len(p.named) > 0 && p.positional > 0 {
		p.fail(errMixedParameters(param.Span))
	}
}

// agreeWithEarlierUses makes what one use of a name says hold for all.
func (p *parser) agreeWithEarlierUses(param *syntax.Param) {
	if p.named == nil {
		p.named = map[string][]*syntax.Param{}
	}
	uses := append(p.named[param.Name], param)
	p.named[param.Name] = uses
	first := uses[0]
	if first.List != param.List {
		p.failAt(param.Span, invalidSyntax, "write sqlc.slice(%s) wherever this parameter is used, or nowhere", param.Name)
	}
	if first.Nullable != param.Nullable {
		for _, use := range uses {
			use.Nullable = true
		}
	}
	if first.MayBeEmpty != param.MayBeEmpty {
		for _, use := range uses {
			use.MayBeEmpty = true
		}
	}
	switch {
	case param.Choices == nil:
		param.Choices = first.Choices
	case first.Choices == nil:
		for _, use := range uses {
			use.Choices = param.Choices
		}
	case !slices.Equal(first.Choices, param.Choices):
		p.failAt(param.Span, invalidSyntax, "each sqlc.order of parameter %s must have keys of the same names, in the same order", param.Name)
	}
	if param.Nullable && param.Choices != nil {
		p.failAt(param.Span, invalidSyntax, "parameter %s chooses an order, so it cannot be a sqlc.narg", param.Name)
	}
}

// ParameterNames returns the name of each parameter of a statement, which need not parse beyond its tokens.
func ParameterNames(statement ir.Span) ([]string, error) {
	return parse(statement, Options{}, (*parser).parameterNames)
}

func (p *parser) parameterNames() (names []string) {
	for p.peek(0).kind != endToken {
		switch {
		case p.peek(0).kind == unclosedToken:
			p.unexpected("")
		case p.accept("?"):
			p.positional++
			names = append(names, strconv.Itoa(p.positional))
		case p.at(":") && p.peek(1).isName():
			p.pos++
			names = append(names, p.plainIdentifier())
		case p.atSqlcMacro("ARG", "NARG", "SLICE", "EMPTY", "ORDER"):
			names = append(names, p.macroName())
		default:
			p.pos++
		}
	}
	return names
}
