package analyzer

import (
	"slices"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// padChars makes a table's CHAR and VARCHAR columns STRING, as they are within a query, and pads those of CHAR(n).
func (e env) padChars(scan *ir.Scan, at ir.Span) ir.Plan {
	items := ir.Pass(scan.Columns...)
	for i, c := range scan.Columns {
		declared := c.T
		if !declared.Contains(func(t *types.Type) bool { return t.Length > 0 }) {
			continue
		}
		if c.T = types.WithoutLengths(declared); declared.Padded {
			items[i] = ir.Define(c.Name, e.pad(c, declared.Length, at))
			e.charLengths[items[i].Column] = declared.Length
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
	return newRelation(e.padChars(ir.NewScan(n.scan.Table), n.at))
}

// pad adds spaces to a text that is shorter than length.
func (e env) pad(text ir.Expr, length int, at ir.Span) ir.Expr {
	return e.call(at, "rpad", text, e.call(at, "greatest", e.call(at, "length", text), ir.Int(int32(length))))
}

// alignChars pads operands to one length if a CHAR column is compared with others, or with constants.
func (e env) alignChars(operands []ir.Expr, at ir.Span) []ir.Expr {
	charLength := func(operand ir.Expr) int {
		column, _ := operand.(*ir.Column)
		return e.charLengths[column]
	}
	if !slices.ContainsFunc(operands, func(operand ir.Expr) bool { return charLength(operand) > 0 }) {
		return operands
	}
	lengths := mapSlice(operands, charLength)
	for i, operand := range operands {
		switch {
		case lengths[i] > 0, ir.IsNullLiteral(operand):
		case operand.Type().Kind != types.StringKind:
			return operands
		case ir.IsConstant(operand):
			lengths[i] = utf8.RuneCountInString(string(e.evaluate(operand, at).V))
		case !is[*ir.Param](operand):
			return operands
		}
	}
	aligned, longest := slices.Clone(operands), slices.Max(lengths)
	for i, operand := range operands {
		if lengths[i] < longest {
			aligned[i] = e.pad(operand, longest, at)
		}
	}
	return aligned
}
