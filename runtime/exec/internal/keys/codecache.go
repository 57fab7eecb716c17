package keys

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// codeCache finds groups by array index when every key is a small number: a dictionary code, or an integer in a
// narrow range. It stands in front of the hash table, so it can be dropped whenever the keys stop fitting.
type codeCache struct {
	axes []axis
	ids  []int32 // id + 1, or 0 if not known

	// complete says that every key so far is in the array, so that one that is not is new, and need not be hashed.
	complete bool

	missed  bool // whether the last batch had a key that was not known
	rows    int  // seen so far; the array may be no larger than they justify
	cleared int  // entries cleared so far, which bounds the cost of dictionaries that keep changing
	rest    int  // batches to pass by before trying again
}

// axis maps one key to 0..span-1, and NULL to span.
type axis struct {
	dictionary *vector.Dictionary
	least      int64
	span       uint64
}

const (
	maxCacheEntries = 1 << 22
	entriesPerRow   = 256
	restBatches     = 16
	// maxAdopted is the most keys that are gone over to make the array complete again.
	maxAdopted = 32 * size
)

func (c *codeCache) reset() {
	c.axes = c.axes[:0]
	c.ids = c.ids[:0]
	c.rows = 0
	c.cleared = 0
	c.rest = 0
	c.complete = false
}

// isLarge reports whether filling the array again would cost a good part of what it saves in a row group.
func (c *codeCache) isLarge() bool { return len(c.ids) > 4*size }

// find sets the ids that it knows and returns the other rows. If cached, learn may be told their ids.
// all, if not nil, has every key so far.
func (c *codeCache) find(s *Scratch, keys []*vector.Vector, all *vector.Table, rows []vector.Row, ids *IDs) (_ []vector.Row, cached bool) {
	c.rows += len(rows)
	if c.rest > 0 {
		c.rest--
		return rows, false
	}
	if !c.missed && (len(c.axes) == 1 && c.findAll(keys[0], rows, ids) || len(c.axes) == 2 && c.findPairs(keys, rows, ids)) {
		return nil, true
	}
	if !c.encode(s, keys, rows) && (!c.refit(s, keys, all, rows) || !c.encode(s, keys, rows)) {
		c.axes = c.axes[:0]
		c.rest = restBatches
		c.complete = false
		return rows, false
	}
	known := c.ids
	signs := int32(0)
	for _, i := range rows {
		id := known[s.codes[i&mask]] - 1
		ids[i&mask] = id
		signs |= id
	}
	missing := 0
	c.missed = signs < 0
	if c.missed {
		for _, i := range rows {
			s.misses[missing&mask] = i
			missing += vector.Count(ids[i&mask] < 0)
		}
	}
	return s.misses[:missing], true
}

// findAll is the whole of find, in one pass, for one key whose every value is known already. It reports whether that was so.
func (c *codeCache) findAll(key *vector.Vector, rows []vector.Row, ids *IDs) bool {
	a := c.axes[0]
	switch known := c.ids[:a.span]; {
	case key.HasNulls || key.Dictionary != a.dictionary:
		return false
	case key.Dictionary != nil:
		return LookUp(ids, key.Codes(), rows, 0, known)
	case key.Type.Layout() == types.Int32Layout:
		return LookUp(ids, vector.Values[int32](key), rows, a.least, known)
	default:
		return key.Type.Layout() == types.Int64Layout && LookUp(ids, vector.Values[int64](key), rows, a.least, known)
	}
}

// findPairs is findAll for two keys that are dictionary codes.
func (c *codeCache) findPairs(keys []*vector.Vector, rows []vector.Row, ids *IDs) bool {
	for k, key := range keys {
		if key.HasNulls || key.Dictionary == nil || key.Dictionary != c.axes[k].dictionary {
			return false
		}
	}
	high := keys[0].Codes()
	low := keys[1].Codes()
	stride := uint32(c.axes[1].span + 1)
	known := c.ids
	if span := int(rows[len(rows)-1]) + 1; 4*len(rows) > 3*span && lookUpPairs(ids[:span], high[:], low[:], stride, known) {
		return true
	}
	var all int32
	for _, i := range rows {
		id := known[high[i&mask]*stride+low[i&mask]] - 1
		ids[i&mask] = id
		all |= id
	}
	return all >= 0
}

