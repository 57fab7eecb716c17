package program

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Carried returns the slots that the steps from the given one on use and do not themselves set, and their types.
// They are what must be kept of a row that waits at that step.
func (p *Pipeline) Carried(from int) (slots []Slot, columns []*types.Type) {
	var u slotUse
	for _, step := range p.Steps[from:] {
		u.step(step)
	}
	for _, slot := range u.inputs {
		columns = append(columns, p.Slots[slot])
	}
	return u.inputs, columns
}

type slotUse struct{ inputs, known []Slot }

func (u *slotUse) reads(slots ...Slot) {
	for _, slot := range slots {
		if !slices.Contains(u.known, slot) {
			u.inputs, u.known = append(u.inputs, slot), append(u.known, slot)
		}
	}
}

func (u *slotUse) sets(slots ...Slot) { u.known = append(u.known, slots...) }

func (u *slotUse) computes(steps ...Compute) {
	for _, step := range steps {
		u.reads(step.Reads...)
		u.sets(step.Writes...)
	}
}

func (u *slotUse) step(step Step) {
	switch step := step.(type) {
	case Compute:
		u.computes(step)
	case Lanewise:
		u.reads(step.Args...)
		u.sets(step.Out)
	case Select:
		u.computes(step.Tests...)
		for _, test := range step.Ranges {
			u.reads(Slot(test.Column))
		}
		for _, key := range step.Keys {
			u.reads(key.Slot)
		}
		if step.TopK != nil {
			u.reads(step.TopK.Keys...)
		}
	case Probe:
		u.reads(slices.Concat(step.Keys, step.Floor, step.Ceiling, step.Failed, step.Wildcards)...)
		u.reads(slices.Concat(step.Branches...)...)
		u.sets(step.Columns...)
		u.computes(step.Condition...)
		if step.Keep == AllMarked {
			u.sets(step.Marker)
		}
	case Unnest:
		u.reads(step.Lists...)
		u.sets(step.Position)
		u.sets(step.Elements...)
	case Group:
		u.reads(step.Keys...)
		u.reads(step.Determinants...)
		u.reads(step.Match...)
		u.sets(step.Out)
	case Merge:
		u.reads(step.Group, step.States)
	case Append:
		u.reads(step.Columns...)
	case Feed:
		u.reads(step.Columns...)
	case Emit:
		u.reads(step.Columns...)
	case Count, Limit:
		// These use no slot.
	}
}
