package command

import (
	"context"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/ir"
)

var storageLevel = regexp.MustCompile(`^(|NONE|OFF_HEAP|DISK_ONLY(_[23])?|MEMORY_(ONLY|AND_DISK)(_SER)?(_2)?)$`)

func cacheTable(ctx context.Context, s *Statement, node *syntax.CacheTable) error {
	if !storageLevel.MatchString(node.StorageLevel) {
		return errAt(node.Name, "INVALID_OPTIONS.INVALID_VALUE", "there is no storage level %q", node.StorageLevel).
			Suggest("use MEMORY_AND_DISK or DISK_ONLY")
	}
	if node.Query == nil {
		return cacheNamed(ctx, s, node)
	}
	view := &syntax.CreateView{Creation: syntax.Creation{Name: node.Name, Temporary: true}, Query: node.Query}
	if err := createView(ctx, s, view); err != nil {
		return err
	}
	err := cacheNamed(ctx, s, node)
	if err != nil {
		s.Session.Catalog.DropTemporary(node.Name.Parts)
	}
	return err
}

func cacheNamed(ctx context.Context, s *Statement, node *syntax.CacheTable) error {
	plan, err := s.Analyzer.Analyze(ctx, relationNamed(node.Name))
	if err != nil || node.StorageLevel == "NONE" {
		return err
	}
	isNew := !s.Session.Cache.Has(plan, s.Analyzer.Zone)
	owner := s.Session.Catalog.Relation(node.Name.Parts, "")
	s.Session.Cache.Add(plancache.Definition{
		Name: node.Name.String(), Plan: plan, Zone: s.Analyzer.Zone,
		Owner: owner, OnDisk: strings.HasPrefix(node.StorageLevel, "DISK_ONLY"),
		Private: !sharesCacheOf(s, owner, plan),
	})
	if node.Lazy {
		return nil
	}
	err = s.Runner.FillCache(ctx, plan, s.Moment)
	if err != nil && isNew {
		s.Session.Cache.Remove(plan)
	}
	return err
}

// sharesCacheOf reports whether other sessions get the rows that this one caches under a name, or for nil a path.
// Rows that can lag would change what they see, which takes the right to write.
func sharesCacheOf(s *Statement, owner *catalog.Relation, plan ir.Plan) bool {
	return owner != nil && owner.Database != "" && (s.Session.May(session.Write) || !plancache.CanLag(plan))
}

func uncacheTable(ctx context.Context, s *Statement, node *syntax.UncacheTable) error {
	owner := s.Session.Catalog.Relation(node.Name.Parts, "")
	s.Session.Cache.RemoveIf(func(d plancache.Definition) bool { return owner != nil && d.Owner == owner })
	plan, err := s.Analyzer.Analyze(ctx, relationNamed(node.Name))
	if err == nil {
		s.Session.Cache.Remove(plan)
		if s.Session.Cache.Has(plan, s.Analyzer.Zone) { // another session cached it
			return s.Session.Require(session.Write)
		}
	} else if owner == nil && !node.IfExists {
		return err
	}
	return nil
}

func clearCache(_ context.Context, s *Statement, _ *syntax.ClearCache) error {
	s.Session.Cache.Clear()
	return nil
}
