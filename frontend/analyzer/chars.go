package analyzer

import (
	"slices"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// padChars makes a table's CHAR and VARCHAR columns STRING, as they are within a query, and pads those of CHAR(n).
func (e env) padChars(scan *ir.Scan, at ir.Span) ir.Plan {
	items := ir.Pass(scan.Columns...)
	for i, c := range scan.Columns {
		if !c.T.Contains((*types.Type).HasLength) {
			continue
		}
		c.T, c.Declared = types.WithoutLengths(c.T), c.T
		if c.Declared.Contains(isChar) {
			items[i] = ir.Named{Column: c.Copy(c.Name), Expr: e.padToLongest(c, []*types.Type{c.Declared}, at)}
		}
	}
	return project(scan, items)
}

// CharScan is a leaf for a DataFrame that reads a source whose columns may be CHAR or VARCHAR.
type CharScan struct {
	leaf
	scan *ir.Scan
	at   ir.Span
}

// NewCharScan returns nil if the scan has no such column.
func NewCharScan(scan *ir.Scan, at ir.Span) *CharScan {
	if !slices.ContainsFunc(scan.Fields, func(f types.Field) bool { return f.Type.Contains((*types.Type).HasLength) }) {
		return nil
	}
	return &CharScan{leaf{scan}, scan, at}
}

func (n *CharScan) WithChildren([]ir.Plan) ir.Plan { return n }
func (n *CharScan) WithExprs([]ir.Expr) ir.Plan    { return n }

func resolveCharScan(e env, n *CharScan) *relation {
	return newTableRelation(e.padChars(ir.NewScan(n.scan.Table), n.at))
}

func isChar(t *types.Type) bool { return t.Padded }

// charType returns the declared type of an operand that is a column with a CHAR in it, or else nil.
func charType(operand ir.Expr) *types.Type {
	if column, ok := operand.(*ir.Column); ok && column.Declared != nil && column.Declared.Contains(isChar) {
		return column.Declared
	}
	return nil
}

// pad adds spaces to a text that is shorter than length.
func (e env) pad(text, length ir.Expr, at ir.Span) ir.Expr {
	return e.call(at, "rpad", text, e.call(at, "greatest", e.call(at, "length", text), length))
}

// padToLongest pads each text in a value that is a CHAR in all of the declared types, which have the value's shape.
func (e env) padToLongest(whole ir.Expr, declared []*types.Type, at ir.Span) ir.Expr {
	switch {
	case slices.ContainsFunc(declared, func(t *types.Type) bool { return !t.Contains(isChar) }):
		return whole
	case !whole.Type().IsNested():
		longest := slices.Max(mapSlice(declared, func(t *types.Type) int { return t.Length }))
		return e.pad(whole, ir.Int(int32(longest)), at)
	}
	padded := e.mapMembers(whole, func(member ir.Expr, position int) ir.Expr {
		return e.padToLongest(member, mapSlice(declared, func(t *types.Type) *types.Type { return t.Member(position) }), at)
	}, at)
	return &ir.Cast{Span: at, Input: padded, T: whole.Type()} // keeps which members may be NULL
}

// alignPair is [env.alignChars] for a comparison, whose column may stand on either side.
func (e env) alignPair(left, right ir.Expr, at ir.Span) (ir.Expr, ir.Expr) {
	if charType(left) == nil {
		aligned := e.alignChars([]ir.Expr{right, left}, at)
		return aligned[1], aligned[0]
	}
	aligned := e.alignChars([]ir.Expr{left, right}, at)
	return aligned[0], aligned[1]
}

// alignChars pads operands to one length if the first is a CHAR column, and the others are all such columns
// or all constant strings. Spark pads in no other case.
func (e env) alignChars(operands []ir.Expr, at ir.Span) []ir.Expr {
	declared := mapSlice(operands, charType)
	switch {
	case declared[0] == nil:
		return operands
	case !slices.Contains(declared, nil):
		return e.alignColumns(operands, declared, at)
	case !isChar(declared[0]):
		return operands
	}
	longest := declared[0].Length
	var open []ir.Expr // the lengths that are known only when the query runs
	for _, operand := range operands[1:] {
		switch {
		case operand.Type().Kind != types.StringKind:
			return operands
		case ir.IsConstant(operand):
			longest = max(longest, utf8.RuneCountInString(string(e.evaluate(operand, at).V)))
		case ir.AwaitsParams(operand):
			open = append(open, e.call(at, "length", operand))
		default:
			return operands
		}
	}
	var length ir.Expr = ir.Int(int32(longest))
	if open != nil {
		length = e.call(at, "greatest", append(open, length)...)
	}
	aligned := mapSlice(operands, func(operand ir.Expr) ir.Expr { return e.pad(operand, length, at) })
	if open == nil && longest == declared[0].Length {
		aligned[0] = operands[0]
	}
	return aligned
}

func (e env) alignColumns(columns []ir.Expr, declared []*types.Type, at ir.Span) []ir.Expr {
	if slices.ContainsFunc(columns, func(c ir.Expr) bool { return !c.Type().SameShape(columns[0].Type()) }) {
		return columns
	}
	if !slices.ContainsFunc(declared, func(t *types.Type) bool { return t.SQL() != declared[0].SQL() }) {
		return columns
	}
	return mapSlice(columns, func(c ir.Expr) ir.Expr { return e.padToLongest(c, declared, at) })
}

// comparisons are the functions that compare their two arguments as an operator does.
var comparisons = []string{"=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>", "equal_null"}

// alignArguments pads the arguments that a function compares. As in Spark, between and nullif are not among those.
func (e env) alignArguments(call builtin.Call) builtin.Call {
	switch args := call.Args; {
	case len(args) < 2 || call.ArgNames != nil:
	case slices.Contains(comparisons, call.Name):
		args[0], args[1] = e.alignPair(args[0], args[1], call.Span)
	case call.Name == "in":
		call.Args = e.alignChars(args, call.Span)
	case call.Name == "decode" && len(args) > 2 && slices.ContainsFunc(args, func(arg ir.Expr) bool { return charType(arg) != nil }):
		return e.decodeAsConditions(call)
	}
	return call
}

// decodeAsConditions returns a call of decode that searches for TRUE among comparisons, so that each is padded on its own.
func (e env) decodeAsConditions(call builtin.Call) builtin.Call {
	for i := 1; i+1 < len(call.Args); i += 2 {
		call.Args[i] = e.compare(call.Span, ir.Same, call.Args[0], call.Args[i])
	}
	call.Args[0] = ir.Bool(true)
	return call
}
