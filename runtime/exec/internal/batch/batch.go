// Package batch has the rows in flight between the steps of a pipeline, and the operator that takes them.
package batch

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Loader fills a slot for the given rows, when a step first needs it.
type Loader func(slot program.Slot, rows []vector.Row, into *vector.Vector) error

// Batch is a kernel's batch whose slots are loaded on demand. Since a selection only narrows, what was loaded for
// the rows of one step serves all later steps.
type Batch struct {
	kernel.Batch

	serial   uint64   // counts the batches that have passed through
	loadedIn []uint64 // the serial for which each slot was last made ready
	// A slot that a step has set for this batch is loaded by its own loader, if any. Every other comes from upstream.
	loaders  []*Loader
	upstream *Loader
	origin   *Repeater // set if its rows repeat those of another batch
}

// New returns a batch with a vector for each slot.
func New(slots []*types.Type) *Batch {
	b := &Batch{loaders: make([]*Loader, len(slots)), loadedIn: make([]uint64, len(slots))}
	own := make([]vector.Vector, len(slots))
	for i, t := range slots {
		own[i].Type = t
		b.Vectors = append(b.Vectors, &own[i])
	}
	return b
}

// Forget lets go of the run's states, sources and values.
func (b *Batch) Forget() {
	b.Params = nil
	b.States = nil
	b.Failure = nil
	b.upstream = nil
	b.Context.End()
	if b.Scratch != nil {
		b.Scratch.Clear()
	}
	b.origin = nil
	clear(b.loaders)
	for _, v := range b.Vectors {
		v.Forget()
	}
}

// Begin starts on new rows, whose slots all come from upstream.
func (b *Batch) Begin(rows []vector.Row, upstream *Loader) {
	b.Rows = rows
	b.upstream = upstream
	b.origin = nil
	b.serial++
	b.Context.Reset()
}

// DeferTo makes load the origin of the slots.
func (b *Batch) DeferTo(load *Loader, slots []program.Slot) {
	for _, slot := range slots {
		b.loadedIn[slot] = b.serial
		b.loaders[slot] = load
	}
}

// Write returns a slot's vector, reset, for a step to fill.
func (b *Batch) Write(slot program.Slot) *vector.Vector {
	b.loadedIn[slot] = b.serial
	b.loaders[slot] = nil
	b.Vectors[slot].Reset()
	return b.Vectors[slot]
}

// Load returns a slot's vector, with the selected rows set.
func (b *Batch) Load(slot program.Slot) (*vector.Vector, error) {
	load := b.loaders[slot]
	if b.loadedIn[slot] != b.serial {
		load = b.upstream
	}
	if load != nil {
		if err := (*load)(slot, b.Rows, b.Vectors[slot]); err != nil {
			return nil, err
		}
		b.loadedIn[slot] = b.serial
		b.loaders[slot] = nil
	}
	return b.Vectors[slot], nil
}

// LoadInto loads each of the slots, and puts its vector in vectors unless that is nil.
func (b *Batch) LoadInto(vectors []*vector.Vector, slots []program.Slot) error {
	for i, slot := range slots {
		v, err := b.Load(slot)
		if err != nil {
			return err
		}
		if vectors != nil {
			vectors[i] = v
		}
	}
	return nil
}

// CloneCell returns a cell that outlives the vector or column that c is a view of.
func CloneCell(c value.Cell) value.Cell {
	return value.Cell{V: value.Packed(strings.Clone(string(c.V))), Null: c.Null}
}

// Shed frees all that b holds for its rows. Its context stays, since a function may keep a sequence there.
func (b *Batch) Shed() {
	if b.upstream == nil {
		return // it has had no rows since
	}
	for _, v := range b.Vectors {
		*v = vector.Vector{Type: v.Type}
	}
	clear(b.loaders)
	b.Scratch = nil
	b.States = nil
	b.upstream = nil
	b.origin = nil
	b.Context.Arena = value.Arena{Warden: b.Context.Warden}
}