// lookUpPairs is faster for taking every row, and so may fail on the codes of one that is not selected.
func lookUpPairs(ids []int32, high, low []uint32, stride uint32, known []int32) bool {
	high = high[:len(ids)]
	low = low[:len(ids)]
	for i := range ids {
		code := uint(high[i]*stride + low[i])
		if code >= uint(len(known)) || known[code] == 0 {
			return false
		}
		ids[i] = known[code] - 1
	}
	return true
}

// LookUp sets each row's id to one less than what known has for its value, counted from least. It reports false if
// some value is outside known, or has a 0 there.
func LookUp[T uint32 | int32 | int64](ids *IDs, values *[size]T, rows []vector.Row, least int64, known []int32) bool {
	if vector.IsDense(rows) {
		return lookUpAll(ids[:len(rows)], values[:], least, known)
	}
	var all int32
	for _, i := range rows {
		code := uint64(int64(values[i&mask]) - least)
		if code >= uint64(len(known)) {
			return false
		}
		id := known[code] - 1
		ids[i&mask] = id
		all |= id
	}
	return all >= 0
}

func lookUpAll[T uint32 | int32 | int64](ids []int32, values []T, least int64, known []int32) bool {
	var all int32
	for i, v := range values[:len(ids)] {
		code := uint64(int64(v) - least)
		if code >= uint64(len(known)) {
			return false
		}
		id := known[code] - 1
		ids[i] = id
		all |= id
	}
	return all >= 0
}

func (c *codeCache) learn(s *Scratch, rows []vector.Row, ids *IDs) {
	for _, i := range rows {
		c.ids[s.codes[i&mask]] = ids[i&mask] + 1
	}
}

// number gives ids, from next on, to the rows that a complete array has missed, and returns one row for each.
func (c *codeCache) number(s *Scratch, rows []vector.Row, next int32, ids *IDs) (fresh []vector.Row) {
	known := c.ids
	added := 0
	for _, i := range rows {
		entry := &known[s.codes[i&mask]]
		if *entry == 0 {
			s.fresh[added&mask] = i
			added++
			*entry = next + int32(added)
		}
		ids[i&mask] = *entry - 1
	}
	return s.fresh[:added]
}

// encode computes each row's index in the array, and reports whether all keys are on their axes.
func (c *codeCache) encode(s *Scratch, keys []*vector.Vector, rows []vector.Row) bool {
	if len(c.axes) == 0 {
		return false
	}
	for k, key := range keys {
		a := c.axes[k]
		fits := false
		// The first key's stride of 0 discards the codes of the batch before.
		stride := uint32(a.span+1) * uint32(min(k, 1))
		switch {
		case key.Dictionary != a.dictionary:
		case key.Dictionary != nil:
			fits = addAxis(&s.codes, key.Codes(), key, rows, a, stride)
		case key.Type.Layout() == types.Int32Layout:
			fits = addAxis(&s.codes, vector.Values[int32](key), key, rows, a, stride)
		default:
			fits = addAxis(&s.codes, Int64s(key, rows, &s.integers), key, rows, a, stride)
		}
		if !fits {
			return false
		}
	}
	return true
}

func addAxis[T uint32 | int32 | int64](codes *[size]uint32, values *[size]T, key *vector.Vector, rows []vector.Row, a axis, stride uint32) bool {
	least := a.least
	span := a.span
	nulls := key.Nulls()
	if !key.HasNulls && vector.IsDense(rows) {
		codes := codes[:len(rows)]
		for i, v := range values[:len(codes)] {
			code := uint64(int64(v) - least)
			if code >= span {
				return false
			}
			codes[i] = codes[i]*stride + uint32(code)
		}
		return true
	}
	for _, i := range rows {
		code := uint64(int64(values[i&mask]) - least)
		if nulls[i&mask] {
			code = span
		} else if code >= span {
			return false
		}
		codes[i&mask] = codes[i&mask]*stride + uint32(code)
	}
	return true
}

