package passes

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// check verifies what the back ends rely on.
func check(q *pipeline.Query) error {
	for id, outline := range q.Outlines {
		for k := range kernelsOf(outline) {
			if err := checkKernel(k); err != nil {
				return fmt.Errorf("a kernel of pipeline %d: %w", id, err)
			}
		}
	}
	return nil
}

func checkKernel(k *pipeline.Kernel) error {
	if len(k.Variants) == 0 { // it has yet to be linked
		return checkVariant(&pipeline.Variant{Reads: readsOf(k.Body), Body: k.Body})
	}
	for i, v := range k.Variants {
		if v.IsEmpty() != (i == len(k.Variants)-1) {
			return errors.New("the last variant, and no other, must have no guard")
		}
		sameSlot := func(a, b *pipeline.Var) bool { return a.Slot == b.Slot && a.Slot != pipeline.Local }
		if !slices.EqualFunc(v.Reads, k.Reads, sameSlot) {
			return errors.New("a variant does not read the kernel's slots")
		}
		if err := checkVariant(v); err != nil {
			return fmt.Errorf("variant %d: %w", i, err)
		}
	}
	return nil
}

func checkVariant(v *pipeline.Variant) error {
	c := &checker{variant: v}
	reads := scopeOf(v.Reads...)
	for _, whole := range v.Small {
		for m := range whole.Parts() {
			if m.Of != nil {
				c.read(reads, m.Of)
			}
		}
	}
	c.block(reads, v.Body, true)
	c.block(scopeOf(append(slices.Clone(v.Subtotals), v.Group)...), v.Flush, false)
	c.expect((v.Group != nil) == v.FewGroups, "only a few groups can have subtotals")
	return errors.Join(c.faults...)
}

// scope is the variables that can be read.
type scope map[*pipeline.Var]bool

func scopeOf(vars ...*pipeline.Var) scope {
	s := scope{}
	for _, v := range vars {
		s[v] = true
	}
	return s
}

type checker struct {
	variant *pipeline.Variant
	faults  []error
}

func (c *checker) expect(holds bool, format string, args ...any) {
	if !holds {
		c.faults = append(c.faults, fmt.Errorf(format, args...))
	}
}

func (c *checker) read(in scope, operand pipeline.Operand) {
	if v, ok := operand.(*pipeline.Var); ok {
		c.expect(in[v], "%s is read where it is not defined", v.Name)
	}
}

func (c *checker) block(in scope, block []pipeline.Stmt, top bool) {
	for _, stmt := range block {
		if loop, ok := stmt.(*pipeline.While); ok {
			inner := maps.Clone(in)
			c.block(inner, loop.Test, false)
			c.read(inner, loop.Cond)
			c.condition(loop.Cond)
			c.block(inner, loop.Body, false)
			continue
		}
		for _, operand := range pipeline.Operands(stmt) {
			c.read(in, operand)
		}
		c.stmt(in, stmt, top)
		if v := pipeline.Defined(stmt); v != nil {
			c.expect(!in[v], "%s is defined twice", v.Name)
			in[v] = true
		}
	}
}

func (c *checker) stmt(in scope, stmt pipeline.Stmt, top bool) {
	switch s := stmt.(type) {
	case *pipeline.Call:
		c.invocation(s.Invocation)
		c.expect(s.Out.Nullable || !mayGiveNull(s), "%s may be NULL, and does not say so", s.Out.Name)
	case *pipeline.Accumulate:
		c.invocation(s.Invocation)
	case *pipeline.AddTo:
		c.expect(slices.Contains(c.variant.Subtotals, s.Subtotal), "%s is no subtotal", s.Subtotal.Name)
		c.expect(!s.Value.MayBeNull() && s.Value.DataType().Layout() == types.Int64Layout, "%s is given more than a word", s.Subtotal.Name)
	case *pipeline.Set:
		c.expect(in[s.Var] && s.Var.Mutable, "%s cannot be set here", s.Var.Name)
		c.expect(s.Var.Nullable || !s.From.MayBeNull(), "%s may be set to NULL, and does not say so", s.Var.Name)
	case *pipeline.Filter:
		c.condition(s.Cond)
		c.expect(top, "a filter is within a block")
	case *pipeline.If:
		c.condition(s.Cond)
		c.block(maps.Clone(in), s.Then, false)
		c.block(maps.Clone(in), s.Else, false)
		c.block(maps.Clone(in), s.Predicated, false)
	case *pipeline.Declare, *pipeline.While:
	}
}

func (c *checker) condition(cond pipeline.Operand) {
	c.expect(!cond.MayBeNull() && cond.DataType().Layout() == types.BoolLayout, "a condition may be NULL, or is no BOOLEAN")
}

func (c *checker) invocation(call pipeline.Invocation) {
	g := call.Func.Go
	for i, arg := range call.Args {
		want := call.TypeArgs.Resolve(g.Argument(i).Type).Layout()
		c.expect(arg.DataType().Layout() == want, "argument %d of %s has the wrong layout", i+1, call.Func.Name)
	}
	c.expect(g.TypeParams == 0 || registry.Find(g, call.TypeArgs) != nil, "%s has no such instance", call.Func.Name)
}
