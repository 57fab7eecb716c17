package syntax

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

type (
	unresolved struct{}
	unplanned  struct{}
)

func (unresolved) Type() *types.Type   { return nil }
func (unplanned) Output() []*ir.Column { return nil }

// walker finds the fields of a node that hold its children. Each node lists them once, in its walk method.
type walker struct {
	// copying gives the node its own copy of every slice on the way, so that the fields can be assigned.
	copying    bool
	exprFields []*ir.Expr
	planFields []*ir.Plan
}

func (w *walker) plans(fields ...*ir.Plan) *walker {
	w.planFields = append(w.planFields, fields...)
	return w
}

func (w *walker) exprs(fields ...*ir.Expr) {
	for _, field := range fields {
		if *field != nil {
			w.exprFields = append(w.exprFields, field)
		}
	}
}

func (w *walker) list(lists ...*[]ir.Expr) {
	for _, list := range lists {
		each(w, list, func(e *ir.Expr) { w.exprs(e) })
	}
}

func (w *walker) rows(rows *[][]ir.Expr) { each(w, rows, func(row *[]ir.Expr) { w.list(row) }) }
func (w *walker) keys(keys *[]ir.SortKey) {
	each(w, keys, func(key *ir.SortKey) { w.exprs(&key.Expr) })
}

func each[T any](w *walker, items *[]T, visit func(*T)) {
	if w.copying {
		*items = slices.Clone(*items)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}

func within[T any](w *walker, optional **T, visit func(*T)) {
	if *optional == nil {
		return
	}
	if w.copying {
		*optional = new(**optional)
	}
	visit(*optional)
}

type node interface{ walk(*walker) }

// pointerTo lets a function take a node by value, which copies it, and return the copy as a node.
type pointerTo[N any] interface {
	*N
	node
}

func walked(n node, copying bool) *walker {
	w := &walker{copying: copying}
	n.walk(w)
	return w
}

func load[T any](fields []*T) []T {
	values := make([]T, len(fields))
	for i, field := range fields {
		values[i] = *field
	}
	return values
}

func store[T any](fields []*T, values []T) {
	for i, field := range fields {
		*field = values[i]
	}
}

func exprsOf(n node) []ir.Expr { return load(walked(n, false).exprFields) }
func plansOf(n node) []ir.Plan { return load(walked(n, false).planFields) }

func withExprs[N any, P pointerTo[N]](n N, exprs []ir.Expr) P {
	store(walked(P(&n), true).exprFields, exprs)
	return &n
}

func withPlans[N any, P pointerTo[N]](n N, plans []ir.Plan) P {
	store(walked(P(&n), true).planFields, plans)
	return &n
}
