package lower

import (
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// castVariant converts a VARIANT. One that is a part of another is converted where it lies, and so is never copied.
func (s *stream) castVariant(e *ir.Cast) pipeline.Operand {
	name, args := "$variant_as", []ir.Expr{e.Input}
	if part, ok := e.Input.(*ir.Call); ok && part.Func.Name == ir.VariantGet {
		name, args = "$variant_get_as", []ir.Expr{part.Args[0], part.Args[1]}
	}
	args = append(args, ir.Bool(e.Mode == ir.TryMode))
	return s.apply(s.applicationOf(e.Span, registry.Builtins.Overloads(name)[0], args, e.T))
}
