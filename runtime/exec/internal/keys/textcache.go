package keys

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// textCache finds the groups of one string key that has few values and no dictionary, by the string's length and
// ends. For a short string they are all of it, so it is neither hashed nor compared. Like a codeCache, it stands in
// front of the hash table.
type textCache struct {
	entries *[textEntries]textEntry
	nullID  int32 // the id + 1
	rest    int   // batches to pass by before trying again
}

type textEntry struct {
	head, tail uint64
	length, id int32 // the id + 1
}

const (
	textBits    = 12
	textEntries = 1 << textBits
	// maxTextKeys is the most groups for which few share an entry.
	maxTextKeys = textEntries / 4
	// wholeText is the longest string that its ends cover.
	wholeText = 16
)

func ends(s string) (head, tail uint64) {
	switch b, n := value.Bytes(s), len(s); {
	case n >= 8:
		return binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		return uint64(b[0]) | uint64(b[n/2])<<8, uint64(b[n-1])
	default:
		return 0, 0
	}
}

// textHash mixes the ends of a string more thoroughly than textSlot, as many keys need. Its high bits are the best.
func textHash(head, tail uint64, length int) uint64 {
	return mix((head+uint64(length))*0x9e3779b97f4a7c15, tail)
}

func textSlot(head, tail uint64, length int) uint64 {
	return ((head+uint64(length))*0x9e3779b97f4a7c15 + tail*0xd6e8feb86659fd93) >> (64 - textBits)
}

// find sets the ids that it knows and returns the other rows. If cached, learn may be told their ids.
func (c *textCache) find(s *Scratch, key *vector.Vector, stored *vector.Column, rows []vector.Row, ids *IDs) (_ []vector.Row, cached bool) {
	c.rest = max(c.rest-1, 0)
	if c.rest > 0 || key.Dictionary != nil {
		return rows, false
	}
	first := c.entries == nil
	if first {
		c.entries = new([textEntries]textEntry)
	}
	values := vector.Values[string](key)
	entries := c.entries
	missing := 0
	nulls := key.Nulls()
	for _, i := range rows {
		if nulls[i&mask] {
			ids[i&mask], s.misses[missing&mask] = c.nullID-1, i
			missing += vector.Count(c.nullID == 0)
			continue
		}
		text := values[i&mask]
		head, tail := ends(text)
		e := &entries[textSlot(head, tail, len(text))]
		ids[i&mask] = e.id - 1
		if e.head != head || e.tail != tail || int(e.length) != len(text) || e.id == 0 ||
			len(text) > wholeText && text != stored.String(int(e.id-1)) {
			s.misses[missing&mask] = i
			missing++
		}
	}
	if !first && 2*missing > len(rows) {
		c.rest = restBatches
	}
	return s.misses[:missing], true
}

func (c *textCache) learn(key *vector.Vector, rows []vector.Row, ids *IDs) {
	values := vector.Values[string](key)
	nulls := key.Nulls()
	for _, i := range rows {
		if nulls[i&mask] {
			c.nullID = ids[i&mask] + 1
			continue
		}
		text := values[i&mask]
		head, tail := ends(text)
		c.entries[textSlot(head, tail, len(text))] = textEntry{head, tail, int32(len(text)), ids[i&mask] + 1}
	}
}
