// Package joinorder picks the order and the build sides of joins by estimated cost. It searches all bushy trees
// without cross products by DPccp (Moerkotte and Neumann, VLDB 2006). While that would take too long it joins
// the pair with the smallest result, as Fegaras's greedy operator ordering (DEXA 1998) does.
package joinorder

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// Reorder reorders every tree of joins in plan.
func Reorder(plan ir.Plan) ir.Plan {
	estimates := estimate.New(plan)
	var visit func(ir.Plan) ir.Plan
	visit = func(plan ir.Plan) ir.Plan {
		if _, isProject := plan.(*ir.Project); isProject || !reorderable(plan) {
			return tree.MapChildren(plan, visit)
		}
		g := &graph{estimates: estimates, reorder: visit, owner: map[*ir.Column]set{}, joined: map[[2]*part]*part{}}
		g.all = estimate.Relation{Rows: estimates.Of(plan).Rows, Columns: map[*ir.Column]estimate.Column{}}
		g.add(plan, maxRelations)
		return build.Keep(g.plan(g.search()), plan.Output())
	}
	return visit(plan)
}

// set is a set of relations, or of parts, by index.
type set uint64

const maxRelations = 64

func (s set) has(other set) bool { return s&other == other }

// graph is a tree of joins taken apart.
type graph struct {
	estimates *estimate.Estimator
	reorder   func(ir.Plan) ir.Plan

	relations  []*part
	predicates []predicate
	classes    []*class
	owner      map[*ir.Column]set
	all        estimate.Relation
	joined     map[[2]*part]*part // the pairs that the greedy search has tried
}

// predicate is a condition that may be applied wherever the relations that it needs have met.
type predicate struct {
	cond        ir.Expr
	reads       set
	needs       set
	selectivity float64
	// left and right are what each operand of an equality reads, if it may be a join key.
	left, right set
	key         estimate.Key
}

// class is columns that the conditions make equal.
type class struct {
	members []member
	// owners are the relations that have a member.
	owners set
}

type member struct {
	column *ir.Column
	owner  set
	stats  estimate.Column
}

// attachment is a semi, anti, mark or left outer join. Its right side may join any tree that has what it needs:
// such a join treats each left row alone, so it commutes with inner joins and with others like it.
type attachment struct {
	join  *ir.Join
	needs set
	match estimate.Match
	right estimate.Side
	keys  []predicate
}

// reorderable reports whether plan is a join that may move, or only filters or drops the columns of one.
func reorderable(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Join:
		pinned := n.Kind != ir.Inner && n.Hints.Left != ir.NoHint // another order would give it another left side
		return !n.Kind.PadsLeft() && n.Kind != ir.Single && !pinned && ir.Deterministic(n.Cond)
	case *ir.Filter:
		return reorderable(n.Input) && ir.Deterministic(n.Cond)
	case *ir.Project:
		return derive.All(n.Items, func(item ir.Named) bool { return item.Expr == ir.Expr(item.Column) }) && reorderable(n.Input)
	}
	return false
}

// add takes plan apart into relations, until the graph has limit of them, and returns those.
func (g *graph) add(plan ir.Plan, limit int) set {
	if len(g.relations)+2 > limit || !reorderable(plan) {
		return g.addRelation(plan).relations
	}
	join, ok := plan.(*ir.Join)
	if !ok {
		below := g.add(plan.Children()[0], limit)
		if filter, ok := plan.(*ir.Filter); ok {
			g.addConditions(filter.Cond, below)
		}
		return below
	}
	left := g.addSide(join.Left, join.Hints.Left, limit-1)
	if join.Kind != ir.Inner {
		return left | g.attach(join, left)
	}
	both := left | g.addSide(join.Right, join.Hints.Right, limit)
	g.addConditions(join.Cond, both)
	return both
}

// addSide keeps a hinted side whole. Its hint goes to the first inner join that it comes to.
func (g *graph) addSide(plan ir.Plan, hint ir.JoinHint, limit int) set {
	if hint == ir.NoHint {
		return g.add(plan, limit)
	}
	p := g.addRelation(plan)
	p.hint = hint
	return p.relations
}

func (g *graph) addRelation(plan ir.Plan) *part {
	stats := g.estimates.Of(plan)
	self := set(1) << len(g.relations)
	p := &part{relations: self, driver: self, leaf: g.reorder(plan), rows: stats.Rows, width: estimate.Width(plan.Output())}
	for _, column := range plan.Output() {
		g.owner[column] = self
		g.all.Columns[column] = stats.Value(column)
	}
	p.work = g.estimates.Work(plan)
	g.relations = append(g.relations, p)
	return p
}

func (g *graph) attach(join *ir.Join, left set) set {
	p := g.addRelation(join.Right)
	a := &attachment{join: join}
	a.match, _, a.right = g.estimates.Sides(join)
	for _, cond := range ir.Conjuncts(join.Cond) {
		pred := g.predicate(cond, left)
		a.needs |= pred.needs &^ p.relations
		a.keys = append(a.keys, pred)
	}
	if a.needs == 0 {
		a.needs = left
	}
	if join.Kind == ir.Mark {
		g.owner[join.Marker] = p.relations
	}
	p.attachment = a
	return p.relations
}

func (g *graph) owners(e ir.Expr) (owners set) {
	for column := range maps.Keys(ir.Uses(e)) {
		owners |= g.owner[column]
	}
	return owners
}

// predicate describes a condition that stood above these relations. If it can fail it must stay above them all,
// because any of their joins may have guarded it.
func (g *graph) predicate(cond ir.Expr, below set) predicate {
	p := predicate{cond: cond, reads: g.owners(cond), selectivity: g.all.Residual(cond)}
	p.needs = p.reads
	if p.reads == 0 || ir.MayFail(cond) {
		p.needs |= below
	}
	if equal, ok := derive.Equality(cond); ok {
		p.left, p.right = g.owners(equal.Left), g.owners(equal.Right)
		p.key = estimate.Key{Left: g.all.Value(equal.Left), Right: g.all.Value(equal.Right)}
	}
	return p
}

func (g *graph) addConditions(cond ir.Expr, below set) {
	for _, cond := range ir.Conjuncts(cond) {
		if a, b, ok := derive.EqualColumns(cond); ok && g.owner[a] != g.owner[b] && !g.attached(g.owner[a]|g.owner[b]) {
			g.equate(a, b)
		} else {
			g.predicates = append(g.predicates, g.predicate(cond, below))
		}
	}
}

func (g *graph) attached(relations set) bool {
	return slices.ContainsFunc(g.relations, func(p *part) bool { return p.attachment != nil && relations.has(p.relations) })
}

// equate merges the classes of two columns, so that a = b and b = c also let a join c.
func (g *graph) equate(a, b *ir.Column) {
	if kept, merged := g.classOf(a), g.classOf(b); kept != merged {
		*kept = class{append(kept.members, merged.members...), kept.owners | merged.owners}
		g.classes = slices.DeleteFunc(g.classes, func(c *class) bool { return c == merged })
	}
}

func (g *graph) classOf(column *ir.Column) *class {
	for _, c := range g.classes {
		if slices.ContainsFunc(c.members, func(m member) bool { return m.column == column }) {
			return c
		}
	}
	only := member{column, g.owner[column], g.all.Value(column)}
	c := &class{members: []member{only}, owners: only.owner}
	g.classes = append(g.classes, c)
	return c
}
