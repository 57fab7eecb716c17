package engine

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// useCached puts cached rows in the place of the parts of an analysed plan that give them. See [plancache.Cache.Use].
func (e *Engine) useCached(ctx context.Context, plan ir.Plan, settings fn.Settings) (_ ir.Plan, release func(), _ error) {
	fill := func(plan ir.Plan, schema []types.Field, onDisk bool) (*columnar.Table, error) {
		return e.keep(schema, onDisk, func(sink Sink) error { return e.executeAsIs(ctx, plan, settings, sink) })
	}
	bound := latestRows(plan)
	var held source.Snapshots
	closeHeld := func() { _ = held.Close() } // nothing that was read depends on it
	// Filling the cache, and each stage on a cluster, is a run of its own. All must see one version.
	if e.options.Cluster != nil && e.foreseen == nil || e.cached.Outline(plan, settings.Zone.String()) != plan {
		var err error
		if bound, err = atOneVersion(ctx, bound, &held); err != nil {
			return nil, closeHeld, conceal(ctx, plan, err)
		}
	}
	withCached, releaseRows, err := e.cached.Use(ctx, bound, settings.Zone.String(), fill)
	return withCached, func() {
		releaseRows()
		closeHeld()
	}, conceal(ctx, plan, err)
}

// keep returns a table of the rows that produce gives.
func (e *Engine) keep(schema []types.Field, onDisk bool, produce func(Sink) error) (*columnar.Table, error) {
	return columnar.Build(schema, columnar.Options{Threads: e.options.Threads, Memory: e.options.Memory, OnDisk: onDisk}, produce)
}

// Cache makes every later query that contains this one use its rows, which are computed when first needed.
func (r *Result) Cache() {
	r.statement.engine.cached.Add(plancache.Definition{Name: "DataFrame", Plan: r.Plan, Zone: r.Zone.String()})
}

// Uncache undoes [Result.Cache].
func (r *Result) Uncache() { r.statement.engine.cached.Remove(r.Plan) }

// IsCached reports whether just this query is cached.
func (r *Result) IsCached() bool { return r.statement.engine.cached.Has(r.Plan, r.Zone.String()) }

// usesCache reports whether any part of the query is cached.
func (r *Result) usesCache() bool {
	return r.statement.engine.cached.Outline(r.Plan, r.Zone.String()) != r.Plan
}

// CachedSize returns the bytes that cached rows take in memory and on disk.
func (e *Engine) CachedSize() (inMemory, onDisk int64) { return e.cached.Size() }

var storageLevel = regexp.MustCompile(`^(|NONE|OFF_HEAP|DISK_ONLY(_[23])?|MEMORY_(ONLY|AND_DISK)(_SER)?(_2)?)$`)

func (s *Statement) cacheTable(ctx context.Context, node *syntax.CacheTable) error {
	if !storageLevel.MatchString(node.StorageLevel) {
		return errAt(node.Name, "INVALID_OPTIONS.INVALID_VALUE", "there is no storage level %q", node.StorageLevel).
			Suggest("use MEMORY_AND_DISK or DISK_ONLY")
	}
	if node.Query == nil {
		return s.cacheNamed(ctx, node)
	}
	view := &syntax.CreateView{Creation: syntax.Creation{Name: node.Name, Temporary: true}, Query: node.Query}
	if err := s.createView(ctx, view); err != nil {
		return err
	}
	err := s.cacheNamed(ctx, node)
	if err != nil {
		s.engine.catalog.DropTemporary(node.Name.Parts)
	}
	return err
}

func (s *Statement) cacheNamed(ctx context.Context, node *syntax.CacheTable) error {
	e := s.engine
	plan, err := s.analyzer.Analyze(ctx, relationNamed(node.Name))
	if err != nil || node.StorageLevel == "NONE" {
		return err
	}
	isNew, owner := !e.cached.Has(plan, s.analyzer.Zone), e.catalog.Relation(node.Name.Parts, "")
	e.cached.Add(plancache.Definition{
		Name: node.Name.String(), Plan: plan, Zone: s.analyzer.Zone,
		Owner: owner, OnDisk: strings.HasPrefix(node.StorageLevel, "DISK_ONLY"),
		Private: !e.sharesCacheOf(owner, plan),
	})
	if node.Lazy {
		return nil
	}
	_, release, err := e.useCached(ctx, plan, s.settings)
	release()
	if err != nil && isNew {
		e.cached.Remove(plan)
	}
	return err
}

