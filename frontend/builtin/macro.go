package builtin

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
)

// macro is a function that is written as Go from resolved arguments to a resolved expression.
type macro struct {
	signature string
	traits    macroTrait
	doc       string
	expand    func(c *call) ir.Expr
}

type macroTrait uint8

const (
	aggregateTrait macroTrait = 1 << iota
	windowTrait
	generatorTrait
	nullsTrait
	withinTrait
)

var macroTraits = map[string]macroTrait{
	"aggregate": aggregateTrait, "window": windowTrait, "generator": generatorTrait, "nulls": nullsTrait, "within": withinTrait,
}

var macros = map[string][]macro{}

// define adds a macro. A family calls it from its init function:
//
//	define("nvl2(test any, then any, otherwise any)", "Returns then if test is not NULL, or else otherwise.",
//		func(c *call) ir.Expr { return c.ifElse(ir.IsNotNull(c.Args[0]), c.Args[1], c.Args[2]) })
//
// The declaration is a //sql:func directive without a result. Before expand runs, the arguments are counted, ordered,
// given their defaults and converted as the declaration says. Several macros of one name are overloads.
// Beyond what a directive may say:
//
//   - "name? type" is a parameter that may be left out, which makes c.Args shorter.
//   - The type "lambda" takes an [*UnboundLambda], or any value.
//   - +aggregate, +window and +generator give the kind of function. +nulls admits IGNORE NULLS, +within WITHIN GROUP.
//
// A macro reports an error with c.fail or any other helper of [call], none of which returns after one.
func define(declaration, doc string, expand func(c *call) ir.Expr) {
	open := strings.IndexByte(declaration, '(')
	parts := strings.Split(declaration[open:], " +")
	m := macro{signature: parts[0], doc: doc, expand: expand}
	for _, name := range parts[1:] {
		if macroTraits[name] == 0 {
			panic("unknown trait in " + declaration)
		}
		m.traits |= macroTraits[name]
	}
	names := []string{declaration[:open]}
	if strings.Trim(names[0], "|") != "" {
		names = strings.Split(names[0], "|")
	}
	for _, name := range names {
		macros[name] = append(macros[name], m)
	}
}

// expand binds c by the macro that fits, or by the runtime's overloads if its name has no macros.
func (c *call) expand() ir.Expr {
	candidates := macros[c.Name]
	if len(candidates) == 0 {
		if overloads := c.binder.Functions.Overloads(c.Name); len(overloads) > 0 && overloads[0].Go.Closure != nil {
			return c.applyClosure(overloads[0].Go.Closure)
		}
		return c.apply(c.Name, c.Args, c.ArgNames, nil)
	}
	signatures := make([]*signature, len(candidates))
	for i, m := range candidates {
		signatures[i] = must(signatureOf(m.signature))
	}
	chosen := c.choose(signatures, c.Args, c.ArgNames)
	c.Args, c.ArgNames = chosen.args, nil
	return candidates[chosen.index].expand(c)
}
