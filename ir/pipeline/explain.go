package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Explain shows each pipeline's steps, and each variant of its kernels.
func Explain(q *Query) string {
	e := &explainer{}
	for id, outline := range q.Outlines {
		e.line(0, "pipeline %d: %s", id, q.Comments[id])
		if overlaps(q.Program, program.PipelineID(id)) {
			e.line(1, "start before the last has ended")
		}
		for _, step := range outline.Steps {
			depth := 1
			if step.Runtime != nil {
				e.line(depth, "%s", stepName(step.Runtime))
				depth++
			}
			for _, k := range step.Kernels {
				e.kernel(depth, k)
			}
		}
	}
	return e.text.String()
}

func overlaps(p *program.Program, id program.PipelineID) bool {
	return slices.ContainsFunc(p.Stages, func(stage program.Stage) bool {
		run, ok := stage.(program.Run)
		return ok && run.Pipeline == id && run.Overlaps
	})
}

func stepName(step program.Step) string {
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", step), "program."))
}

type explainer struct {
	text  strings.Builder
	names map[*Var]string
	taken map[string]int
}

func (e *explainer) line(depth int, format string, args ...any) {
	e.text.WriteString(strings.Repeat("  ", depth) + sqlerr.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (e *explainer) kernel(depth int, k *Kernel) {
	if k.Search != nil {
		e.line(depth, "screen")
	}
	variants := k.Variants
	if variants == nil {
		variants = []*Variant{{Body: k.Body}}
	}
	for n, v := range variants {
		e.names, e.taken = map[*Var]string{}, map[string]int{}
		switch {
		case !v.IsEmpty():
			e.line(depth, "%s if %s", ir.If(n == 0, "loop")+ir.If(n > 0, "else loop"), e.guard(v.Guard))
		case n > 0:
			e.line(depth, "else loop")
		default:
			e.line(depth, "loop")
		}
		e.block(depth+1, v.Body)
		if len(v.Flush) > 0 {
			e.line(depth, "then for each group")
			e.block(depth+1, v.Flush)
		}
	}
}

func (e *explainer) guard(g Guard) string {
	var terms []string
	for _, v := range g.NotNull {
		terms = append(terms, "no NULL in "+e.operand(v))
	}
	for _, m := range g.Small {
		terms = append(terms, "small "+e.magnitude(m))
	}
	if g.FewGroups {
		terms = append(terms, "few groups")
	}
	return strings.Join(terms, ", ")
}

func (e *explainer) magnitude(m *Magnitude) string {
	switch {
	case m.Of != nil:
		return "|" + e.operand(m.Of) + "|"
	case m.Op == "":
		return fmt.Sprint(m.Constant)
	case m.Op == Greatest:
		return "max(" + e.magnitude(m.Left) + ", " + e.magnitude(m.Right) + ")"
	default:
		return "(" + e.magnitude(m.Left) + " " + string(m.Op) + " " + e.magnitude(m.Right) + ")"
	}
}

func (e *explainer) block(depth int, block []Stmt) {
	for _, stmt := range block {
		switch s := stmt.(type) {
		case *Call:
			e.line(depth, "%s = %s%s%s", e.operand(s.Out), ir.If(s.Try, "try "), e.invocation(s.Invocation), ir.If(s.Invariant, ", once"))
		case *Accumulate:
			e.line(depth, "state %d += %s", s.State, e.invocation(s.Invocation))
		case *AddTo:
			e.line(depth, "%s += %s", e.operand(s.Subtotal), e.operand(s.Value))
		case *Declare:
			e.line(depth, "var %s %s", e.operand(s.Var), s.Var.Type)
		case *Set:
			e.line(depth, "%s = %s", e.operand(s.Var), e.operand(s.From))
		case *Filter:
			e.line(depth, "keep %s", e.operand(s.Cond))
		case *If:
			e.line(depth, "if %s%s", e.operand(s.Cond), ir.If(s.Predicated != nil, ", compiled without a branch"))
			e.block(depth+1, s.Then)
			if len(s.Else) > 0 {
				e.line(depth, "else")
				e.block(depth+1, s.Else)
			}
		case *While:
			e.line(depth, "repeat")
			e.block(depth+1, s.Test)
			e.line(depth+1, "while %s", e.operand(s.Cond))
			e.block(depth+1, s.Body)
		}
	}
}

func (e *explainer) invocation(call Invocation) string {
	args := make([]string, len(call.Args))
	for i, arg := range call.Args {
		args[i] = e.operand(arg)
	}
	return call.Func.Name + "(" + strings.Join(args, ", ") + ")"
}

// operand marks a variable that outlives its kernel with its slot, and numbers the others that share a name.
func (e *explainer) operand(operand Operand) string {
	switch o := operand.(type) {
	case Const:
		return (&ir.Literal{T: o.Type, Cell: o.Cell}).Format(&ir.Printer{})
	case *Param:
		return ":" + o.Name
	case *Var:
		return e.variable(o)
	default:
		panic(fmt.Sprintf("unknown operand %T", operand))
	}
}

func (e *explainer) variable(v *Var) string {
	name := shortName(v.Name)
	if v.Slot != Local {
		return fmt.Sprintf("%s@%d", name, v.Slot)
	}
	if e.names[v] == "" {
		e.taken[name]++
		e.names[v] = name + ir.If(e.taken[name] > 1, fmt.Sprint("#", e.taken[name]))
	}
	return e.names[v]
}

// shortName is one word. A column that is named after its expression has none.
func shortName(name string) string {
	if strings.Contains(name, "(") {
		return "value"
	}
	return strings.ReplaceAll(strings.ToLower(name), " ", "_")
}
