package sqlcgo

import (
	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// A Column belongs to no session, so the SQL in it is first parsed with Spark's default settings.

// inDialect returns a step with its fragments of SQL parsed again, as the session's settings have them read.
func inDialect(step ir.Plan, dialect ir.Dialect) ir.Plan {
	if dialect == (ir.Dialect{}) {
		return step
	}
	options := parser.Options{Dialect: dialect}
	return tree.TransformUp(step, func(node ir.Plan) ir.Plan {
		if len(node.Exprs()) == 0 {
			return node
		}
		var exprs []ir.Expr
		for _, e := range node.Exprs() {
			exprs = append(exprs, reparsed(e, options))
		}
		return node.WithExprs(exprs)
	})
}

func reparsed(e ir.Expr, options parser.Options) ir.Expr {
	source := e.Where().Source
	if source == nil || !source.Opaque || source.Text == "" {
		return tree.MapChildren(e, func(child ir.Expr) ir.Expr { return reparsed(child, options) })
	}
	if cast, ok := e.(*ir.Cast); ok && cast.Input.Where().Source != source { // the fragment is the type of Column.Cast
		t, err := options.Type(source.Text)
		if err != nil {
			return analyzer.NewInvalid(err)
		}
		return &ir.Cast{Span: cast.Span, Input: reparsed(cast.Input, options), T: t, Mode: cast.Mode}
	}
	parsed, err := options.Expression(parser.Whole(source))
	if err != nil {
		return analyzer.NewInvalid(err)
	}
	_, keptAlias := e.(*syntax.Alias)
	if alias, ok := parsed.(*syntax.Alias); ok && !keptAlias {
		return alias.Input
	}
	return parsed
}
