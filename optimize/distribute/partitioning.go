package distribute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// partitioning is how an operator's rows lie among the tasks of its stage. The zero value promises nothing.
type partitioning struct {
	single bool
	// hashed, if not empty, says that the hash of some keys decides a row's task. Each key is the columns that hold it.
	hashed [][]*ir.Column
	// splitting are the stages before a join whose hot keys may go to any task. They must not once hashed is relied on.
	splitting []*Stage
}

var inOne = partitioning{single: true}

// keysAmong returns the place in columns of each hashed key, or nil unless all are there.
func (p partitioning) keysAmong(columns []*ir.Column) (places []int) {
	for _, holders := range p.hashed {
		at := slices.IndexFunc(columns, func(c *ir.Column) bool { return slices.Contains(holders, c) })
		if at < 0 {
			return nil
		}
		places = append(places, at)
	}
	return places
}

// meets reports whether rows that are equal in the columns are in one task, and if so sees to it that this stays true.
func (p partitioning) meets(columns []*ir.Column) bool {
	if p.keysAmong(columns) == nil {
		return p.single
	}
	p.rely()
	return true
}

func (p partitioning) rely() {
	for _, stage := range p.splitting {
		stage.Hot = program.KeepHot
		stage.HotWith = nil
	}
}

// inPlace is the route that moves rows the least.
func (p partitioning) inPlace() program.Route {
	if p.single {
		return program.Gather
	}
	return program.Forward
}

// renamed follows the hashed keys through the items of a projection.
func (in placed) renamed(items []ir.Named) placed {
	in.hashed = build.Map(in.hashed, func(holders []*ir.Column) []*ir.Column {
		return ir.ColumnsOf(build.Select(items, func(item ir.Named) bool {
			column, _ := item.Expr.(*ir.Column)
			return slices.Contains(holders, column)
		}))
	})
	return in
}

// together puts rows that are equal in the columns in one task.
func (p *planner) together(in placed, columns []*ir.Column) placed {
	if in.meets(columns) {
		return in
	}
	columns = build.Select(columns, routable)
	if len(columns) == 0 || p.isFew(in) {
		return p.gather(in)
	}
	return p.hash(in, columns)
}

func (p *planner) isFew(in placed) bool { return in.bytes() < float64(p.FewBytes) }

// routable columns have one normalized key for equal values. It is enough to hash some of an operator's keys.
func routable(column *ir.Column) bool { return column.T.IsOrderable() }

func (p *planner) hash(in placed, columns []*ir.Column) placed {
	out := p.exchange(in, program.ByHash, build.Map(columns, func(c *ir.Column) ir.SortKey { return ir.SortKey{Expr: c} }))
	out.hashed = build.Map(columns, func(c *ir.Column) []*ir.Column { return []*ir.Column{c} })
	return out
}

func (p *planner) gather(in placed) placed {
	if in.single {
		return in
	}
	return p.exchange(in, program.Gather, nil)
}
