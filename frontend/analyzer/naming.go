package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// named resolves an item of a select list. A bare column keeps its qualifier.
func (s *scope) named(node ir.Expr) value {
	v := value{expr: s.expr(node)}
	v.name = s.columnName(node)
	if name, ok := node.(*syntax.Name); ok && is[*ir.Column](v.expr) {
		f, _ := s.input.find(name, s.Dialect)
		v.qualifier = f.qualifier
	}
	if column, ok := node.(*ir.Column); ok {
		if i := slices.IndexFunc(s.input.fields, func(f field) bool { return f.column == column }); i >= 0 {
			v.qualifier, v.name = s.input.fields[i].qualifier, s.input.fields[i].name
		}
	}
	return v
}

// ownName returns the name that an expression brings with it, if it has one.
func ownName(node ir.Expr) (string, bool) {
	switch node := node.(type) {
	case *syntax.Alias:
		return node.Names[0], true
	case *syntax.Name:
		return node.Parts[len(node.Parts)-1], true
	case *syntax.Subscript:
		if key, ok := node.Index.(*ir.Literal); ok && key.T.Kind == types.StringKind {
			return string(key.V), true
		}
	case *ir.Column:
		return node.Name, true
	case *syntax.Field:
		return node.Name, true
	}
	return "", false
}

// columnName returns what Spark calls the column of an expression, which has been resolved.
func (e env) columnName(node ir.Expr) string {
	if name, ok := variantPathName(node); ok {
		return name
	}
	if converted, ok := node.(*ir.Cast); ok && isPath(converted.Input) {
		if name := e.spell(converted.Input); !strings.ContainsAny(name, ".(") {
			return name
		}
	}
	if name, ok := ownName(node); ok && (isPath(node) || is[*syntax.Alias](node)) && e.spellings[node] != fold(name)+"()" {
		return name
	}
	return e.spell(node)
}

// isPath reports whether node is a column, or a field of one at any depth.
func isPath(node ir.Expr) bool {
	if member, ok := node.(*syntax.Field); ok {
		return isPath(member.Input)
	}
	return is[*syntax.Name](node) || is[*ir.Column](node)
}

// spell writes an unresolved expression as Spark does in the name of a column.
func (e env) spell(node ir.Expr) string {
	switch n := node.(type) {
	case *syntax.Name:
		return cmp.Or(e.spellings[n], strings.Join(n.Parts, "."))
	case *syntax.Star:
		return cmp.Or(e.spellings[n], "1")
	case *ir.Column:
		return n.Name
	case *ir.Literal:
		return cmp.Or(e.spellings[n], spellLiteral(n))
	case *Argument:
		return spellLiteral(n.Literal)
	case *syntax.Param:
		if given := e.Params[n.Name]; is[*ir.Literal](given) || is[*Argument](given) {
			return e.spell(given)
		}
	case *syntax.Alias:
		return e.spell(n.Input) + " AS " + n.Names[0]
	case *syntax.Field:
		return e.spell(n.Input) + "." + n.Name
	case *syntax.Subscript:
		return e.spell(n.Input) + "[" + e.spell(n.Index) + "]"
	case *ir.Cast:
		if n.T.IsNested() {
			return e.spell(n.Input)
		}
		return ir.If(n.Mode == ir.TryMode, "TRY_") + "CAST(" + e.spell(n.Input) + " AS " + n.T.SQL() + ")"
	case *syntax.Call:
		return cmp.Or(e.spellings[n], e.spellCall(n))
	case *syntax.Case:
		return e.spellCase(n)
	case *syntax.Over:
		return e.spell(n.Input) + " OVER (" + e.spellWindow(n) + ")"
	case *syntax.Lambda:
		return "lambdafunction(" + e.spell(n.Body) + strings.Repeat(", namedlambdavariable()", len(n.Params)) + ")"
	}
	return e.spellPredicate(node)
}

