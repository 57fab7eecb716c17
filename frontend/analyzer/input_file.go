package analyzer

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// The functions that tell which file a row came from. Each whole file counts as one block.
const (
	inputFileName        = "input_file_name"
	inputFileBlockStart  = "input_file_block_start"
	inputFileBlockLength = "input_file_block_length"
)

// asksForInputFile reports whether the node itself is a call of one of them.
func asksForInputFile(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	if !ok || call.Func.Exact != nil {
		return false
	}
	name := call.Func.Name
	return name == inputFileName || name == inputFileBlockStart || name == inputFileBlockLength
}

// inputFiles is a pass that puts a column of the scan below, or else a constant, in the place of each such call.
type inputFiles struct {
	*Analyzer
	definitions map[*ir.CTE]ir.Plan
}

func (p inputFiles) visit(node ir.Plan) ir.Plan {
	if with, ok := node.(*ir.With); ok {
		with = &ir.With{CTE: with.CTE, Definition: p.visit(with.Definition), Body: with.Body}
		return carrier{definitions: p.definitions}.within(with, p.visit)
	}
	node = ir.MapSubqueries(tree.MapChildren(node, p.visit), p.visit)
	output := node.Output()
	values := map[string]ir.Expr{}
	for _, root := range node.Exprs() {
		for _, call := range tree.Collect[*ir.Call](root) {
			if asksForInputFile(call) && values[call.Func.Name] == nil {
				node, values[call.Func.Name] = p.supplied(node, call)
			}
		}
	}
	if len(values) == 0 {
		return node
	}
	node = ir.TransformExprs(node, func(e ir.Expr) ir.Expr {
		if asksForInputFile(e) {
			return values[e.(*ir.Call).Func.Name]
		}
		return e
	})
	return project(node, ir.Pass(output...))
}

// supplied returns an operator whose input has what a call asks for, and that value.
func (p inputFiles) supplied(node ir.Plan, call *ir.Call) (ir.Plan, ir.Expr) {
	name := call.Func.Name
	c := carrier{name: name + "()", at: call.Span, absent: ir.BigInt(-1), definitions: p.definitions}
	if name == inputFileName {
		c.absent = ir.String("")
	}
	c.supply = func(scan *ir.Scan) (*ir.Scan, ir.Expr) {
		if !readsFiles(scan) {
			return scan, nil
		}
		p.checkMayLocate(scan.Table, call.Span)
		switch name {
		case inputFileName:
			return withFact(scan, source.FileURI)
		case inputFileBlockLength:
			return withFact(scan, source.FileSize)
		default:
			return scan, ir.BigInt(0)
		}
	}
	wider, column := c.carryInputs(node)
	if column == nil {
		return node, c.absent
	}
	return wider, column
}
