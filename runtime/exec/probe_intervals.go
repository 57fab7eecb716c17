package exec

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// bounds is the ranks of the floor and the ceiling of each probing row.
type bounds struct {
	floors, ceilings [vector.Size]int64
	bounded          [vector.Size]vector.Row
}

// pairUpWithin is pairUp for a table of intervals: it visits only the matches that lie within a hit's bounds.
func (p *prober) pairUpWithin(b *batch, hits []vector.Row) (err error) {
	if p.bounds == nil {
		p.bounds = new(bounds)
	}
	if hits, err = p.loadBound(b, p.Floor, hits, &p.bounds.floors, math.MinInt64); err != nil {
		return err
	}
	if hits, err = p.loadBound(b, p.Ceiling, hits, &p.bounds.ceilings, math.MaxInt64); err != nil {
		return err
	}
	pairs, n := p.pairs, 0
	for _, i := range hits {
		i &= vector.Mask
		walk := p.part.intervals.Meeting(p.matches[i], p.bounds.floors[i], p.bounds.ceilings[i])
		for match := walk.Next(); match >= 0; match = walk.Next() {
			pairs.from[n&vector.Mask], pairs.matches[n&vector.Mask] = i, match
			n++
			if n < pairs.pace.rows() {
				continue
			}
			if err := p.flushPairs(b, n); err != nil {
				return err
			}
			n = 0
			if p.matched[i] && p.firstIsEnough() {
				break
			}
		}
	}
	return p.flushPairs(b, n)
}

// loadBound ranks one bound, which may be absent, and returns the rows that it leaves any match.
func (p *prober) loadBound(b *batch, bound []program.Slot, rows []vector.Row, ranks *[vector.Size]int64, none int64) ([]vector.Row, error) {
	if len(bound) == 0 || len(rows) == 0 {
		for _, i := range rows {
			ranks[i&vector.Mask] = none
		}
		return rows, nil
	}
	v, err := b.load(bound[0])
	if err != nil {
		return nil, err
	}
	keys.Ranks(ranks, v, rows, none)
	if p.table.LooseEnds {
		return rows, nil
	}
	return v.NotNull(p.bounds.bounded[:0], rows), nil
}
