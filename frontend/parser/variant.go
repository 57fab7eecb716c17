package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/ir"
)

// variantPath parses the steps after the colon of v:a.b[0]['c']. That is a variant_get, under the name of its last field.
func (p *parser) variantPath(start int, input ir.Expr) ir.Expr {
	first, text := p.pos, "$"
	if !p.atBracketStep() {
		text += "." + p.plainIdentifier()
	}
	for {
		if p.atBracketStep() {
			text += p.bracketStep()
		} else if p.accept(".") {
			text += "." + p.plainIdentifier()
		} else {
			break
		}
	}
	path, err := variant.ParsePath(text)
	if err != nil {
		p.failAt(p.since(first), syntaxError, "this is not a path into a VARIANT: write a name that has brackets in it as ['name']")
	}
	var part ir.Expr = &syntax.Call{Span: p.since(start), Name: "variant_get", Args: []ir.Expr{input, ir.String(text)}, Form: syntax.Path}
	for _, step := range slices.Backward(path) {
		if step.IsField() {
			return &syntax.Alias{Span: p.since(start), Input: part, Names: []string{step.Name}}
		}
	}
	return part
}

func (p *parser) atBracketStep() bool {
	inside := p.peek(1)
	isIndex := strings.Trim(p.text(inside), "0123456789") == ""
	return p.at("[") && (inside.kind == stringToken || isIndex) && p.peek(2).key == "]"
}

func (p *parser) bracketStep() string {
	p.expect("[")
	var inside string
	if p.peek(0).kind != stringToken {
		inside = strconv.Itoa(p.integer())
	} else if name := p.stringText(); strings.Contains(name, "'") {
		inside = `"` + name + `"`
	} else {
		inside = "'" + name + "'"
	}
	p.expect("]")
	return "[" + inside + "]"
}
