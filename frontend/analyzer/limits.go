package analyzer

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The parser bounds a statement's text. These bound what short text can grow into, as when each view reads the last twice.
const (
	maxAllExpansions = 10_000  // uses of views and SQL functions, those within others included
	maxOperators     = 100_000 // tables, clauses and joins
	maxTypeDepth     = 1000
	maxTypeMembers   = 1_000_000 // at all depths

	tooComplex sqlerr.Class = "FAILED_TO_PARSE_TOO_COMPLEX"
)

// growth is how large a statement has become.
type growth struct {
	expansions, operators int
	bytes                 int64
	typeSizes             map[*types.Type]typeSize
}

type typeSize struct{ depth, members int }

func (g *growth) countExpansion(at ir.Span) {
	g.expansions++
	if g.expansions > maxAllExpansions {
		fail(at, tooComplex, "the statement uses views and functions more than %d times, with those that they use", maxAllExpansions)
	}
}

func (g *growth) countOperator() {
	g.operators++
	if g.operators > maxOperators {
		fail(ir.Span{}, tooComplex, "the statement has more than %d tables, clauses and joins, with those of its views", maxOperators)
	}
}

// bytesPerExpr is roughly what one node takes in all the stages of the compiler.
const bytesPerExpr = 256

// countExpr fails once the expressions so far take more than the most bytes, unless that is 0.
func (g *growth) countExpr(e ir.Expr, most int64) {
	g.bytes += bytesPerExpr
	if literal, ok := e.(*ir.Literal); ok {
		g.bytes += int64(len(literal.V))
	}
	if most > 0 && g.bytes > most {
		fail(ir.Span{}, tooComplex, "the statement, with its views and variables, is too large for the memory limit of %s", memory.FormatSize(most))
	}
}

func (g *growth) checkType(t *types.Type, at ir.Span) {
	if size := g.measure(t); size.depth > maxTypeDepth || size.members > maxTypeMembers {
		fail(at, tooComplex, "this value's type is nested more than %d deep, or has more than %d members", maxTypeDepth, maxTypeMembers)
	}
}

func (g *growth) measure(t *types.Type) typeSize {
	if t == nil || !t.IsNested() {
		return typeSize{}
	}
	size, known := g.typeSizes[t]
	if known {
		return size
	}
	add := func(member *types.Type) {
		if member != nil {
			inner := g.measure(member)
			size = typeSize{max(size.depth, inner.depth+1), size.members + inner.members + 1}
		}
	}
	add(t.Key)
	add(t.Elem)
	for _, field := range t.Fields {
		add(field.Type)
	}
	if g.typeSizes == nil {
		g.typeSizes = map[*types.Type]typeSize{}
	}
	g.typeSizes[t] = size
	return size
}
