package analyzer

import (
	"context"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
)

// Dependencies are what a query uses of the catalog, also through views and functions.
type Dependencies struct {
	Functions []*catalog.Function
	// ReadsData says that it names a table, a view or a path, or calls a function that says READS SQL DATA.
	ReadsData bool
}

// noteCall records a call. d may be nil.
func (d *Dependencies) noteCall(function *catalog.Function) {
	if d != nil {
		d.Functions = append(d.Functions, function)
		d.ReadsData = d.ReadsData || function.ReadsData
	}
}

// noteRead records that a table, a view or a path is named. d may be nil.
func (d *Dependencies) noteRead() {
	if d != nil {
		d.ReadsData = true
	}
}

// Fetched are the views, functions and written tables of a store that plans were made from. Another process may replace them.
// It is safe for concurrent use.
type Fetched struct {
	checks sync.Map // from a *catalog.Origin to a stillHolds
}

type stillHolds func(context.Context) bool

// note records one. f may be nil.
func (f *Fetched) note(origin *catalog.Origin, check stillHolds) {
	if f != nil {
		f.checks.Store(origin, check)
	}
}

// NoteRelation records what a catalog has found, if that came from a store. f and found may be nil.
func (f *Fetched) NoteRelation(names *catalog.Catalog, found *catalog.Relation) {
	if found == nil || found.Origin == nil {
		return
	}
	f.note(found.Origin, func(ctx context.Context) bool {
		now, _ := names.Fetch(ctx, found.FullName(), "")
		return now == found
	})
}

// AreCurrent asks the store whether each is still as it was.
func (f *Fetched) AreCurrent(ctx context.Context) bool {
	for _, check := range f.checks.Range {
		if !check.(stillHolds)(ctx) {
			return false
		}
	}
	return true
}
