package compute

import (
	"hash/maphash"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// stringCodes is a hash table of the strings of a column, which it keeps distinct. It holds no pointers.
type stringCodes struct {
	seed  maphash.Seed
	slots []codeSlot
}

type codeSlot struct {
	hash uint32
	next int32 // one more than the code, or 0 if the slot is free
}

func newStringCodes() *stringCodes {
	const leastSlots = 64
	return &stringCodes{maphash.MakeSeed(), make([]codeSlot, leastSlots)}
}

func (c *stringCodes) size() int { return 8 * len(c.slots) }

// of returns where text is in values, to which it is appended if it is new.
func (c *stringCodes) of(text string, values *vector.Column) int32 {
	if 2*values.Len() >= len(c.slots) {
		c.grow()
	}
	hash, mask := uint32(maphash.String(c.seed, text)), uint32(len(c.slots)-1)
	for i := hash; ; i++ {
		slot := &c.slots[i&mask]
		if slot.next == 0 {
			values.AppendString(text)
			*slot = codeSlot{hash, int32(values.Len())}
			return slot.next - 1
		}
		if slot.hash == hash && values.String(int(slot.next-1)) == text {
			return slot.next - 1
		}
	}
}

func (c *stringCodes) grow() {
	slots := make([]codeSlot, 2*len(c.slots))
	mask := uint32(len(slots) - 1)
	for _, slot := range c.slots {
		if slot.next == 0 {
			continue
		}
		i := slot.hash
		for slots[i&mask].next != 0 {
			i++
		}
		slots[i&mask] = slot
	}
	c.slots = slots
}
