// Package pass fuses rules that each see one node into a single walk of the plan,
// so that planning time grows with the number of passes and not with the number of rules.
package pass

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// Rule rewrites one operator or one expression. If it does not apply, it returns its argument.
type Rule[T comparable] struct {
	Name  string
	apply func(T) T
}

// On returns the rule that rewrites nodes of type N.
func On[N any, T comparable](name string, rewrite func(N) T) Rule[T] {
	return Rule[T]{name, func(node T) T {
		if n, ok := any(node).(N); ok {
			return rewrite(n)
		}
		return node
	}}
}

// Builder makes passes.
type Builder struct {
	// Names lists the rules of all passes made so far.
	Names []string
	// Trace, if set, is told each time that a rule changes a node.
	Trace func(rule string)
	// Checkpoint, if set, is called for each node, and may panic to abandon the pass.
	Checkpoint func()
}

// Whole returns the pass of one rule that walks the plan itself.
func (b *Builder) Whole(name string, rewrite func(ir.Plan) ir.Plan) rule.Rule {
	return rule.Rule{Name: name, Apply: fuse(b, []Rule[ir.Plan]{{name, rewrite}})}
}

// Up returns the pass that tries the rules in order on every operator, children first.
func (b *Builder) Up(name string, rules ...Rule[ir.Plan]) rule.Rule {
	return rule.Up(name, fuse(b, rules))
}

// Down returns the pass that tries the rules on every operator until none applies, parents first.
func (b *Builder) Down(name string, rules ...Rule[ir.Plan]) rule.Rule {
	rewrite := fuse(b, rules)
	return rule.Down(name, func(plan ir.Plan) ir.Plan {
		for next := rewrite(plan); next != plan; next = rewrite(plan) {
			plan = next
		}
		return plan
	})
}

// Exprs returns the pass that tries the rules in order on every expression, children first.
// It skips an expression that it has seen and left alone, so it must not outlive one query.
func (b *Builder) Exprs(name string, rules ...Rule[ir.Expr]) rule.Rule {
	rewrite := fuse(b, rules)
	settled := map[ir.Expr]bool{}
	var visit func(ir.Expr) ir.Expr
	visit = func(e ir.Expr) ir.Expr {
		switch e.(type) {
		case *ir.Column, *ir.Literal:
			return e
		}
		if settled[e] {
			return e
		}
		next := rewrite(tree.MapChildren(e, visit))
		settled[e] = next == e
		return next
	}
	return rule.Up(name, func(plan ir.Plan) ir.Plan { return ir.MapExprs(plan, visit) })
}

func fuse[T comparable](b *Builder, rules []Rule[T]) func(T) T {
	for _, r := range rules {
		b.Names = append(b.Names, r.Name)
	}
	return func(node T) T {
		if b.Checkpoint != nil {
			b.Checkpoint()
		}
		for _, r := range rules {
			before := node
			node = r.apply(node)
			if node != before && b.Trace != nil {
				b.Trace(r.Name)
			}
		}
		return node
	}
}
