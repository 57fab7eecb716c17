package joinorder

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// budget returns how many pairs the exact search may try, which is more where running the joins will take longer.
// A star of ten relations has 2,304 pairs, and one of twelve has 11,264.
func (g *graph) budget() int {
	const fewest, most, workForEach = 2500, 15_000, 2000
	work := 0.0
	for _, relation := range g.relations {
		work += relation.work
	}
	return int(min(max(work/workForEach, fewest), most))
}

// search returns the cheapest tree that it finds for all the relations.
func (g *graph) search() *part {
	parts := slices.Clone(g.relations)
	for len(parts) > 1 {
		neighbours := g.neighbours(parts)
		if solved := g.solve(parts, connectedPairs(neighbours, g.budget())); len(solved) < len(parts) {
			parts = solved
		} else {
			parts = g.joinSmallest(parts, neighbours)
		}
	}
	return parts[0]
}

// neighbours returns, for each part, the parts with which it shares a condition.
func (g *graph) neighbours(parts []*part) []set {
	neighbours := make([]set, len(parts))
	touched := func(relations set) (found set) {
		for i, p := range parts {
			if p.relations&relations != 0 {
				found |= 1 << i
			}
		}
		return found
	}
	connect := func(a, b set) {
		for i := range parts {
			if a.has(1 << i) {
				neighbours[i] |= b &^ (1 << i)
			}
			if b.has(1 << i) {
				neighbours[i] |= a &^ (1 << i)
			}
		}
	}
	for _, class := range g.classes {
		connect(touched(class.owners), touched(class.owners))
	}
	for _, p := range g.predicates {
		if read := touched(p.reads); read.size() == 2 {
			connect(read, read)
		}
	}
	for i, p := range parts {
		if p.attachment != nil {
			connect(1<<i, touched(p.attachment.needs))
		}
	}
	return neighbours
}

func (s set) size() int { return bits.OnesCount64(uint64(s)) }

// pair is two connected sets of parts with a condition between them.
type pair struct{ a, b set }

// connectedPairs lists every pair once, or none if there are too many.
func connectedPairs(neighbours []set, maxPairs int) []pair {
	for _, around := range neighbours {
		if degree := around.size(); degree > 0 && float64(degree)*math.Exp2(float64(degree-1)) > float64(maxPairs) {
			return nil // a part and its neighbours have that many as a star
		}
	}
	var pairs []pair
	around := func(s set) (found set) {
		for ; s != 0; s &= s - 1 {
			found |= neighbours[bits.TrailingZeros64(uint64(s))]
		}
		return found
	}
	// grow visits s and each connected set that extends it without the excluded parts.
	var grow func(s, excluded set, visit func(set))
	grow = func(s, excluded set, visit func(set)) {
		visit(s)
		next := around(s) &^ excluded
		for more := next & -next; more != 0 && len(pairs) <= maxPairs; more = next & (more - next) {
			grow(s|more, excluded|next, visit)
		}
	}
	for i := range neighbours {
		upTo := set(2)<<i - 1
		grow(1<<i, upTo, func(a set) {
			excluded := a | upTo
			for starts := around(a) &^ excluded; starts != 0; starts &= starts - 1 {
				start := starts & -starts
				excluded |= start
				grow(start, excluded, func(b set) { pairs = append(pairs, pair{a, b}) })
			}
		})
	}
	if len(pairs) > maxPairs {
		return nil
	}
	return pairs
}

// solve finds the best tree for each connected set, smaller sets first, and returns the largest that cover the parts.
func (g *graph) solve(parts []*part, pairs []pair) (solved []*part) {
	best := map[set]*part{}
	for i, p := range parts {
		best[1<<i] = p
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return (x.a | x.b).size() - (y.a | y.b).size() })
	for _, p := range pairs {
		a, b := best[p.a], best[p.b]
		if a == nil || b == nil {
			continue
		}
		if joined, ok := g.joinEitherWay(a, b); ok && (best[p.a|p.b] == nil || joined.cost < best[p.a|p.b].cost) {
			kept := joined
			best[p.a|p.b] = &kept
		}
	}
	var covered set
	for _, s := range slices.SortedFunc(maps.Keys(best), func(a, b set) int { return cmp.Or(b.size()-a.size(), cmp.Compare(a, b)) }) {
		if s&covered == 0 {
			covered = covered | s
			solved = append(solved, best[s])
		}
	}
	return solved
}

func (g *graph) joinEitherWay(a, b *part) (part, bool) {
	joined, ok := g.join(a, b)
	if swapped, allowed := g.join(b, a); allowed && (!ok || swapped.cost < joined.cost) {
		return swapped, true
	}
	return joined, ok
}

// joinOnce is joinEitherWay for pairs that are asked for again and again. It returns nil if they cannot be joined.
func (g *graph) joinOnce(a, b *part) *part {
	known, tried := g.joined[[2]*part{a, b}]
	if tried {
		return known
	}
	if joined, ok := g.joinEitherWay(a, b); ok {
		known = &joined
	}
	g.joined[[2]*part{a, b}] = known
	return known
}

// joinSmallest joins the two neighbours with the smallest result or, if there are none, any two parts.
func (g *graph) joinSmallest(parts []*part, neighbours []set) []*part {
	var smallest *part
	var connected bool
	for i, a := range parts {
		for j := i + 1; j < len(parts); j++ {
			adjacent := neighbours[i].has(1 << j)
			if connected && !adjacent {
				continue
			}
			joined := g.joinOnce(a, parts[j])
			if joined != nil && (smallest == nil || adjacent != connected || joined.rows < smallest.rows) {
				smallest, connected = joined, adjacent
			}
		}
	}
	rest := slices.DeleteFunc(parts, func(p *part) bool { return smallest.relations.has(p.relations) })
	return append([]*part{smallest}, rest...)
}
