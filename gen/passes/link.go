package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// link numbers the kernels, and gives the program the steps that call them.
func link(q *pipeline.Query) {
	for id, outline := range q.Outlines {
		p := &q.Program.Pipelines[id]
		labels := pipeline.Labels{Rows: outline.Name}
		for _, v := range outline.Slots {
			p.Slots = append(p.Slots, v.Type)
			labels.Slots = append(labels.Slots, v.Name)
		}
		q.Labels = append(q.Labels, labels)
		for _, step := range outline.Steps {
			var computes []program.Compute
			for _, k := range step.Kernels {
				k.Name = verbOf(k) + " " + outline.Name
				k.Pipeline = program.PipelineID(id)
				k.Hot = outline.Hot
				numberSites(q, k)
				k.Variants = []*pipeline.Variant{{Reads: k.Reads, Body: k.Body}}
				computes = append(computes, computeStep(q, k))
				q.Kernels = append(q.Kernels, k)
			}
			if step.Runtime != nil {
				p.Steps = append(p.Steps, withTests(step.Runtime, computes))
				continue
			}
			for _, compute := range computes {
				p.Steps = append(p.Steps, compute)
			}
		}
	}
}

// numberSites gives one to each call that can fail the query. It comes after liveness, so that none is unused.
func numberSites(q *pipeline.Query, k *pipeline.Kernel) {
	for stmt := range pipeline.All(k.Body) {
		switch stmt := stmt.(type) {
		case *pipeline.Call:
			if stmt.Func.Go.MayFail && !stmt.Try {
				stmt.Site = q.Site(stmt.Span)
			}
		case *pipeline.Accumulate:
			if stmt.Func.Go.MayFail {
				stmt.Site = q.Site(stmt.Span)
			}
		default:
		}
	}
}

func withTests(step program.Step, tests []program.Compute) program.Step {
	switch step := step.(type) {
	case program.Select:
		step.Tests = tests
		return step
	case program.Probe:
		step.Condition = tests
		own := slices.Clone(step.Columns)
		for _, test := range tests {
			for _, slot := range test.Reads {
				if !slices.Contains(own, slot) {
					step.Reads = append(step.Reads, slot)
					own = append(own, slot)
				}
			}
			own = append(own, test.Writes...)
		}
		return step
	default:
		return step
	}
}

// verbOf says what a kernel is for.
func verbOf(k *pipeline.Kernel) string {
	verb := "compute"
	for stmt := range pipeline.All(k.Body) {
		switch stmt.(type) {
		case *pipeline.Filter:
			verb = "filter"
		case *pipeline.Accumulate:
			verb = "aggregate"
		default:
		}
	}
	return verb
}

// computeStep returns the step that runs the query's next kernel.
func computeStep(q *pipeline.Query, k *pipeline.Kernel) program.Compute {
	step := program.Compute{Kernel: program.KernelID(len(q.Kernels)), Search: k.Search}
	for _, v := range k.Reads {
		step.Reads = append(step.Reads, v.Slot)
	}
	pure := true
	var builders ir.Span
	mayBuild := func(call pipeline.Invocation) {
		if call.Func.Go.Asks(ir.Context) { // without one, it can only return a view
			step.Builds = true
			builders = builders.Cover(call.Span)
		}
	}
	for stmt := range pipeline.All(k.Body) {
		if v := pipeline.Defined(stmt); v != nil && v.Slot != pipeline.Local {
			step.Writes = append(step.Writes, v.Slot)
		}
		switch stmt := stmt.(type) {
		case *pipeline.Call:
			pure = pure && !stmt.Func.Has(ir.Volatile)
			if stmt.Out.Type.Layout() == types.StringLayout {
				mayBuild(stmt.Invocation)
				step.Enlarges = step.Enlarges || stmt.Func.Go.Asks(ir.Context) && !isBounded(stmt.Func)
			}
		case *pipeline.Accumulate:
			mayBuild(stmt.Invocation)
		default:
		}
	}
	if step.Builds {
		step.Site = q.Site(builders)
	}
	onlyFilters := verbOf(k) == "filter" && pure && len(step.Writes) == 0
	computesWhole := k.Whole && len(step.Writes) > 0
	step.Memoize = (onlyFilters || computesWhole) && dependsOnOneString(k) || computesWhole && dependsOnOneDate(k)
	return step
}

// isBounded reports whether a function's result is little larger than its arguments.
func isBounded(f *ir.Function) bool {
	return slices.Contains([]string{"$pack", "$normalize", "$struct", "$array", "$fixed_array"}, f.Name)
}

func dependsOnOneString(k *pipeline.Kernel) bool {
	return len(k.Reads) == 1 && k.Reads[0].Type.Layout() == types.StringLayout && !k.Reads[0].Mutable
}

func dependsOnOneDate(k *pipeline.Kernel) bool {
	return len(k.Reads) == 1 && k.Reads[0].Type.Kind == types.DateKind && !k.Reads[0].Mutable
}
