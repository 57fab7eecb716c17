package interp

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Choose returns the number of the first of a kernel's variants that a batch fits.
func Choose(k *pipeline.Kernel, b *kernel.Batch) int {
	if len(k.Variants) == 1 {
		return 0
	}
	f := frameOf(b)
	clear(f.magnitudes)
	return slices.IndexFunc(k.Variants, func(v *pipeline.Variant) bool { return f.passes(v.Guard) })
}

func (f *frame) passes(g pipeline.Guard) bool {
	hasNulls := func(v *pipeline.Var) bool { return f.HasNulls(int(v.Slot)) }
	isLarge := func(m *pipeline.Magnitude) bool { return f.magnitude(m) >= kernel.Small }
	return !slices.ContainsFunc(g.NotNull, hasNulls) && (!g.FewGroups || f.HasFewGroups()) && !slices.ContainsFunc(g.Small, isLarge)
}

func (f *frame) magnitude(m *pipeline.Magnitude) float64 {
	switch of := m.Of.(type) {
	case *pipeline.Param:
		return f.ParamMagnitude(int(of.Arg))
	case *pipeline.Var:
		if f.magnitudes[of] == 0 {
			f.magnitudes[of] = f.Magnitude(int(of.Slot))
		}
		return f.magnitudes[of]
	default:
	}
	switch m.Op {
	case pipeline.Plus:
		return f.magnitude(m.Left) + f.magnitude(m.Right)
	case pipeline.Times:
		return f.magnitude(m.Left) * f.magnitude(m.Right)
	case pipeline.Greatest:
		return max(f.magnitude(m.Left), f.magnitude(m.Right))
	default:
		return float64(m.Constant)
	}
}

// variant keeps each subtotal in a vector with a row for each group, so that Flush is run as any other block is.
func (c *compiler) variant(v *pipeline.Variant) func(*frame) error {
	var subtotals []access
	for _, subtotal := range v.Subtotals {
		subtotals = append(subtotals, c.variable(subtotal))
	}
	body := c.block(v.Body)
	if len(subtotals) == 0 {
		return func(f *frame) error { return body(f, f.Rows) }
	}
	flush := c.flush(v)
	return func(f *frame) error {
		for _, subtotal := range subtotals {
			subtotal(f).Reset()
			clear(vector.Values[int64](subtotal(f))[:f.Groups()])
		}
		if err := body(f, f.Rows); err != nil {
			return err
		}
		kept := f.Rows
		f.Rows = vector.First(f.Groups())
		err := flush(f, f.Rows)
		f.Rows = kept
		return err
	}
}

func (c *compiler) flush(v *pipeline.Variant) step {
	if v.Group == nil {
		return c.block(v.Flush)
	}
	group := c.variable(v.Group)
	flush := c.block(v.Flush)
	return func(f *frame, groups []vector.Row) error {
		group(f).Reset()
		numbers := vector.Values[int32](group(f))
		for _, g := range groups {
			numbers[g] = int32(g)
		}
		return flush(f, groups)
	}
}

func (c *compiler) addTo(s *pipeline.AddTo) step {
	subtotal, value := c.variable(s.Subtotal), c.operand(s.Value)
	if s.Group == nil {
		return func(f *frame, rows []vector.Row) error {
			values, sum := vector.Values[int64](value(f)), int64(0)
			for _, i := range rows {
				sum += values[i&vector.Mask]
			}
			vector.Values[int64](subtotal(f))[0] += sum
			return nil
		}
	}
	group := c.variable(s.Group)
	return func(f *frame, rows []vector.Row) error {
		sums, values, groups := vector.Values[int64](subtotal(f)), vector.Values[int64](value(f)), vector.Values[int32](group(f))
		for _, i := range rows {
			sums[groups[i&vector.Mask]&vector.Mask] += values[i&vector.Mask]
		}
		return nil
	}
}
