package xpath

import (
	"math"
	"slices"
)

// precedence lists the binary operators but |, from the loosest.
var precedence = [...][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}}

func binary(operator string, left, right Expr) Expr {
	switch operator {
	case "or":
		return Expr{boolean: func(f Focus) bool { return left.Boolean(f) || right.Boolean(f) }}
	case "and":
		return Expr{boolean: func(f Focus) bool { return left.Boolean(f) && right.Boolean(f) }}
	case "+":
		return Expr{number: func(f Focus) float64 { return left.Number(f) + right.Number(f) }}
	case "-":
		return Expr{number: func(f Focus) float64 { return left.Number(f) - right.Number(f) }}
	case "*":
		return Expr{number: func(f Focus) float64 { return left.Number(f) * right.Number(f) }}
	case "div":
		return Expr{number: func(f Focus) float64 { return left.Number(f) / right.Number(f) }}
	case "mod":
		return Expr{number: func(f Focus) float64 { return math.Mod(left.Number(f), right.Number(f)) }}
	default:
		return Expr{boolean: comparison(operator, left, right)}
	}
}

// comparison follows section 3.4 of the recommendation: nodes compare true if any one of them does.
func comparison(operator string, left, right Expr) func(Focus) bool {
	isEquality := operator == "=" || operator == "!="
	if left.boolean != nil && (isEquality || right.nodes != nil) || right.boolean != nil && (isEquality || left.nodes != nil) {
		return func(f Focus) bool { return holds(operator, countOf(left.Boolean(f)), countOf(right.Boolean(f))) }
	}
	if isEquality && left.number == nil && right.number == nil {
		return func(f Focus) bool { return anyPair(f, operator, left.strings(f), right.strings(f)) }
	}
	return func(f Focus) bool { return anyPair(f, operator, left.numbers(f), right.numbers(f)) }
}

func anyPair[T string | float64](f Focus, operator string, lefts, rights []T) bool {
	return slices.ContainsFunc(lefts, func(left T) bool {
		return slices.ContainsFunc(rights, func(right T) bool {
			f.visit()
			return holds(operator, left, right)
		})
	})
}

func holds[T string | float64](operator string, left, right T) bool {
	switch operator {
	case "=":
		return left == right
	case "!=":
		return left != right
	case "<":
		return left < right
	case "<=":
		return left <= right
	case ">":
		return left > right
	default:
		return left >= right
	}
}

// strings returns the value of each node, or the one value of another type.
func (e Expr) strings(f Focus) []string {
	if e.nodes == nil {
		return []string{e.String(f)}
	}
	nodes := e.nodes(f)
	values := make([]string, len(nodes))
	size := 0
	for i, node := range nodes {
		values[i] = f.stringValue(node)
		size += len(values[i])
		f.cx.Fit(size)
	}
	return values
}

// numbers is [Expr.strings] for numbers.
func (e Expr) numbers(f Focus) []float64 {
	if e.nodes == nil {
		return []float64{e.Number(f)}
	}
	nodes := e.nodes(f)
	values := make([]float64, len(nodes))
	for i, node := range nodes {
		values[i] = parseNumber(f.stringValue(node))
	}
	return values
}
