package sqlcgo

import (
	"github.com/sqlc-go/sqlc-go/internal/backend"
)

// Cache makes every later query that contains this one read its rows from a compressed, columnar copy, which is made
// when it is first needed, and again after the data has changed. It returns df.
func (df *DataFrame) Cache() *DataFrame {
	if df.result != nil {
		df.shared().Cache()
	}
	return df
}

// Unpersist undoes [DataFrame.Cache], and returns df.
func (df *DataFrame) Unpersist() *DataFrame {
	if df.result != nil {
		df.shared().Uncache()
	}
	return df
}

// IsCached reports whether just this query is cached.
func (df *DataFrame) IsCached() bool { return df.result != nil && df.shared().IsCached() }

// CachedSize returns the bytes that the session's cached rows take in memory and on disk.
func (s *Session) CachedSize() (inMemory, onDisk int64) { return s.engine.Session.Cache.Size() }

// shared returns the plan that df has in common with the DataFrames made from it, which may have columns that df hides.
func (df *DataFrame) shared() *backend.Result {
	shared := *df.result
	shared.Plan = df.frame.Plan
	return &shared
}
