package batch

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Repeater makes batches whose rows repeat those of a parent batch.
type Repeater struct {
	child  *Batch
	parent *Batch
	From   [vector.Size]vector.Row // the parent's row for each of the child's
	load   Loader
	depth  int                      // how many repeaters the rows have been through before
	leap   *[vector.Size]vector.Row // an ancestor's row for each of the child's
}

// maxRelays is how many batches in turn keep a copy of a slot that they only pass on.
// Beyond that, a chain of n joins would hold n copies of each of its columns.
const maxRelays = 8

// NewRepeater returns one that makes its rows in child.
func NewRepeater(child *Batch) *Repeater {
	r := &Repeater{child: child}
	r.load = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		holder, from := r.holderOf(slot, rows)
		src, err := holder.Load(slot)
		if err == nil {
			into.Gather(rows, src, from)
		}
		return err
	}
	return r
}

// holderOf returns the batch to load a slot from, and its row for each of the given rows of the child.
func (r *Repeater) holderOf(slot program.Slot, rows []vector.Row) (*Batch, *[vector.Size]vector.Row) {
	holder := r.parent
	from := &r.From
	for holder.origin != nil && holder.origin.depth >= maxRelays && holder.loadedIn[slot] != holder.serial {
		if r.leap == nil {
			r.leap = new([vector.Size]vector.Row)
		}
		for _, i := range rows {
			r.leap[i&vector.Mask] = holder.origin.From[from[i&vector.Mask]&vector.Mask]
		}
		holder = holder.origin.parent
		from = r.leap
	}
	return holder, from
}

// Begin starts the child on the first n rows of From.
func (r *Repeater) Begin(parent *Batch, n int) *Batch {
	r.parent = parent
	r.depth = 0
	if parent.origin != nil {
		r.depth = parent.origin.depth + 1
	}
	r.child.Begin(vector.First(n), &r.load)
	r.child.origin = r
	return r.child
}
