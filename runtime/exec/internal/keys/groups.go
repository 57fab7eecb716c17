package keys

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Groups numbers distinct keys from 0 as they arrive. NULL is a key like any other.
type Groups struct {
	Keys *vector.Table

	// While the lead, which is the first integer key, ascends and decides the others, a key is new if it is not the last,
	// and no index is needed.
	ascending bool
	lead      int // -1 if there is none
	last      int64

	// table has the first indexed keys. The rest arrived while no hashing was needed.
	table   hashTable
	indexed int
	cache   codeCache
	texts   textCache
	shorts  shortCache
	runs    runFinder

	recoded []*vector.Vector
	spare   []vector.Vector
}

// NewGroups returns an empty table for keys of these types, of which there is at least one.
func NewGroups(keyTypes []*types.Type) *Groups { return newGroups(vector.NewCodedTable(keyTypes)) }

// Successor returns an empty table with room for as many keys as g has.
func (g *Groups) Successor() *Groups { return newGroups(g.Keys.Successor()) }

func newGroups(keys *vector.Table) *Groups {
	g := &Groups{Keys: keys, recoded: make([]*vector.Vector, len(keys.Columns)), spare: make([]vector.Vector, len(keys.Columns))}
	g.table.keys = keys.Columns
	g.lead = slices.IndexFunc(keys.Columns, func(c *vector.Column) bool { return c.Type.Layout().IsInteger() })
	g.Reset()
	return g
}

// Reset empties g and keeps its memory.
func (g *Groups) Reset() {
	g.Keys.Reset()
	if g.indexed > 0 {
		clear(g.table.slots)
	}
	g.cache.reset()
	g.texts = textCache{}
	g.shorts = shortCache{}
	g.indexed = 0
	g.ascending = g.lead >= 0
	g.last = math.MinInt64
}

// Recycle is Reset, and also lets go of every dictionary and vector that g has seen.
func (g *Groups) Recycle() {
	g.Keys.Recycle()
	clear(g.cache.axes[:cap(g.cache.axes)])
	clear(g.recoded)
	for k := range g.spare {
		g.spare[k] = vector.Vector{}
	}
	g.Reset()
	g.cache.missed = false
}

// Size returns the bytes of memory that g holds.
func (g *Groups) Size() int {
	return g.Keys.Size() + 8*len(g.table.slots) + g.ArraySize() + g.shorts.size()
}

// Ascending reports whether each group's Lead is greater than that of the group before.
func (g *Groups) Ascending() bool { return g.ascending }

// Lead returns the first integer key of a group.
func (g *Groups) Lead(id int) int64 { return g.Keys.Columns[g.lead].Cell(id).V.Int64() }

// ArraySize returns the part of Size that is set by the range of the keys, and not by their number.
func (g *Groups) ArraySize() int { return 4 * cap(g.cache.ids) }

// ArrayLen returns how many keys the array has room for, or 0 if none is in use.
func (g *Groups) ArrayLen() int { return len(g.cache.ids) * min(len(g.cache.axes), 1) }

// Add sets each row's id, adding the keys that are new. If there are determinants, rows that are equal in them
// must have equal keys.
func (g *Groups) Add(s *Scratch, keys, determinants []*vector.Vector, rows []vector.Row, ids *IDs) {
	if g.ascending {
		rows = g.addAscending(s, keys, rows, ids)
		if len(rows) == 0 {
			return
		}
	}
	var known *vector.Table
	if len(determinants) == 0 {
		// Each row group of a file has dictionaries of its own. A large array outlasts them if its codes are the table's.
		if len(keys) > 1 && g.cache.isLarge() {
			keys = g.recode(keys, rows)
		}
		determinants = keys
		known = g.Keys
	}
	misses, cached := g.cache.find(s, determinants, known, rows, ids)
	if !cached {
		if heads, ok := g.runs.heads(s, keys, rows); ok {
			g.addHashed(s, keys, heads, ids)
			fillRuns(ids, heads, rows)
			return
		}
	}
	byText := false
	if !cached && g.cache.rows > 4*size && len(keys) == 1 && keys[0].Type.Layout() == types.StringLayout {
		if g.Keys.Len <= maxTextKeys {
			misses, byText = g.texts.find(s, keys[0], g.Keys.Columns[0], rows, ids)
		} else {
			misses = g.shorts.find(s, keys[0], g.Keys.Columns[0], g.cache.rows, rows, ids)
		}
	}
	switch {
	case len(misses) == 0:
	case g.cache.complete:
		g.Keys.Append(keys, g.cache.number(s, misses, int32(g.Keys.Len), ids))
	default:
		g.addHashed(s, keys, misses, ids)
		if cached {
			g.cache.learn(s, misses, ids)
		} else if byText {
			g.texts.learn(keys[0], misses, ids)
		}
	}
}

