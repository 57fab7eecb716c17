package interp

import (
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const layouts = types.StringLayout + 1

type selection = [vector.Size]vector.Row

// frame is a batch with the vectors that compiled code would keep in registers. All of a batch's kernels share it.
type frame struct {
	*kernel.Batch
	locals     [layouts][]*vector.Vector
	uniforms   map[int]*broadcast
	selections []*selection
	present    selection
	call       registry.Call
	magnitudes map[pipeline.Operand]float64 // that the guards of a kernel have asked for
}

// broadcast is a vector with one value in its first rows.
type broadcast struct {
	vector.Vector
	filled int
}

func frameOf(b *kernel.Batch) *frame {
	if b.Scratch == nil {
		b.Scratch = &frame{Batch: b, uniforms: map[int]*broadcast{}, magnitudes: map[pipeline.Operand]float64{}}
	}
	return b.Scratch.(*frame)
}

// Clear lets go of the last run's parameters and values.
func (f *frame) Clear() {
	for _, uniform := range f.uniforms {
		uniform.filled = 0
		uniform.Forget()
	}
	for _, local := range f.locals[types.StringLayout] {
		local.Forget()
	}
}

func (f *frame) selection(depth int) *selection {
	for len(f.selections) <= depth {
		f.selections = append(f.selections, new(selection))
	}
	return f.selections[depth]
}

// access finds an operand's vector.
type access func(f *frame) *vector.Vector

// uniform identifies an operand that is the same for all rows.
type uniform struct {
	layout types.Layout
	cell   value.Cell
	param  *pipeline.Param
}

func (c *compiler) operand(operand pipeline.Operand) access {
	key := uniform{layout: operand.DataType().Layout()}
	switch operand := operand.(type) {
	case *pipeline.Var:
		return c.variable(operand)
	case *pipeline.Param:
		key.param = operand
	case pipeline.Const:
		key.cell = operand.Cell
	}
	id, known := c.uniforms[key]
	if !known {
		id = len(c.uniforms)
		c.uniforms[key] = id
	}
	return func(f *frame) *vector.Vector {
		b, cell := f.uniforms[id], key.cell
		if b == nil {
			b = &broadcast{Vector: vector.Vector{Type: operand.DataType()}}
			f.uniforms[id] = b
		}
		if key.param != nil {
			cell = f.Params[key.param.Arg]
		}
		for last := int(f.Rows[len(f.Rows)-1]); b.filled <= last; b.filled++ {
			b.SetCell(vector.Row(b.filled), cell)
		}
		return &b.Vector
	}
}

func (c *compiler) variable(v *pipeline.Var) access {
	if v.Slot != pipeline.Local {
		return func(f *frame) *vector.Vector { return f.Vectors[v.Slot] }
	}
	if c.locals[v] == nil {
		layout := v.Type.Layout()
		n := c.inUse[layout]
		c.inUse[layout]++
		c.locals[v] = func(f *frame) *vector.Vector {
			for len(f.locals[layout]) <= n {
				f.locals[layout] = append(f.locals[layout], vector.New(v.Type))
			}
			return f.locals[layout][n]
		}
	}
	return c.locals[v]
}
