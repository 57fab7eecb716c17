package distribute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// side is an input of a join.
type side struct {
	placed
	keys []*ir.Column
	// copyable says that the join gives nothing for a row of this side on its own, so that every task may have them all.
	copyable bool
	padded   bool
}

func (p *planner) join(n *physical.Join, leftInput, rightInput placed) placed {
	join := *n
	left := &side{copyable: n.Kind == ir.Inner || n.Kind == ir.RightOuter, padded: n.Kind.PadsLeft()}
	right := &side{copyable: !n.Kind.PadsLeft(), padded: n.Kind.PadsRight()}
	left.placed, left.keys = leftInput.named(build.Map(n.Keys, func(key physical.JoinKey) ir.Expr { return key.Left }))
	right.placed, right.keys = rightInput.named(build.Map(n.Keys, func(key physical.JoinKey) ir.Expr { return key.Right }))
	join.Keys = slices.Clone(n.Keys)
	for i := range join.Keys {
		join.Keys[i].Left = left.keys[i]
		join.Keys[i].Right = right.keys[i]
	}
	result := placed{partitioning: p.meet(n, left, right)}
	join.Left = left.plan
	join.Right = right.plan
	result.plan = &join
	return result
}

// meet moves the sides so that matching rows are in one task, and returns how the join's rows then lie.
func (p *planner) meet(n *physical.Join, left, right *side) partitioning {
	small, large := right, left
	if n.Broadcast && n.BuildLeft || !n.Broadcast && left.bytes() < right.bytes() {
		small, large = left, right
	}
	if !small.copyable {
		small, large = large, small
	}
	// NOT IN must see every NULL.
	unshuffled := !slices.ContainsFunc(left.keys, routable) || n.NullAware
	places := left.keysAmong(left.keys)
	switch {
	case left.single && right.single:
		return inOne
	case !unshuffled && places != nil && slices.Equal(places, right.keysAmong(right.keys)):
		left.rely()
		right.rely()
		return joined(left, right)
	case small.copyable && (unshuffled || n.Broadcast || n.Method == physical.SharedHash && small.bytes() <= float64(p.BroadcastBytes)):
		return p.broadcast(n, small, large)
	case unshuffled:
		left.placed, right.placed = p.gather(left.placed), p.gather(right.placed)
		return inOne
	default:
		return p.shuffle(small, large)
	}
}

func (p *planner) broadcast(n *physical.Join, small, large *side) partitioning {
	if large.single {
		small.placed = p.gather(small.placed)
		return inOne
	}
	small.placed = p.exchange(small.placed, program.Broadcast, nil)
	result := large.partitioning
	result.hashed = build.Map(large.hashed, func(holders []*ir.Column) []*ir.Column {
		for i, key := range large.keys {
			if n.Kind == ir.Inner && slices.Contains(holders, key) {
				holders = append(slices.Clip(holders), small.keys[i])
			}
		}
		return holders
	})
	return result
}

// shuffle hashes both sides, or one to match the other.
func (p *planner) shuffle(small, large *side) partitioning {
	for _, sides := range [][2]*side{{large, small}, {small, large}} {
		stays, moves := sides[0], sides[1]
		if places := stays.keysAmong(stays.keys); places != nil {
			stays.rely()
			moves.placed = p.hash(moves.placed, build.Map(places, func(at int) *ir.Column { return moves.keys[at] }))
			return joined(small, large)
		}
	}
	small.placed = p.hash(small.placed, build.Select(small.keys, routable))
	large.placed = p.hash(large.placed, build.Select(large.keys, routable))
	result := joined(small, large)
	if copied, spread := p.stages[len(p.stages)-2], p.stages[len(p.stages)-1]; small.copyable {
		copied.Hot = program.CopyHot
		copied.HotWith = spread
		spread.Hot = program.SpreadHot
		spread.HotWith = spread
		result.splitting = []*Stage{copied, spread}
	}
	return result
}

// joined is the partitioning of a join of sides that are hashed alike. A side that is padded no longer holds the keys.
func joined(a, b *side) (result partitioning) {
	for i := range a.hashed {
		var holders []*ir.Column
		for _, s := range []*side{a, b} {
			if !s.padded {
				holders = append(holders, s.hashed[i]...)
			}
		}
		result.hashed = append(result.hashed, holders)
	}
	return result
}
