package write

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// encode makes the pages of each leaf of a column.
func (n *node) encode(ctx context.Context, column *vector.Column, at position) error {
	if n.children == nil && !column.HasNulls() {
		return n.leaves[0].encode(ctx, striped{values: column}, at)
	}
	for _, l := range n.leaves {
		if l.stripe.values == nil {
			l.stripe.values = vector.NewColumn(l.t)
		}
		l.stripe.values.Reset()
		l.stripe.definitions, l.stripe.repetitions = l.stripe.definitions[:0], l.stripe.repetitions[:0]
	}
	for i := range column.Len() {
		if i%vector.Size == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		n.shred(column.Cell(i), 0)
	}
	for _, l := range n.leaves {
		if err := l.encode(ctx, l.stripe, at); err != nil {
			return err
		}
	}
	return nil
}

// striped is a leaf's values that are not NULL, and the levels that place them (Melnik et al., "Dremel", 2010).
// A flat column without NULLs needs no levels.
type striped struct {
	values                   *vector.Column
	definitions, repetitions []uint8
}

// shred appends a value to the stripes of n's leaves.
func (n *node) shred(c value.Cell, repetition uint8) {
	switch members := value.List(c.V); {
	case c.Null:
		n.mark(n.defined-1, repetition)
	case n.children == nil:
		n.mark(n.defined, repetition)
		n.leaves[0].stripe.values.AppendCell(c)
	case n.t.Kind == types.StructKind:
		for i, child := range n.children {
			child.shred(members.At(i), repetition)
		}
	case members.Len() == 0:
		n.mark(n.defined, repetition)
	default:
		for i, member := range members.All() {
			if i == len(n.children) {
				repetition = n.repeating
			}
			n.children[i%len(n.children)].shred(member, repetition)
		}
	}
}

func (n *node) mark(definition, repetition uint8) {
	for _, l := range n.leaves {
		l.stripe.definitions = append(l.stripe.definitions, definition)
		if l.repeating > 0 {
			l.stripe.repetitions = append(l.stripe.repetitions, repetition)
		}
	}
}
