// Package plancache keeps the rows of the plans that a session has asked to cache, and puts them in the place of those
// plans wherever a later one contains them.
package plancache

import (
	"context"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Cache is one session's view of the cached plans. Its methods may be called at once.
type Cache struct {
	*store
	access Access
}

// Access says how much a session may do to the cached plans of others. Any session reads those that are not private.
type Access uint8

// The kinds of access, each narrower than the last.
const (
	Sharing     Access = iota
	RemovingOwn        // it removes only what it added
	Confined           // all that it adds is private, and it does not learn the names of the others
)

// store is the plans of all sessions.
type store struct {
	mutex   sync.Mutex
	entries []*entry // replaced, never changed, so that it can be read outside the lock
}

// New returns an empty cache.
func New() *Cache { return &Cache{store: &store{}} }

// NewSession returns a cache that shares the plans which are not private.
func (c *Cache) NewSession(access Access) *Cache { return &Cache{c.store, access} }

// Definition says what to cache.
type Definition struct {
	// Name is for EXPLAIN.
	Name string
	// Plan is analysed.
	Plan ir.Plan
	// Zone names the time zone in which the rows hold.
	Zone string
	// Owner, if set, is the table or view that was cached by its name.
	Owner *catalog.Relation
	// OnDisk keeps the rows out of memory.
	OnDisk bool
	// Private hides the rows from other sessions.
	Private bool
}

type entry struct {
	Definition
	adder   *Cache
	tables  []*ir.Table   // that the plan reads
	filling chan struct{} // held while the rows are checked or computed

	// The cache's lock guards the rest.
	rows     *columnar.Table // nil until they are first needed, and after a write
	versions []string        // of the tables, from before the rows were computed
	emptied  int             // how often, so that rows which were being computed meanwhile are not kept
	removed  bool
}

// Add makes later plans use the rows of this one, which are computed when first needed. It does nothing for a plan
// that is cached already, or that would give other rows each time.
func (c *Cache) Add(d Definition) {
	if d.Plan = withoutRenaming(d.Plan); slices.ContainsFunc(ir.AllExprs(d.Plan), varies) {
		return
	}
	d.Private = d.Private || c.access == Confined
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if find(c.visible(), d.Plan, d.Zone) == nil {
		added := &entry{Definition: d, adder: c, tables: TablesOf(d.Plan), filling: make(chan struct{}, 1)}
		c.entries = append(slices.Clip(c.entries), added)
	}
}

// varies reports whether two plans that both hold e could rightly differ. Two that hold one step of a DataFrame cannot.
func varies(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Param:
		return true
	case *ir.Call:
		return e.Func.Has(ir.Volatile) && (e.Func.Go.Closure == nil || !e.Func.Go.Closure.Step)
	default:
		return false
	}
}

// withoutRenaming drops the barriers and projections at the top of a plan that keep each column in its place.
func withoutRenaming(plan ir.Plan) ir.Plan {
	for {
		if barrier, ok := plan.(*ir.Barrier); ok {
			plan = barrier.Input
			continue
		}
		project, ok := plan.(*ir.Project)
		if !ok || !slices.Equal(project.Exprs(), ir.Refs(project.Input.Output())) {
			return plan
		}
		plan = project.Input
	}
}

func find(entries []*entry, plan ir.Plan, zone string) *entry {
	for _, e := range entries {
		if e.Zone == zone && ir.SamePlan(e.Plan, plan) {
			return e
		}
	}
	return nil
}

func (c *Cache) snapshot() []*entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.visible()
}

func (c *Cache) visible() []*entry { return slices.DeleteFunc(slices.Clone(c.entries), c.cannotSee) }

func (c *Cache) cannotSee(e *entry) bool { return e.Private && e.adder != c }

// CanLag reports whether the cached rows of a plan could come to differ from those that it would give.
func CanLag(plan ir.Plan) bool {
	return slices.ContainsFunc(ir.AllExprs(plan), readsClock) || slices.ContainsFunc(TablesOf(plan), func(t *ir.Table) bool {
		_, versioned := t.Source.(source.Versioned)
		return !versioned && t.Latest == nil
	})
}

func readsClock(e ir.Expr) bool {
	call, isCall := e.(*ir.Call)
	return isCall && call.Func.Has(ir.Stable)
}

// Has reports whether just this plan is cached.
func (c *Cache) Has(plan ir.Plan, zone string) bool {
	return find(c.snapshot(), withoutRenaming(plan), zone) != nil
}

// Remove forgets a plan, in every time zone.
func (c *Cache) Remove(plan ir.Plan) {
	plan = withoutRenaming(plan)
	c.RemoveIf(func(d Definition) bool { return ir.SamePlan(d.Plan, plan) })
}

// RemoveIf forgets the plans for which unwanted holds. Queries that are reading their rows go on.
func (c *Cache) RemoveIf(unwanted func(Definition) bool) {
	c.remove(func(e *entry) bool {
		return !c.cannotSee(e) && (c.access == Sharing || e.adder == c) && unwanted(e.Definition)
	})
}

func (c *Cache) remove(unwanted func(*entry) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries = slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool {
		if e.removed = unwanted(e); e.removed {
			e.empty()
		}
		return e.removed
	})
}

// Clear forgets every plan that the session may remove.
func (c *Cache) Clear() { c.RemoveIf(func(Definition) bool { return true }) }

func (e *entry) empty() {
	if e.rows != nil {
		e.rows.Close()
	}
	e.rows = nil
	e.emptied++
}

// Invalidate drops the rows of the plans that read a table for which changed holds. They stay cached, and are
// computed again when next needed.
func (c *Cache) Invalidate(changed func(*ir.Table) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, e := range c.entries {
		if slices.ContainsFunc(e.tables, changed) {
			e.empty()
		}
	}
}

// Written invalidates what a write to target may have changed: its readers, and those of any table that can be written
// and cannot tell whether it has been, since that may be the same one under another name.
func (c *Cache) Written(target source.Table) {
	c.Invalidate(func(t *ir.Table) bool {
		_, writable := t.Source.(source.Writable)
		_, versioned := t.Source.(source.Versioned)
		return t.Same(&ir.Table{Source: target}) || writable && !versioned
	})
}

// Size returns the bytes of rows in memory and on disk.
func (c *Cache) Size() (inMemory, onDisk int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, e := range c.entries {
		if e.rows != nil {
			memory, disk := e.rows.Size()
			inMemory, onDisk = inMemory+memory, onDisk+disk
		}
	}
	return inMemory, onDisk
}

// current returns an entry's rows, retained, after computing them if its tables have other versions than they had.
func (c *Cache) current(
	ctx context.Context, e *entry, versions []string, fill func() (*columnar.Table, error),
) (*columnar.Table, error) {
	select {
	case e.filling <- struct{}{}:
		defer func() { <-e.filling }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	rows, emptied := c.kept(e, versions)
	if rows != nil {
		return rows, nil
	}
	rows, err := fill()
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e.emptied == emptied && !e.removed {
		e.rows, e.versions = rows.Retain(), versions
	}
	return rows, nil
}

func (c *Cache) kept(e *entry, versions []string) (rows *columnar.Table, emptied int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e.rows != nil && slices.Equal(e.versions, versions) {
		return e.rows.Retain(), 0
	}
	e.empty()
	return nil, e.emptied
}
