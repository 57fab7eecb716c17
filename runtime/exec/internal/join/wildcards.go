package join

import (
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// wildcardSet has a bit for each of a table's wildcards, of which there are at most [program.MaxWildcards].
type wildcardSet uint16

func (s wildcardSet) has(k int) bool { return s&(1<<k) != 0 }

// wildcards finds rows by keys in which NULL matches anything, as NOT IN on several columns needs.
//
// A probing row is looked up in an index on just the wildcards in which it has a value. That index takes NULL for a value.
// So there is one lookup for each way in which the table's rows have NULLs there, and no two find the same row.
type wildcards struct {
	table *Table
	rows  *vector.Table
	// present lists the sets of wildcards in which some row of the table has its values.
	present []wildcardSet

	mutex    sync.Mutex
	searches []wildcardSearch
	account  memory.Account // of the searches that probes have added
}

// wildcardSearch is by the table's keys and some of its wildcards.
type wildcardSearch struct {
	search
	by wildcardSet
	// lookups are the sets within by that the table's rows have values in.
	lookups []wildcardSet
}

// maxWildcardSearches serves every pattern of NULLs in five columns.
const maxWildcardSearches = 32

func (t *Table) indexWildcards(workers keys.Workers, x *IndexedRows) *wildcards {
	w := &wildcards{table: t, rows: x.rows, account: t.Run.NewAccount()}
	present := map[wildcardSet]bool{}
	var last wildcardSet
	for row := range x.rows.Len {
		var set wildcardSet
		for k, column := range t.Wildcards {
			set |= wildcardSet(vector.Count(!x.rows.Columns[column].IsNull(row))) << k
		}
		if row == 0 || set != last {
			present[set] = true
			last = set
		}
	}
	w.present = slices.Sorted(maps.Keys(present))
	w.searches = []wildcardSearch{{search: x.search, lookups: []wildcardSet{0}}}
	w.addSearch(workers, wildcardSet(1<<len(t.Wildcards)-1))
	return w
}

func (w *wildcards) addSearch(workers keys.Workers, set wildcardSet) wildcardSearch {
	by := slices.Clone(w.table.Keys)
	for k, column := range w.table.Wildcards {
		if set.has(k) {
			by = append(by, program.JoinKey{Column: column, NullSafe: true})
		}
	}
	added := wildcardSearch{search: w.table.newSearch(workers, w.rows, by), by: set}
	for _, present := range w.present {
		added.lookups = append(added.lookups, present&set)
	}
	slices.Sort(added.lookups)
	added.lookups = slices.Compact(added.lookups)
	w.searches = append(w.searches, added)
	return added
}

// searchFor returns the search for rows that have values in these wildcards. Where there is no room for another,
// it is one by fewer of them, which leaves more pairs to the join's condition.
func (w *wildcards) searchFor(worker *run.Worker, set wildcardSet) wildcardSearch {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	best := w.searches[0]
	for _, s := range w.searches {
		if s.by&^set == 0 && bits.OnesCount16(uint16(s.by)) > bits.OnesCount16(uint16(best.by)) {
			best = s
		}
	}
	if best.by == set || len(w.searches) == maxWildcardSearches {
		return best
	}
	held := int(w.account.Held())
	if !w.account.Hold(held + w.table.searchBytesPerRow()*w.rows.Len) {
		w.account.Hold(held)
		return best
	}
	return w.addSearch(worker.Alone(), set)
}

// pairUpByWildcards takes together the probing rows that have their NULLs in the same wildcards.
func (p *prober) pairUpByWildcards(b *batch.Batch, rows []vector.Row) error {
	values := make([]*vector.Vector, len(p.Wildcards))
	if err := b.LoadInto(values, p.Wildcards); err != nil {
		return err
	}
	var sets [vector.Size]wildcardSet
	for k, v := range values {
		nulls := v.Nulls()
		for _, i := range rows {
			sets[i&vector.Mask] |= wildcardSet(vector.Count(!nulls[i&vector.Mask])) << k
		}
	}
	var taken, left [vector.Size]vector.Row
	for len(rows) > 0 {
		set := sets[rows[0]]
		alike := taken[:0]
		others := left[:0]
		for _, i := range rows {
			if sets[i&vector.Mask] == set {
				alike = append(alike, i)
			} else {
				others = append(others, i)
			}
		}
		if err := p.pairUpAlike(b, alike, values, p.part.wildcards.searchFor(p.worker, set)); err != nil {
			return err
		}
		rows = others
	}
	return nil
}

func (p *prober) pairUpAlike(b *batch.Batch, rows []vector.Row, values []*vector.Vector, by wildcardSearch) error {
	s := p.searcher
	for len(s.nulls) < len(values) {
		s.nulls = append(s.nulls, allNulls(values[len(s.nulls)]))
	}
	for _, lookup := range by.lookups {
		s.keys = append(s.keys[:0], p.keys...)
		for k := range values {
			if lookup.has(k) {
				s.keys = append(s.keys, values[k])
			} else if by.by.has(k) {
				s.keys = append(s.keys, s.nulls[k])
			}
		}
		firsts := &s.firsts[0]
		hits := by.Find(&p.worker.Scratch, s.keys, rows, &s.hits, firsts)
		if err := p.pairUpCandidates(b, candidates{search: by.search, rows: hits, firsts: firsts}); err != nil {
			return err
		}
	}
	return nil
}

func allNulls(like *vector.Vector) *vector.Vector {
	v := vector.New(like.Type)
	nulls := v.WriteNulls()
	for i := range nulls {
		nulls[i] = true
	}
	return v
}
