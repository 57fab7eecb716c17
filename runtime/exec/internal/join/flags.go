package join

import (
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// flags is a bit for each row, which workers set at once.
type flags []atomic.Uint32

func newFlags(rows int) flags { return make(flags, (rows+31)/32) }

func (f flags) has(row int) bool { return f[row>>5].Load()&(1<<(row&31)) != 0 }

// set reads first, which keeps workers from taking cache lines from each other.
func (f flags) set(row int) {
	if !f.has(row) {
		f[row>>5].Or(1 << (row & 31))
	}
}

func (f flags) load(into *[vector.Size]bool, start int, rows []vector.Row) {
	for _, i := range rows {
		into[i&vector.Mask] = f.has(start + int(i))
	}
}
