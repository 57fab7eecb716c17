package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// collationName parses the name of a collation, and returns it as [types.Type] holds it: empty for UTF8_BINARY.
func (p *parser) collationName() string {
	name := p.dottedName()
	collation, err := collations.Resolve(name.Parts)
	p.check(name.Span, err)
	return collation
}

// collatedString parses the name in STRING COLLATE name.
func (p *parser) collatedString() *types.Type {
	if collation := p.collationName(); collation != "" {
		return types.Collated(collation)
	}
	return syntax.BinaryString
}

// collated parses the name in input COLLATE name. The call keeps its spelling, which shows in the name of a column.
func (p *parser) collated(start int, input ir.Expr) ir.Expr {
	p.collationName()
	written := strings.Trim(p.text(p.peek(-1)), "`")
	return p.operator(start, syntax.Function, "collate", input, ir.String(written))
}
