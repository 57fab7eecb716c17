// Package memory is the budget that queries share. Operators say how much they hold, and move it to disk when told to.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Budget is a limit on the rows and tables that queries hold at once. It is safe for concurrent use.
type Budget struct {
	limit  func() int64
	used   atomic.Int64
	values ledger
	// whole, if set, is the budget that this is a part of.
	whole *Budget

	maxSpilled int64 // 0 for no limit
	spilled    atomic.Int64
}

// NewBudget returns a budget of that many bytes. With 0 or less, it returns [Default].
func NewBudget(limit int64) *Budget {
	if limit <= 0 {
		return Default
	}
	return &Budget{limit: func() int64 { return limit }}
}

// Part returns a budget whose holders count towards b too. It has at most that many bytes, and lets them have at most
// maxSpilled on disk at once. Either may be 0, for no limit of its own.
func (b *Budget) Part(limit, maxSpilled int64) *Budget {
	part := &Budget{limit: b.limit, whole: b, maxSpilled: maxSpilled}
	if limit > 0 {
		part.limit = func() int64 { return min(limit, b.Limit()) }
	}
	return part
}

// Spill records that many more bytes on disk, or fewer if it is negative. It returns an error if they are now too many.
// A nil budget allows any number.
func (b *Budget) Spill(bytes int64) error {
	if b == nil || b.maxSpilled == 0 || b.spilled.Add(bytes) <= b.maxSpilled {
		return nil
	}
	return sqlerr.New(Exceeded, "the rows that exceed the memory limit of %s may take only %s on disk",
		FormatSize(b.Limit()), FormatSize(b.maxSpilled))
}

// Default is shared by all queries of the process that are given no budget. It is 60% of the least of the cgroup's
// limit, GOMEMLIMIT and the machine's memory, which leaves the rest to the host program and the collector.
var Default = &Budget{limit: sync.OnceValue(func() int64 {
	least := min(uint64(debug.SetMemoryLimit(-1)), math.MaxInt) // a 32-bit process may have only 2 GiB of addresses
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := provider(); err == nil && limit > 0 {
			least = min(least, limit)
		}
	}
	return int64(least / 10 * 6)
})}

// Limit returns the budget's size in bytes.
func (b *Budget) Limit() int64 { return b.limit() }

// Used returns the bytes that are held now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Working returns how many bytes an operator may load at once when it reads back what it has moved to disk.
func (b *Budget) Working() int { return int(min(b.Limit()/4, math.MaxInt32)) }

// Account is one holder's part of a budget. It is for one goroutine at a time.
type Account struct {
	Budget *Budget
	// Claim, if set, is told too.
	Claim *Claim
	bytes int64
}

// leastRefused is the size below which going to disk takes more memory than it saves.
const leastRefused = 64 << 10

// Hold records that the holder has that many bytes now, and reports whether it may keep them.
//
// Holders are refused beyond half of the limit, since a table that grows is held twice for a moment, and the collector
// needs room. A small holder may go on, or it would write a file for each batch while others hold the rest.
// Since there may be hundreds of those, only the very smallest may go beyond three quarters.
func (a *Account) Hold(bytes int) bool {
	// A little growth goes unrecorded, or workers would contend for the counter at every batch.
	if grown := int64(bytes) - a.bytes; grown < 0 || grown > a.bytes/64 || bytes < 4<<10 {
		for b := a.Budget; b != nil; b = b.whole {
			b.used.Add(grown)
		}
		a.Claim.add(Tables, grown)
		a.bytes = int64(bytes)
	}
	for b := a.Budget; b != nil; b = b.whole {
		if !b.allows(a.bytes) {
			return false
		}
	}
	return true
}

// allows reports whether a holder may keep the bytes that it has.
func (b *Budget) allows(held int64) bool {
	used := b.Used()
	if b == Default && used < 1<<20 {
		return true // not worth reading the cgroup's files for
	}
	limit := b.Limit()
	switch {
	case used <= limit/2:
		return true
	case used <= limit/4*3:
		return held < limit/64
	default:
		return held < min(limit/64, leastRefused)
	}
}

// Held returns the bytes that were last recorded.
func (a *Account) Held() int64 { return a.bytes }

// Release records that the holder has nothing.
func (a *Account) Release() { a.Hold(0) }

var units = []string{"K", "M", "G", "T"}

// ParseSize reads a number of bytes such as 512MiB, 2GB or 1.5g. As in Spark, a unit of one letter is binary.
func ParseSize(text string) (int64, error) {
	number := strings.TrimRight(text, "KMGTIBkmgtib ")
	unit, scale := strings.ToUpper(strings.TrimSpace(text[len(number):])), 0.0
	if unit == "" || unit == "B" {
		scale = 1
	}
	for i, prefix := range units {
		switch unit {
		case prefix, prefix + "IB":
			scale = math.Pow(1024, float64(i+1))
		case prefix + "B":
			scale = math.Pow(1000, float64(i+1))
		}
	}
	n, err := strconv.ParseFloat(number, 64)
	if bytes := n * scale; err == nil && bytes >= 1 && bytes < math.MaxInt64 {
		return int64(bytes), nil
	}
	return 0, fmt.Errorf("%q is not a size such as 512MiB or 2GB", text)
}

// FormatSize spells a number of bytes for a message.
func FormatSize(bytes int64) string {
	size, unit := float64(bytes), " bytes"
	for i := 0; size >= 1024 && i < len(units); i++ {
		size, unit = size/1024, units[i]+"iB"
	}
	return strconv.FormatFloat(math.Round(size*10)/10, 'f', -1, 64) + unit
}
