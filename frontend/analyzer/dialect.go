package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// coercion returns the rules by which the session's dialect mixes types.
func (a *Analyzer) coercion() coerce.Rules { return coerce.For(a.Dialect) }

// coercion returns the rules of the statement, or of the view or function being expanded.
func (e env) coercion() coerce.Rules { return coerce.For(e.Dialect) }

// inDialect returns the environment with another dialect.
func (e env) inDialect(dialect ir.Dialect) env {
	if dialect != e.Dialect {
		binder := *e.Binder
		binder.Dialect = dialect
		e.Dialect, e.Binder = dialect, &binder
	}
	return e
}

// inANSI returns the environment for what Spark computes in ANSI mode whatever the session's is.
func (e env) inANSI() env {
	dialect := e.Dialect
	dialect.NonANSI = false
	return e.inDialect(dialect)
}

// CheckedCast is a cast that fails for a value which does not fit, whatever the dialect.
type CheckedCast struct{ *ir.Cast }

// CheckedCastTo returns the unresolved CheckedCast of e.
func CheckedCastTo(e ir.Expr, t *types.Type) ir.Expr {
	return &CheckedCast{&ir.Cast{Span: e.Where(), Input: e, T: types.WithoutLengths(t)}}
}

func (e *CheckedCast) WithChildren(children []ir.Expr) ir.Expr {
	return &CheckedCast{&ir.Cast{Span: e.Span, Input: children[0], T: e.T}}
}

func resolveCheckedCast(s *scope, node *CheckedCast) ir.Expr {
	return must(s.inANSI().coercion().Cast(node.Span, s.expr(node.Input), node.T))
}
