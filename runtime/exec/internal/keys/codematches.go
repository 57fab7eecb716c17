package keys

import "github.com/sqlc-go/sqlc-go/runtime/vector"

// CodeMatches is one worker's memory of what an index has found for the entries of a dictionary.
type CodeMatches struct {
	index      *Index
	dictionary *vector.Dictionary
	// known has, for each code, 0 until it is looked up, 1 if it has no match, and otherwise 2 more than its first match.
	known   []int32
	unknown [size]vector.Row
}

// maxRemembered bounds the dictionaries whose entries repeat often enough.
const maxRemembered = 1 << 14

// Find is [Index.Find], which looks up a key of one coded string once for each entry.
func (c *CodeMatches) Find(x *Index, s *Scratch, keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row, matches *IDs) []vector.Row {
	if len(keys) != 1 || keys[0].Dictionary == nil || x.rows == 0 || x.sorted != nil || keys[0].Dictionary.Entries.Len() > maxRemembered {
		return x.Find(s, keys, rows, kept, matches)
	}
	if dictionary := keys[0].Dictionary; c.index != x || c.dictionary != dictionary {
		if dictionary.Entries.Len() > 16*len(rows) { // it may serve just these rows
			return x.Find(s, keys, rows, kept, matches)
		}
		c.index, c.dictionary = x, dictionary
		c.known = append(c.known[:0], make([]int32, dictionary.Entries.Len()+1)...)
	}
	if matches == nil {
		matches = &s.ids
	}
	rows = x.withoutNulls(keys, rows, kept)
	codes := keys[0].Codes()
	nulls := keys[0].Nulls()
	known := c.known
	// The last place is for NULL.
	placeOf := func(i vector.Row) uint32 {
		return max(codes[i&mask], uint32(len(known)-1)&-uint32(vector.Count(nulls[i&mask])))
	}
	n := 0
	for _, i := range rows {
		found := known[placeOf(i)]
		matches[i&mask], c.unknown[n&mask] = found-2, i
		n += vector.Count(found == 0)
	}
	if unknown := c.unknown[:n]; n > 0 {
		x.hashRows(s, keys, unknown, nil) // which drops no row with a string
		x.table.find(s, x.compared(keys), unknown, matches, nil)
		for _, i := range unknown {
			known[placeOf(i)] = max(matches[i&mask], -1) + 2
		}
	}
	return withMatches(rows, matches, kept)
}
