package analyzer

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// Frame is what a DataFrame holds: an analysed plan, the names by which its columns are known, and the frames that it
// was made from. It is immutable, and stands as a leaf in the tree of the next step.
type Frame struct {
	leaf
	// Dialect is that of the step that made it, and says whether its names are case-sensitive.
	Dialect        ir.Dialect
	fields, hidden []field
	metadata       []metadata
	inputs         []frameInput
}

// leaf is the analysed plan of a frame. It may have columns that no field names.
type leaf = Resolved

// frameInput is one use of a frame.
type frameInput struct {
	*Frame
	// renamed, if set, has the columns that stand for the frame's in this use.
	renamed map[*ir.Column]*ir.Column
}

// NewFrame returns the frame of an analysed plan.
func NewFrame(plan ir.Plan) *Frame { return &Frame{leaf: leaf{plan}, fields: fieldsOf(plan.Output())} }

func (f *Frame) WithChildren([]ir.Plan) ir.Plan { return f }
func (f *Frame) WithExprs([]ir.Expr) ir.Plan    { return f }

func (f *Frame) relation() *relation {
	return &relation{plan: f.Plan, fields: f.fields, hidden: f.hidden, metadata: f.metadata}
}

// Result returns the plan whose output is exactly the frame's columns.
func (f *Frame) Result() ir.Plan { return f.relation().result() }

// Columns returns the frame's columns in order. One that was selected twice is there twice.
func (f *Frame) Columns() []*ir.Column { return columnsOf(f.fields) }

// Names returns the name of each column.
func (f *Frame) Names() []string { return mapSlice(f.fields, func(f field) string { return f.name }) }

// Succeeding returns f with its columns standing for those of earlier, by position, as a union's do for its first input's.
func (f *Frame) Succeeding(earlier *Frame) *Frame {
	next := earlier.relation().over(f.Result())
	input := frameInput{earlier, byPosition(earlier.Columns(), next.plan.Output())}
	return &Frame{leaf: leaf{next.plan}, Dialect: f.Dialect, fields: next.fields, inputs: []frameInput{input}}
}

func byPosition(from, to []*ir.Column) map[*ir.Column]*ir.Column {
	renamed := make(map[*ir.Column]*ir.Column, len(from))
	for i, c := range from {
		renamed[c] = to[i]
	}
	return renamed
}

// Derive resolves a tree whose leaves may be frames, and whose expressions may hold a [FrameColumn] of those or of any
// that they were made from.
func (a *Analyzer) Derive(ctx context.Context, step ir.Plan) (*Frame, error) {
	frame, err := a.derive(ctx, step, (*Frame).relation)
	switch step.(type) {
	case *ir.Filter, *ir.Sort: // as in Spark, these may read columns that earlier steps have left out
		if err != nil {
			if wider, widerErr := a.derive(ctx, step, (*Frame).widened); widerErr == nil {
				return wider, nil
			}
		}
	}
	return frame, err
}

func (a *Analyzer) derive(ctx context.Context, step ir.Plan, open func(*Frame) *relation) (*Frame, error) {
	frame := &Frame{Dialect: a.Dialect}
	return frame, attempt(func() {
		frame.Plan = a.run(ctx, func(e env) ir.Plan {
			frame.inputs = nil
			opened := tree.TransformUp(step, func(node ir.Plan) ir.Plan {
				if input, ok := node.(*Frame); ok {
					return frame.use(e, input, open(input))
				}
				return ir.TransformExprs(node, frame.bindColumn)
			})
			result := e.plan(e.rewritten(opened))
			frame.fields, frame.hidden = result.fields, result.hidden
			frame.metadata = result.metadata
			return result.plan
		})
	})
}

// openFrame is a frame that has its place in a tree.
type openFrame struct {
	leaf
	names *relation
}

func resolveOpenFrame(_ env, node *openFrame) *relation { return node.names }

// use makes input one of f's. A second use of the same columns gets new ones.
func (f *Frame) use(e env, input *Frame, names *relation) ir.Plan {
	used := frameInput{Frame: input}
	if plan := e.ownCopy(names.plan); plan != names.plan {
		used.renamed = byPosition(names.plan.Output(), plan.Output())
		rename := func(f field) field {
			f.column = used.renamed[f.column]
			return f
		}
		names = &relation{
			plan: plan, fields: mapSlice(names.fields, rename), hidden: mapSlice(names.hidden, rename),
			metadata: metadataInCopy(names.metadata, names.plan, plan),
		}
	}
	f.inputs = append(f.inputs, used)
	e.frames[names.plan] = true
	return &openFrame{leaf{names.plan}, names}
}

// widened returns f's names, and behind them those that its earlier steps have left out.
func (f *Frame) widened() *relation {
	top := f.relation().withPlan(keepingAll(f.Plan))
	for last := top; len(f.inputs) == 1; last = last.implicit {
		f = f.inputs[0].Frame
		last.implicit = &relation{fields: slices.DeleteFunc(slices.Clone(f.fields), func(f field) bool { return !top.defines(f.column) })}
	}
	return top
}

// keepingAll returns plan with no column dropped by the row operators at its top.
func keepingAll(plan ir.Plan) ir.Plan {
	switch n := plan.(type) {
	case *ir.Filter, *ir.Sort, *ir.Limit, *ir.Window, *ir.Generate, *ir.Hinted:
		return tree.MapChildren(plan, keepingAll)
	case *ir.Project:
		input, kept := keepingAll(n.Input), ir.SetOf(n.Output()...)
		dropped := slices.DeleteFunc(slices.Clone(input.Output()), func(c *ir.Column) bool { return kept[c] })
		return &ir.Project{Input: input, Items: slices.Concat(n.Items, ir.Pass(dropped...))}
	default:
		return plan
	}
}