// refit chooses axes that hold this batch too, and reports whether the array is small enough.
func (c *codeCache) refit(s *Scratch, keys []*vector.Vector, all *vector.Table, rows []vector.Row) bool {
	axes := append(make([]axis, 0, len(keys)), c.axes...)[:len(keys)]
	if !c.widen(s, axes, keys, rows) {
		return false
	}
	complete := all != nil && (c.complete || all.Len <= maxAdopted) && !slices.ContainsFunc(axes, func(a axis) bool { return a.dictionary != nil })
	if complete && !c.complete {
		wider := slices.Clone(axes)
		for start, keys := range all.Batches() {
			complete = c.widen(s, wider, keys, vector.First(min(size, all.Len-start)))
			if !complete {
				break
			}
		}
		if complete {
			axes = wider
		}
	}
	entries := entriesOf(axes)
	c.axes = axes
	c.cleared += entries
	c.complete = complete
	if entries > cap(c.ids) {
		c.ids = vector.Make[int32](entries, entries)
	} else {
		c.ids = c.ids[:entries]
		clear(c.ids)
	}
	if complete {
		c.adopt(s, all)
	}
	return true
}

// widen makes the axes hold the rows too, and reports whether the array can be afforded.
func (c *codeCache) widen(s *Scratch, axes []axis, keys []*vector.Vector, rows []vector.Row) bool {
	for k, key := range keys {
		switch {
		case key.Dictionary != nil:
			axes[k] = axis{dictionary: key.Dictionary, span: uint64(key.Dictionary.Entries.Len())}
		case key.Type.Layout().IsInteger(), key.Type.Layout() == types.BoolLayout:
			axes[k] = axes[k].covering(Int64s(key, rows, &s.integers), key.NotNull(s.present[:0], rows))
		default:
			return false
		}
	}
	entries := entriesOf(axes)
	return entries <= maxCacheEntries && c.cleared+entries <= entriesPerRow*min(c.rows, 8*size)+4*c.rows
}

// entriesOf returns the size of the array, or just more than the most allowed.
func entriesOf(axes []axis) int {
	entries := uint64(1)
	for _, a := range axes {
		entries = min(entries*(min(a.span, maxCacheEntries)+1), maxCacheEntries+1)
	}
	return int(entries)
}

// adopt enters all the keys, which are on the axes.
func (c *codeCache) adopt(s *Scratch, all *vector.Table) {
	for start, keys := range all.Batches() {
		rows := vector.First(min(size, all.Len-start))
		c.encode(s, keys, rows)
		for i := range rows {
			c.ids[s.codes[i]] = int32(start + i + 1)
		}
	}
}

// covering returns an axis that holds a's range and these values. It grows with slack, so that it seldom has to.
func (a axis) covering(values *[size]int64, rows []vector.Row) axis {
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, i := range rows {
		least, greatest = min(least, values[i&mask]), max(greatest, values[i&mask])
	}
	last := a.least + int64(a.span) - 1
	switch {
	case len(rows) == 0 || a.span > 0 && least >= a.least && greatest <= last:
		return a
	case least < math.MinInt64/4 || greatest > math.MaxInt64/4:
		return axis{span: maxCacheEntries}
	case a.span > 0 && least >= a.least:
		greatest += slack(greatest-a.least, greatest-last)
		least = a.least
	case a.span > 0:
		greatest = max(greatest, last)
		least -= slack(greatest-least, a.least-least)
	}
	return axis{least: least, span: uint64(greatest-least) + 1}
}

// slack returns how far to look ahead when a span has been exceeded by some. Keys that are drawn at random exceed it
// by little and ever less; keys that drift do so again and again, and then it grows by half.
func slack(span, excess int64) int64 { return min(span/2, max(span/32, 64*excess)) }
