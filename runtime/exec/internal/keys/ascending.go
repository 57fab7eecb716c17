package keys

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// longRun is how many rows to a group make comparing each with its group slower than finding that by codes.
const longRun = 32

// addAscending adds rows for as long as their leads ascend and decide their other keys, and returns the rest.
func (g *Groups) addAscending(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs) []vector.Row {
	before := g.Keys.Len
	rest := g.addByLead(s, keys, rows, ids)
	g.ascending = len(rest) == 0
	if len(keys) == 1 {
		return rest
	}
	added := g.Keys.Len - before
	differing := g.table.mismatches(s, keys, laterRows(s, rows[:len(rows)-len(rest)], int32(before-1), ids), ids)
	g.ascending = g.ascending && len(differing) == 0 && len(rows) <= longRun*(added+1)
	if len(differing) == 0 {
		return rest
	}
	return append(slices.Clone(differing), rest...)
}

// laterRows returns those that are not the first of their groups. id is that of the row before them all.
func laterRows(s *Scratch, rows []vector.Row, id int32, ids *IDs) []vector.Row {
	n := 0
	for _, i := range rows {
		s.candidates[n&mask] = i
		n += vector.Count(ids[i&mask] == id)
		id = ids[i&mask]
	}
	return s.candidates[:n]
}

// addByLead gives each run of one lead a group, for as long as they ascend, and returns the other rows.
func (g *Groups) addByLead(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs) []vector.Row {
	lead := keys[g.lead]
	values := Int64s(lead, rows, &s.integers)
	nulls := lead.Nulls()
	if len(rows) > 0 && vector.IsDense(rows) && !lead.HasNulls && values[0] != math.MinInt64 {
		if added, ascend := numberRuns(values[:len(rows)], g.last, int32(g.Keys.Len-1), ids, &s.fresh); ascend {
			g.last = values[len(rows)-1]
			g.Keys.Append(keys, s.fresh[:added])
			return nil
		}
	}
	last := g.last
	id := int32(g.Keys.Len - 1)
	added := 0
	done := 0
	for _, i := range rows {
		key := values[i&mask]
		if key < last || key == math.MinInt64 || nulls[i&mask] {
			break
		}
		isNew := vector.Count(key != last)
		s.fresh[added&mask] = i
		added += isNew
		id += int32(isNew)
		last = key
		done++
		ids[i&mask] = id
	}
	g.last = last
	g.Keys.Append(keys, s.fresh[:added])
	return rows[done:]
}

// numberRuns gives each run of equal values the next id, and lists its first row, unless the values do not ascend.
// last and id are those of the row before.
func numberRuns(values []int64, last int64, id int32, ids *IDs, starts *[size]vector.Row) (runs int, ascend bool) {
	for i, v := range values {
		if v < last {
			return 0, false
		}
		starts[runs&mask] = vector.Row(i)
		runs += vector.Count(v != last)
		ids[i&mask] = id + int32(runs)
		last = v
	}
	return runs, true
}