// AddScattered is Add for keys that are a random sample of many, which no array would hold.
func (g *Groups) AddScattered(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs) {
	g.ascending = false
	g.cache.reset()
	g.addHashed(s, keys, rows, ids)
}

func (g *Groups) addHashed(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs) {
	g.table.reserve(s, g.Keys.Len+len(rows))
	g.catchUp(s)
	keys = g.recode(keys, rows)
	Hash(&s.hashes, keys, rows)
	g.table.find(s, keys, rows, ids, &newcomers{
		next: int32(g.Keys.Len), store: func(fresh []vector.Row) { g.Keys.Append(keys, fresh) },
	})
	g.indexed = g.Keys.Len
}

// recode returns the keys with their strings in the table's own dictionaries, where those can take them.
func (g *Groups) recode(keys []*vector.Vector, rows []vector.Row) []*vector.Vector {
	for k, key := range keys {
		g.recoded[k] = g.Keys.Columns[k].Recode(key, rows, &g.spare[k])
	}
	return g.recoded
}

// catchUp enters the keys that are not yet in the hash table.
func (g *Groups) catchUp(s *Scratch) {
	if g.indexed == g.Keys.Len {
		return
	}
	for start, keys := range g.Keys.BatchesFrom(g.indexed) {
		s.Checkpoint()
		rows := vector.First(min(size, g.Keys.Len-start))
		Hash(&s.hashes, keys, rows)
		for i := range rows {
			g.table.put(s.hashes[i]&hashBits | uint64(start+i+1))
		}
	}
}

// Partition returns the ids of the groups in each of 2^log partitions. A key is in the same partition of every table.
func (g *Groups) Partition(s *Scratch, log uint) [][]int32 {
	partitions := make([][]int32, 1<<log)
	for p := range partitions {
		partitions[p] = make([]int32, 0, g.Keys.Len>>log+g.Keys.Len>>(log+3))
	}
	for start, keys := range g.Keys.Batches() {
		s.Checkpoint()
		rows := vector.First(min(size, g.Keys.Len-start))
		Hash(&s.hashes, keys, rows)
		for i := range rows {
			p := PartitionOf(s.hashes[i], log)
			partitions[p] = append(partitions[p], int32(start+i))
		}
	}
	return partitions
}

// Range returns bounds of the keys, if each is one integer that is not NULL, and an array holds them all.
func (g *Groups) Range() (least, greatest int64, ok bool) {
	if !g.cache.complete || len(g.Keys.Columns) > 1 || g.lead < 0 || g.Keys.Columns[0].HasNulls() {
		return 0, 0, false
	}
	a := g.cache.axes[0]
	return a.least, a.least + int64(a.span) - 1, true
}

// PartitionByValue returns the ids of the groups in each of count ranges of 2^log keys, from least on.
// These must cover the [Groups.Range].
func (g *Groups) PartitionByValue(s *Scratch, least int64, log uint, count int) [][]int32 {
	partitions := make([][]int32, count)
	for p := range partitions {
		partitions[p] = make([]int32, 0, g.Keys.Len/count+g.Keys.Len/count/4)
	}
	for start, keys := range g.Keys.Batches() {
		s.Checkpoint()
		rows := vector.First(min(size, g.Keys.Len-start))
		for i, key := range Int64s(keys[0], rows, &s.integers)[:len(rows)] {
			p := uint64(key-least) >> log
			partitions[p] = append(partitions[p], int32(start+i))
		}
	}
	return partitions
}

// PartitionOf picks one of 2^log partitions by bits of the hash that a table does not use.
func PartitionOf(hash uint64, log uint) int { return int(uint32(hash) >> (32 - log)) }
