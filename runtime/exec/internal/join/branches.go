package join

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// branch is the index for one term of a join's OR.
type branch struct {
	search
	heads []int32 // the first row that has the keys of each row
}

func (t *Table) indexBranches(workers keys.Workers, rows *vector.Table) (branches []branch) {
	for _, own := range t.Branches {
		s := t.newSearch(workers, rows, slices.Concat(t.Keys, own))
		branches = append(branches, branch{s, s.Heads()})
	}
	return branches
}

// pairUpByBranches visits each row of the table that some branch finds, once.
func (p *prober) pairUpByBranches(b *batch.Batch, rows []vector.Row) error {
	s := p.searcher
	for n, branch := range p.part.branches {
		s.keys = append(s.keys[:0], p.keys...)
		for _, slot := range p.Branches[n] {
			key, err := b.Load(slot)
			if err != nil {
				return err
			}
			s.keys = append(s.keys, key)
		}
		firsts := &s.firsts[n]
		for _, i := range rows {
			firsts[i&vector.Mask] = -1
		}
		hits := branch.Find(&p.worker.Scratch, s.keys, rows, &s.hits, firsts)
		if err := p.pairUpCandidates(b, candidates{search: branch.search, rows: hits, firsts: firsts, earlier: n}); err != nil {
			return err
		}
	}
	return nil
}

// foundEarlier reports whether a probing row and a row of the table have the same keys in one of the first branches.
func (p *prober) foundEarlier(branches int, i vector.Row, match int32) bool {
	for n := range branches {
		if p.searcher.firsts[n][i&vector.Mask] == p.part.branches[n].heads[match] {
			return true
		}
	}
	return false
}
