package builtin

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
)

// Usage is one way to call a function, as the reference and DESCRIBE FUNCTION show it.
type Usage struct{ Signature, Doc string }

// Describe returns the ways to call the name.
func (b *Binder) Describe(name string) (usages []Usage) {
	name = strings.ToLower(name)
	for _, m := range macros[name] {
		usages = append(usages, Usage{name + m.signature, m.doc})
	}
	if len(usages) == 0 && b.Has(name) {
		for _, f := range b.Functions.Overloads(name) {
			usages = append(usages, Usage{name + f.Signature, userDoc(f)})
		}
	}
	return usages
}

// userDoc is a function's doc comment without its Go name, which means nothing in SQL.
func userDoc(f *ir.Function) string {
	doc := strings.Join(strings.Fields(f.Go.Doc), " ")
	if rest, ok := strings.CutPrefix(doc, f.Go.Name+" "); ok {
		doc = strings.ToUpper(rest[:1]) + rest[1:]
	}
	return doc + ir.If(f.Has(ir.Try), " Where that would be an error, it returns NULL.")
}