func (e env) spellPredicate(node ir.Expr) string {
	switch n := node.(type) {
	case *ir.And:
		return e.spellChain(n.Terms, " AND ")
	case *ir.Or:
		return e.spellChain(n.Terms, " OR ")
	case *ir.Not:
		if isNull, ok := n.Input.(*ir.IsNull); ok {
			return "(" + e.spell(isNull.Input) + " IS NOT NULL)"
		}
		return "(NOT " + e.spell(n.Input) + ")"
	case *ir.IsNull:
		return "(" + e.spell(n.Input) + " IS NULL)"
	case *ir.Compare:
		if n.Op == ir.NotEqual {
			return "(NOT " + e.spellChain(n.Children(), " = ") + ")"
		}
		return e.spellChain(n.Children(), " "+string(n.Op)+" ")
	case *ir.In:
		return "(" + e.spell(n.Input) + " IN (" + e.spellAll(n.List) + "))"
	case *ir.Subquery:
		if n.Kind == ir.InSubquery {
			return "(" + e.spellAll(n.Values) + " IN (listquery(" + e.spellings[n] + ")))"
		}
		return string(n.Kind) + ir.If(n.Kind == ir.ScalarSubquery, "subquery") + "(" + e.spellings[n] + ")"
	}
	return node.Format(new(ir.Printer))
}

func (e env) spellAll(nodes []ir.Expr) string { return strings.Join(mapSlice(nodes, e.spell), ", ") }

// spellChain writes operands that associate to the left.
func (e env) spellChain(operands []ir.Expr, operator string) string {
	var out strings.Builder
	out.WriteString(strings.Repeat("(", len(operands)-1) + e.spell(operands[0]))
	for _, operand := range operands[1:] {
		out.WriteString(operator + e.spell(operand) + ")")
	}
	return out.String()
}

func spellLiteral(literal *ir.Literal) string {
	if literal.Null || literal.T.Kind == types.BinaryKind || literal.T.IsDatetime() || literal.T.Kind == types.TimeKind {
		return literal.Format(new(ir.Printer))
	}
	return string(cast.AppendString(nil, literal.V, literal.T, time.UTC))
}

// upperCased are the functions whose names Spark writes in capitals.
var upperCased = map[string]bool{
	"spark_partition_id": true,
	"rank":               true, "dense_rank": true, "percent_rank": true, "sqrt": true, "cbrt": true, "exp": true, "expm1": true,
	"power": true, "log": true, "log2": true, "log10": true, "log1p": true, "signum": true, "degrees": true, "radians": true,
	"sin": true, "cos": true, "tan": true, "cot": true, "sec": true, "csc": true, "asin": true, "acos": true, "atan": true,
	"atan2": true, "sinh": true, "cosh": true, "tanh": true, "asinh": true, "acosh": true, "atanh": true, "hypot": true,
	"pi": true, "e": true, "ceil": true, "floor": true,
}

