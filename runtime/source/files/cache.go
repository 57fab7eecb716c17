package files

import (
	"cmp"
	"context"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Cache holds what a format has learnt about each file of a table, for as long as [File.Same] holds.
// Its zero value is empty, and it is safe for concurrent use.
type Cache[T interface{ Same(File) bool }] struct{ known sync.Map }

// filesAtOnce hides the latency of slow stores.
const filesAtOnce = 8

// Get returns the entry of each listed file, and calls learn for those that are new or have changed.
func (c *Cache[T]) Get(ctx context.Context, listed []File, learn func(context.Context, File) (T, error)) ([]T, error) {
	found, errs := make([]T, len(listed)), make([]error, len(listed))
	var group sync.WaitGroup
	slots := make(chan struct{}, filesAtOnce)
	for i, f := range listed {
		if known, ok := c.known.Load(f.Name); ok && known.(T).Same(f) {
			found[i] = known.(T)
			continue
		}
		if errs[i] = context.Cause(ctx); errs[i] != nil {
			break
		}
		slots <- struct{}{}
		group.Go(func() {
			errs[i] = sqlerr.Guard(func() (err error) {
				found[i], err = learn(ctx, f)
				return err
			})
			if errs[i] == nil {
				c.known.Store(f.Name, found[i])
			}
			<-slots
		})
	}
	group.Wait()
	return found, cmp.Or(errs...)
}
