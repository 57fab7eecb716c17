package joinorder

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// part is one way to join some of the relations.
type part struct {
	relations set
	// A part is a leaf, or left joined with right. An inner join builds right.
	leaf        ir.Plan
	left, right *part
	// attachment is set on a leaf that can only be the right side of that join.
	attachment *attachment
	// hint is for the next inner join.
	hint ir.JoinHint

	rows, width, cost float64
	// driver is the relation whose scan feeds the part's pipeline. A run-time filter on it shrinks work in proportion.
	driver set
	work   float64
}

// applies reports whether the join of left and right is the first place that has what p needs.
func (p *predicate) applies(left, right *part) bool {
	return (left.relations | right.relations).has(p.needs) && !left.applied(p) && !right.applied(p)
}

func (p *part) applied(pred *predicate) bool {
	return p.attachment == nil && p.relations.has(pred.needs)
}

// keyBetween returns p as a key of a join of these relations, and what its left operand reads.
func (p *predicate) keyBetween(left, right set) (key estimate.Key, reads set, ok bool) {
	switch {
	case p.left == 0 || p.right == 0:
	case left.has(p.left) && right.has(p.right):
		return p.key, p.left, true
	case left.has(p.right) && right.has(p.left):
		return estimate.Key{Left: p.key.Right, Right: p.key.Left}, p.right, true
	}
	return key, 0, false
}

// within returns the members of a class that p has: the one with the fewest values, which all the others now share,
// and the one on which a run-time filter saves most. Both are nil if it has none.
func (p *part) within(class *class) (fewest, filtered *member) {
	for i := range class.members {
		m := &class.members[i]
		if !p.relations.has(m.owner) {
			continue
		}
		if fewest == nil || m.stats.Distinct < fewest.stats.Distinct {
			fewest = m
		}
		if filtered == nil || filtered.owner != p.driver && (m.owner == p.driver || m.stats.Work > filtered.stats.Work) {
			filtered = m
		}
	}
	return fewest, filtered
}

// surviving returns the estimate for a column after p's joins: it has no more values than the smallest had rows.
func (p *part) surviving(m *member) estimate.Column {
	stats := m.stats
	for p.leaf == nil {
		stats.Distinct = min(stats.Distinct, p.rows)
		if p.left.relations.has(m.owner) {
			p = p.left
		} else {
			p = p.right
		}
	}
	return stats
}

func (p *part) side() estimate.Side { return estimate.Side{Rows: p.rows, Width: p.width, Work: p.work} }

// probing returns key as the cost model sees it, which counts only on run-time filters that reach the driver.
func (p *part) probing(key estimate.Key, reads set) estimate.Key {
	if reads != p.driver {
		key.Left.Work = 0
	}
	return key
}

// join estimates left joined with right. It fails if an attachment or a hint forbids that.
func (g *graph) join(left, right *part) (part, bool) {
	switch {
	case left.attachment != nil || right.attachment != nil && !left.relations.has(right.attachment.needs):
		return part{}, false
	case right.attachment != nil:
		return g.joinAttached(left, right), true
	case left.hint > right.hint && left.hint.Builds():
		return part{}, false
	}
	match := g.match(left, right)
	rows := match.Rows(ir.Inner, left.rows, right.rows)
	return part{
		relations: left.relations | right.relations, left: left, right: right, driver: left.driver,
		rows: rows, width: left.width + right.width,
		cost: left.cost + right.cost + match.Cost(ir.Inner, left.side(), right.side(), false) + rows,
		work: (left.work+left.rows)*match.LeftPassing + rows,
	}, true
}

// match estimates an inner join.
func (g *graph) match(left, right *part) estimate.Match {
	keys := make([]estimate.Key, 0, 4)
	residual := 1.0
	for _, class := range g.classes {
		if class.owners&left.relations != 0 && class.owners&right.relations != 0 {
			l, filtered := left.within(class)
			r, _ := right.within(class)
			key := estimate.Key{Left: left.surviving(l), Right: right.surviving(r)}
			key.Left.Work = filtered.stats.Work
			keys = append(keys, left.probing(key, filtered.owner))
		}
	}
	for i := range g.predicates {
		p := &g.predicates[i]
		if !p.applies(left, right) {
			continue
		}
		if key, reads, ok := p.keyBetween(left.relations, right.relations); ok {
			keys = append(keys, left.probing(key, reads))
		} else {
			residual *= p.selectivity
		}
	}
	match := estimate.MatchKeys(keys, left.rows, right.rows)
	match.Residual = residual
	return match
}

func (g *graph) joinAttached(left, right *part) part {
	a := right.attachment
	keys := make([]estimate.Key, 0, 4)
	for i := range a.keys {
		if key, reads, ok := a.keys[i].keyBetween(left.relations, right.relations); ok {
			keys = append(keys, left.probing(key, reads))
		}
	}
	kind := a.join.Kind
	side := left.side()
	match := estimate.MatchKeys(keys, left.rows, right.rows)
	match.Residual = a.match.Residual
	added := match.Cost(kind, side, a.right, match.BuildLeft(kind, side, a.right))
	joined := part{
		relations: left.relations | right.relations, left: left, right: right, driver: left.driver, hint: left.hint,
		rows: match.Rows(kind, left.rows, right.rows), width: left.width,
		cost: left.cost + right.cost + added,
		work: left.work + min(added, left.rows),
	}
	if kind == ir.LeftOuter {
		joined.width += right.width
		joined.cost += joined.rows
	}
	for i := range g.predicates {
		if p := &g.predicates[i]; p.applies(left, right) {
			joined.rows = max(joined.rows*p.selectivity, 1)
		}
	}
	return joined
}

// plan returns the operators of a part.
func (g *graph) plan(p *part) ir.Plan {
	if p.leaf != nil {
		return build.Filter(p.leaf, g.leafConditions(p)...)
	}
	var conds []ir.Expr
	for _, class := range g.classes {
		_, l := p.left.within(class)
		if r, _ := p.right.within(class); l != nil && r != nil {
			conds = append(conds, build.Compare(l.column, ir.Equal, r.column))
		}
	}
	for _, pred := range g.predicates {
		if pred.applies(p.left, p.right) {
			conds = append(conds, pred.cond)
		}
	}
	if a := p.right.attachment; a != nil {
		return build.Filter(a.join.WithChildren([]ir.Plan{g.plan(p.left), p.right.leaf}), conds...)
	}
	join := build.Join(ir.Inner, g.plan(p.left), g.plan(p.right), conds...)
	join.Hints = ir.JoinHints{Left: p.left.hint, Right: p.right.hint}
	return join
}

// leafConditions returns what can be applied before any join. A join tests one member of a class on each side,
// so those of one relation are made equal here.
func (g *graph) leafConditions(leaf *part) (conds []ir.Expr) {
	for _, class := range g.classes {
		own := build.Select(class.members, func(m member) bool { return m.owner == leaf.relations })
		for i := 1; i < len(own); i++ {
			conds = append(conds, build.Compare(own[0].column, ir.Equal, own[i].column))
		}
	}
	for _, pred := range g.predicates {
		if leaf.applied(&pred) {
			conds = append(conds, pred.cond)
		}
	}
	return conds
}
