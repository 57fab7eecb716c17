package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func resolveCast(s *scope, node *ir.Cast) ir.Expr {
	input := s.expr(node.Input)
	s.infer(input, node.T)
	if node.Mode == ir.TryMode {
		return must(coerce.TryCast(node.Span, input, node.T))
	}
	return must(s.coercion().Cast(node.Span, input, node.T))
}

func resolveMomentLiteral(_ *scope, node *syntax.MomentLiteral) ir.Expr {
	return &ir.Cast{Span: node.Span, Input: ir.String(node.Text), T: node.T}
}

func resolveCompare(s *scope, node *ir.Compare) ir.Expr {
	left, right := s.expr(node.Left), s.expr(node.Right)
	if needsPairing(node, left, right) {
		return s.comparePaired(node.Span, node.Op, left, right)
	}
	return s.compare(node.Span, node.Op, left, right)
}

func (e env) compare(at ir.Span, op ir.CompareOp, left, right ir.Expr) ir.Expr {
	left, right = e.alignPair(left, right, at)
	return e.compareUnpadded(at, op, left, right)
}

func (e env) compareUnpadded(at ir.Span, op ir.CompareOp, left, right ir.Expr) ir.Expr {
	sides := e.meetToCompare(at, left, right)
	return e.inferring(must(e.coercion().Compare(at, op, sides[0], sides[1])))
}

func resolveIn(s *scope, node *ir.In) ir.Expr {
	input, written := s.expr(node.Input), slices.DeleteFunc(slices.Clone(node.List), isListParam)
	if len(written) == len(node.List) {
		return s.inWrittenList(node, input, written)
	}
	return s.letWithStrength(input, func(input ir.Expr) ir.Expr {
		var tests []ir.Expr
		for _, item := range node.List {
			if isListParam(item) {
				tests = append(tests, s.inListParam(input, item.(*syntax.Param)))
			}
		}
		if len(written) > 0 {
			tests = append(tests, s.inWrittenList(node, input, written))
		}
		return ir.AnyOf(tests...)
	})
}

func (s *scope) inWrittenList(node *ir.In, input ir.Expr, list []ir.Expr) ir.Expr {
	at, members := node.Span, s.list(list)
	if needsPairing(node, input, members...) {
		return ir.AnyOf(mapSlice(members, func(member ir.Expr) ir.Expr { return s.comparePaired(at, ir.Equal, input, member) })...)
	}
	operands := s.alignChars(append([]ir.Expr{input}, members...), at)
	if len(operands) == 1 {
		return ir.Bool(false)
	}
	operands = s.meetToCompare(at, operands...)
	return s.inferring(must(s.coercion().In(at, operands[0], operands[1:])))
}

// resolveCase compares an operand with each branch in turn, as Spark does, so each pair meets in its own type.
func resolveCase(s *scope, node *syntax.Case) ir.Expr {
	branches := func(operand ir.Expr) ir.Expr {
		whens := mapSlice(node.Whens, func(when ir.When) ir.When {
			cond := s.expr(when.Cond)
			if operand != nil {
				cond = s.compare(when.Cond.Where(), ir.Equal, operand, cond)
			}
			s.infer(cond, types.Boolean)
			return ir.When{Cond: cond, Then: s.expr(when.Then)}
		})
		otherwise := s.meetBranches(node.Span, whens, s.optional(node.Else))
		return s.inferring(must(s.coercion().Case(node.Span, whens, otherwise)))
	}
	if node.Operand == nil {
		return branches(nil)
	}
	return s.letWithStrength(s.expr(node.Operand), branches)
}

func (s *scope) optional(node ir.Expr) ir.Expr {
	if node == nil {
		return nil
	}
	return s.expr(node)
}

// let lets body use e many times, though it is evaluated once.
func let(e ir.Expr, body func(ir.Expr) ir.Expr) ir.Expr {
	if isLeaf(e) {
		return body(e)
	}
	variable := ir.NewColumn("v", e.Type())
	return &ir.Let{Span: e.Where(), Var: variable, Value: e, Body: body(variable)}
}

func isLeaf(e ir.Expr) bool { return is[*ir.Column](e) || is[*ir.Literal](e) || is[*ir.Param](e) }

// resolveLogic resolves AND, OR or NOT. A string may stand for a BOOLEAN only beside one, and only in ANSI mode.
func resolveLogic[N ir.Expr](s *scope, node N) ir.Expr {
	terms := s.exprs(node.Children())
	hasBoolean := slices.ContainsFunc(terms, func(e ir.Expr) bool { return e.Type().Kind == types.BooleanKind })
	for i, term := range terms {
		s.infer(term, types.Boolean)
		switch kind := term.Type().Kind; {
		case kind == types.BooleanKind:
		case kind == types.NullKind, kind == types.StringKind && !s.Dialect.NonANSI && (len(terms) == 1 || hasBoolean):
			terms[i] = s.coercion().To(term, types.Boolean)
		case len(terms) == 1:
			fail(node.Where(), "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "NOT needs a BOOLEAN, not %s", term.Type().SQL())
		case hasBoolean:
			fail(node.Where(), "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", "AND and OR cannot mix BOOLEAN with %s", term.Type().SQL())
		default:
			fail(node.Where(), "DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", "AND and OR need BOOLEAN, not %s", term.Type().SQL())
		}
	}
	return node.WithChildren(terms)
}

// condition resolves that of WHERE, or of HAVING, which Spark casts to BOOLEAN.
func (s *scope) condition(node ir.Expr) ir.Expr {
	cond := s.expr(node)
	s.infer(cond, types.Boolean)
	switch {
	case cond.Type().Kind == types.BooleanKind:
	case s.clause == "HAVING":
		return must(s.coercion().Cast(node.Where(), cond, types.Boolean))
	default:
		fail(node.Where(), "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", "%s needs a BOOLEAN, not %s", s.clause, cond.Type().SQL())
	}
	return cond
}

// evaluate returns the value of an expression that is [ir.IsConstant].
func (e env) evaluate(constant ir.Expr, at ir.Span) *ir.Literal {
	if literal, ok := constant.(*ir.Literal); ok {
		return literal
	}
	literal, err := e.Binder.Evaluate(constant)
	checkAt(at, err)
	return literal
}
