package interp

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (c *compiler) call(s *pipeline.Call) step {
	return c.invoke(s.Invocation, registry.Call{Try: s.Try}, c.operand(s.Out), true)
}

func (c *compiler) accumulate(s *pipeline.Accumulate) step {
	var group pipeline.Operand = pipeline.Const{Type: types.Int, Cell: value.Some(value.Pack[int32](0))}
	if s.Group != nil {
		group = s.Group
	}
	return c.invoke(s.Invocation, registry.Call{State: s.State}, c.operand(group), false)
}

// invoke runs the function's loop over the rows that have no NULL where it takes none.
// If out is for a result, it is NULL in the other rows.
func (c *compiler) invoke(s pipeline.Invocation, template registry.Call, out access, isResult bool) step {
	loop, known := registry.Find(s.Func.Go, s.TypeArgs).Loop, c.query.Program.Types
	if s.Func.Zone != nil {
		loop = inZone(s.Func.Zone, loop)
	}
	if s.Type < len(known) {
		template.Type = known[s.Type]
	}
	for _, t := range s.ArgTypes {
		template.ArgTypes = append(template.ArgTypes, known[t])
	}
	args, strict := make([]access, len(s.Args)), make([]bool, len(s.Args))
	for i, arg := range s.Args {
		args[i], strict[i] = c.operand(arg), !s.Func.Go.Argument(i).Optional
	}
	return func(f *frame, rows []vector.Row) error {
		call, vectors := &f.call, f.call.Args[:0]
		*call = template
		call.Batch, call.Rows, call.Out = f.Batch, rows, out(f)
		for i, arg := range args {
			vectors = append(vectors, arg(f))
			if strict[i] {
				call.Rows = vectors[i].NotNull(f.present[:], call.Rows)
			}
		}
		call.Args = vectors
		if isResult {
			nullOutside(call.Out, rows, call.Rows)
		}
		if err := loop(call); err != nil {
			return f.Fail(int(s.Site), err)
		}
		if f.Stopped() {
			return errStopped // the loop may have left rows undone
		}
		return nil
	}
}

// inZone returns a loop that runs in a time zone other than the session's.
func inZone(zone *time.Location, loop func(*registry.Call) error) func(*registry.Call) error {
	return func(call *registry.Call) error {
		cx := &call.Batch.Context
		previous := cx.Zone
		cx.Zone = zone
		err := loop(call)
		cx.Zone = previous
		return err
	}
}

// nullOutside resets out, and makes it NULL in those of rows that are not present.
func nullOutside(out *vector.Vector, rows, present []vector.Row) {
	out.Reset()
	if len(present) == len(rows) {
		return
	}
	nulls := out.WriteNulls()
	for _, i := range rows {
		nulls[i&vector.Mask] = true
	}
	for _, i := range present {
		nulls[i&vector.Mask] = false
	}
}