// sharesCacheOf reports whether other sessions get the rows that this one caches under a name, or for nil a path.
// Rows that can lag would change what they see, which takes the right to write.
func (e *Engine) sharesCacheOf(owner *catalog.Relation, plan ir.Plan) bool {
	return owner != nil && owner.Database != "" && (e.rights.has(Write) || !plancache.CanLag(plan))
}

func (s *Statement) uncacheTable(ctx context.Context, node *syntax.UncacheTable) error {
	owner := s.engine.catalog.Relation(node.Name.Parts, "")
	s.engine.cached.RemoveIf(func(d plancache.Definition) bool { return owner != nil && d.Owner == owner })
	plan, err := s.analyzer.Analyze(ctx, relationNamed(node.Name))
	if err == nil {
		s.engine.cached.Remove(plan)
		if s.engine.cached.Has(plan, s.analyzer.Zone) { // another session cached it
			return s.engine.require(Write)
		}
	} else if owner == nil && !node.IfExists {
		return err
	}
	return nil
}

func (s *Statement) clearCache(context.Context, *syntax.ClearCache) error {
	s.engine.cached.Clear()
	return nil
}

// uncacheDropped forgets what was cached under a name that now stands for nothing, or for something else.
func (e *Engine) uncacheDropped() {
	e.cached.RemoveIf(func(d plancache.Definition) bool {
		if d.Owner == nil {
			return false
		}
		name := catalog.Name{d.Owner.Database, d.Owner.Name}
		if d.Owner.Database == "" {
			name = name[1:]
		}
		return e.catalog.Relation(name, "") != d.Owner
	})
}

func (s *Statement) refresh(ctx context.Context, node *syntax.Refresh) error {
	if err := s.fetchRelation(ctx, node.Table); err != nil {
		return err
	}
	e := s.engine
	if node.Table == nil {
		e.refresh(func(t source.Table) bool { return isUnder(t, node.Path) })
		return nil
	}
	// First, since what is remembered may be what keeps the table from being analysed.
	if relation := e.catalog.Relation(node.Table.Parts, ""); relation != nil && relation.Table != nil {
		relation.Table.Refresh()
	}
	plan, err := s.analyzer.Analyze(ctx, relationNamed(node.Table))
	if err != nil {
		return err
	}
	read := plancache.TablesOf(plan)
	e.cached.Invalidate(func(t *ir.Table) bool { return slices.ContainsFunc(read, t.Same) })
	for _, t := range read {
		refreshSource(t.Source) // a DataFrame's table is in no catalog
	}
	e.refresh(func(t source.Table) bool {
		return slices.ContainsFunc(read, func(r *ir.Table) bool { return source.Same(t, r.Source) })
	})
	return nil
}

// refresh forgets the schemas, footers and cached rows of the tables whose sources may have changed.
func (e *Engine) refresh(changed func(source.Table) bool) {
	for _, table := range e.catalog.Tables() {
		if changed(table.Source()) {
			table.Refresh()
		}
	}
	e.cached.Invalidate(func(t *ir.Table) bool {
		if !changed(t.Source) {
			return false
		}
		refreshSource(t.Source)
		return true
	})
}

func refreshSource(table source.Table) {
	if refresher, ok := table.(source.Refresher); ok {
		refresher.Refresh()
	}
}

// isUnder reports whether a table's path starts with prefix.
func isUnder(table source.Table, prefix string) bool {
	addressed, ok := table.(source.Addressed)
	if !ok {
		return false
	}
	address, _ := addressed.Address()
	path, _ := filepath.Abs(address.Definition.Path) // two URLs get the same nonsense before them
	prefix, _ = filepath.Abs(prefix)
	return address.Definition.Path != "" && strings.HasPrefix(path, prefix)
}
