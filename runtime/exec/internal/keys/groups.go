package keys

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Groups numbers distinct keys from 0 in order of arrival. NULL is a key like any other.
type Groups struct {
	Keys *vector.Table

	// While one integer key arrives in ascending order, a key is new if it is not the last, and no index is needed.
	ascending bool
	last      int64

	table hashTable
	cache codeCache
	texts textCache
}

// NewGroups returns an empty table for keys of these types, of which there is at least one.
func NewGroups(keyTypes []*types.Type) *Groups {
	g := &Groups{Keys: vector.NewTable(keyTypes)}
	g.table.keys = g.Keys.Columns
	g.Reset()
	return g
}

// Reset empties g and keeps its memory.
func (g *Groups) Reset() {
	g.Keys.Reset()
	clear(g.table.slots)
	g.cache.reset()
	g.texts = textCache{}
	g.ascending, g.last = len(g.Keys.Columns) == 1 && g.Keys.Columns[0].Type.Layout().IsInteger(), math.MinInt64
}

// Size returns the bytes of memory that g holds.
func (g *Groups) Size() int { return g.Keys.Size() + 8*len(g.table.slots) + 4*cap(g.cache.ids) }

// Ascending reports whether the keys are one column of integers in ascending order.
func (g *Groups) Ascending() bool { return g.ascending }

// Add sets each row's id, adding the keys that are new. Rows with equal determinants must have equal keys.
func (g *Groups) Add(s *Scratch, keys, determinants []*vector.Vector, rows []vector.Row, ids *IDs) {
	if g.ascending {
		if rows = g.addAscending(s, keys, rows, ids); len(rows) == 0 {
			return
		}
		g.index(s)
	}
	misses, cached := g.cache.find(s, determinants, rows, ids)
	byText := false
	if !cached && g.cache.rows > 4*size && len(keys) == 1 && keys[0].Type.Layout() == types.StringLayout {
		misses, byText = g.texts.find(s, keys[0], g.Keys.Columns[0], rows, ids)
	}
	if len(misses) == 0 {
		return
	}
	g.table.reserve(g.Keys.Len + len(misses))
	next := int32(g.Keys.Len)
	g.table.find(s, keys, misses, ids, &next, func(fresh []vector.Row) { g.Keys.Append(keys, fresh) })
	if cached {
		g.cache.learn(s, misses, ids)
	} else if byText {
		g.texts.learn(keys[0], misses, ids)
	}
}

// addAscending adds rows for as long as their keys ascend, and returns the rest.
func (g *Groups) addAscending(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs) []vector.Row {
	values, nulls := Int64s(keys[0], rows, &s.integers), keys[0].Nulls()
	last, id, added, done := g.last, int32(g.Keys.Len-1), 0, 0
	for _, i := range rows {
		key := values[i&mask]
		if key < last || key == math.MinInt64 || nulls[i&mask] {
			break
		}
		isNew := vector.Count(key != last)
		s.fresh[added&mask] = i
		added, id, last, done = added+isNew, id+int32(isNew), key, done+1
		ids[i&mask] = id
	}
	g.last = last
	g.Keys.Append(keys, s.fresh[:added])
	return rows[done:]
}

// index enters the keys gathered in ascending order into the hash table.
func (g *Groups) index(s *Scratch) {
	g.ascending = false
	g.table.reserve(g.Keys.Len)
	for start, keys := range g.Keys.Batches() {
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
		rows := vector.First(min(size, g.Keys.Len-start))
		Hash(&s.hashes, keys, rows)
		for i := range rows {
			p := PartitionOf(s.hashes[i], log)
			partitions[p] = append(partitions[p], int32(start+i))
		}
	}
	return partitions
}

// PartitionOf picks one of 2^log partitions by bits of the hash that a table does not use.
func PartitionOf(hash uint64, log uint) int { return int(uint32(hash) >> (32 - log)) }