func (e env) spellCall(call *syntax.Call) string {
	name, args := call.Name, call.Args
	switch {
	case call.Form == syntax.Prefix:
		sign := map[string]string{"negative": "(- %s)", "positive": "(+ %s)"}
		return fmt.Sprintf(cmp.Or(sign[name], name+"%s"), e.spell(args[0]))
	case name == "like" && len(args) == 2:
		return e.spell(args[0]) + " LIKE " + e.spell(args[1])
	case call.Form == syntax.Infix && len(args) == 2 && name != "concat" && name != "ilike" && name != "rlike":
		return e.spellChain(args, " "+name+" ")
	case name == "extract" && len(args) == 2:
		return "extract(" + e.spell(args[0]) + " FROM " + e.spell(args[1]) + ")"
	case builtin.IsCast(name) && len(args) == 1:
		return e.spell(args[0])
	case name == "if":
		return "(IF(" + e.spellAll(args) + "))"
	case (name == "substring" || name == "substr") && len(args) == 2:
		return name + "(" + e.spellAll(args) + ", 2147483647)"
	case (name == "round" || name == "bround") && len(args) == 1:
		return name + "(" + e.spellAll(args) + ", 0)"
	case name == "sort_array" && len(args) == 1:
		return name + "(" + e.spellAll(args) + ", true)"
	case name == "str_to_map" && len(args) < 3:
		return name + "(" + e.spellAll(args) + ir.If(len(args) == 1, ", ,") + ", :)"
	case (name == "aggregate" || name == "reduce") && len(args) == 3:
		return name + "(" + e.spellAll(args) + ", lambdafunction(namedlambdavariable(), namedlambdavariable()))"
	case name == "variant_get", name == "try_variant_get":
		args = args[:min(len(args), 2)]
	case name == "shuffle", strings.HasSuffix(name, "_json"), strings.HasSuffix(name, "_csv"):
		args = args[:min(len(args), 1)]
	case upperCased[name] && (len(args) < 2 || name != "ceil" && name != "floor"):
		name = strings.ToUpper(name)
	}
	text := name + "(" + ir.If(call.Distinct, "DISTINCT ") + e.spellAll(args) + ")"
	if len(call.WithinGroup) > 0 {
		keys := mapSlice(call.WithinGroup, func(key ir.SortKey) string { return e.spell(key.Expr) + ir.If(key.Descending, " DESC") })
		text += " WITHIN GROUP (ORDER BY " + strings.Join(keys, ", ") + ")"
	}
	if call.Filter != nil {
		text += " FILTER (WHERE " + e.spell(call.Filter) + ")"
	}
	return text
}

func (e env) spellCase(node *syntax.Case) string {
	parts := []string{"CASE"}
	// Spark repeats the operand in each branch. Nested in itself, that would make a name of exponential length.
	repeats := node.Operand != nil && !tree.Has[*syntax.Case](node.Operand)
	if node.Operand != nil && !repeats {
		parts = append(parts, e.spell(node.Operand))
	}
	for _, when := range node.Whens {
		if repeats {
			when.Cond = &ir.Compare{Op: ir.Equal, Left: node.Operand, Right: when.Cond}
		}
		parts = append(parts, "WHEN", e.spell(when.Cond), "THEN", e.spell(when.Then))
	}
	if node.Else != nil {
		parts = append(parts, "ELSE", e.spell(node.Else))
	}
	return strings.Join(append(parts, "END"), " ")
}

func (e env) spellWindow(node *syntax.Over) string {
	frame := syntax.Frame{End: syntax.Bound{Following: true}}
	text := ir.If(len(node.PartitionBy) > 0, "PARTITION BY "+e.spellAll(node.PartitionBy)+" ")
	if len(node.OrderBy) > 0 {
		keys := mapSlice(node.OrderBy, func(key ir.SortKey) string {
			direction := cmp.Or(ir.If(key.Descending, " DESC"), " ASC")
			return e.spell(key.Expr) + direction + cmp.Or(ir.If(key.NullsFirst, " NULLS FIRST"), " NULLS LAST")
		})
		text += "ORDER BY " + strings.Join(keys, ", ") + " "
		call, ok := node.Input.(*syntax.Call)
		frame = syntax.Frame{Range: !ok || !e.Binder.IsWindow(call.Name), End: syntax.Bound{Kind: ir.CurrentRow}}
	}
	if node.Frame != nil {
		frame = *node.Frame
	}
	p := new(ir.Printer)
	return text + cmp.Or(ir.If(frame.Range, "RANGE"), "ROWS") + " BETWEEN " + frame.Start.Format(p) + " AND " + frame.End.Format(p)
}

// nameTimeArithmetic spells a sum or a difference that has a TIME as Spark does: with no parentheses, and the TIME first in a sum.
func (e env) nameTimeArithmetic(node *syntax.Call, args []ir.Expr) {
	at := slices.IndexFunc(args, func(arg ir.Expr) bool { return arg.Type().Kind == types.TimeKind })
	if at < 0 || len(node.Args) != 2 {
		return
	}
	left, right := node.Args[0], node.Args[1]
	if at == 1 && node.Name == "+" {
		left, right = right, left
	}
	e.spellings[node] = e.spell(left) + " " + node.Name + " " + e.spell(right)
}
