package typed

import (
	gotypes "go/types"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Everyday types are converted by an expression, which Go inlines. The others go through a codec of package gotype.

// layoutOf spells the Go type of t's layout.
func layoutOf(t *types.Type) *jen.Statement { return gosyntax.Type(ir.GoType(t.Layout())) }

// isLayout reports whether a Go conversion takes a value between g and t's layout.
func (g goType) isLayout(t *types.Type) bool {
	own, isBasic := g.Underlying().(*gotypes.Basic)
	usual := scalarTypes[t.Kind]
	return isBasic && t.Kind != types.NullKind && g.form == usual.form &&
		(gotypes.Identical(own, usual.Type) || own.Kind() == gotypes.Int && t.Kind == types.BigIntKind)
}

// isDirect reports whether [packageScope.fromLayout] can make a g.
// An int is left to its codec, which checks the range, since it may have 32 bits.
func (g goType) isDirect(t *types.Type) bool {
	if own, isBasic := g.Underlying().(*gotypes.Basic); isBasic && own.Kind() == gotypes.Int {
		return false
	}
	return g.isLayout(t) || t.Kind != types.NullKind && (g.form == gotype.Time || g.form == gotype.Decimal)
}

// fromLayout spells v, which is in t's layout, as a g that shares no reused memory. cx is an fn.Context, or embeds one.
func (p *packageScope) fromLayout(cx string, v jen.Code, t *types.Type, g goType) jen.Code {
	switch {
	case t.Kind == types.DateKind:
		return jen.Qual(gotypePath, "DateTime").Call(v)
	case t.Kind == types.TimestampKind:
		return jen.Qual(gotypePath, "TimestampTime").Call(v, jen.Id(cx).Dot("Zone"))
	case t.Kind == types.TimestampNTZKind:
		return jen.Qual(gotypePath, "TimestampTime").Call(v, jen.Qual("time", "UTC"))
	case t.Kind == types.DecimalKind && t.Layout() == types.Int64Layout:
		return jen.Qual(gosyntax.Decimal, "New").Call(v, jen.Lit(t.Scale))
	case t.Kind == types.DecimalKind:
		return jen.Add(v).Dot("Scaled").Call(jen.Lit(t.Scale))
	case t.Kind == types.StringKind:
		v = jen.Id(cx).Dot("Lasting").Call(v)
	}
	if gotypes.Identical(g.Type, scalarTypes[t.Kind].Type) {
		return v
	}
	return p.spell(g.Type).Call(v)
}

// toLayout spells v, of a type that [goType.isLayout], in t's layout.
func toLayout(v jen.Code, t *types.Type, g goType) jen.Code {
	if gotypes.Identical(g.Type, scalarTypes[t.Kind].Type) {
		return v
	}
	return layoutOf(t).Call(v)
}

// noteConverted takes note that values of t pass to or from Go's.
func (p *packageScope) noteConverted(t *types.Type) {
	isVariant := func(t *types.Type) bool { return t.Kind == types.VariantKind }
	p.hasVariants = p.hasVariants || t.Contains(isVariant)
}

// codecs are those of one method or adapter. None are shared, so that a change to one query leaves the others alone.
type codecs struct {
	scope        *packageScope
	owner        string
	declarations *jen.Statement
	variables    map[string]string // by their pair of types
}

func newCodecs(scope *packageScope, owner string, declarations *jen.Statement) *codecs {
	return &codecs{scope: scope, owner: owner, declarations: declarations, variables: map[string]string{}}
}

// variable spells the one that holds the codec between two types, which is named after the first value that needs it.
func (c *codecs) variable(valueName string, g goType, t *types.Type) *jen.Statement {
	c.scope.noteConverted(t)
	literal := golang.TypeLiteral(t)
	constructor := "For"
	if g.users != nil && g.users.InsistsOnMethods() {
		constructor = "ByMethods"
	}
	key := constructor + " " + g.String() + " " + jen.Add(literal).GoString()
	if c.variables[key] == "" {
		name := c.scope.names.Fresh(gosyntax.Identifier(c.owner+" "+valueName) + " codec")
		c.variables[key] = name
		c.declarations.Var().Id(name).Op("=").Qual(gotypePath, constructor).Types(c.scope.spell(g.Type)).Call(literal).Line()
	}
	return jen.Id(c.variables[key])
}
