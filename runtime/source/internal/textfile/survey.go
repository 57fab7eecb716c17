package textfile

import (
	"cmp"
	"context"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Survey reads all the records of some files, to infer their types. Each worker sums up a block as an S.
// merge adds that to what is known of the file with that index, and is called for one block at a time.
func Survey[H Holder, S any](ctx context.Context, held []H, newWorker func() func(H, Block) (S, error), merge func(file int, block S)) error {
	var merging sync.Mutex
	return eachBlock(ctx, held, func() func(int, Block) error {
		summarize := newWorker()
		return func(file int, block Block) error {
			summary, err := summarize(held[file], block)
			if err != nil {
				return err
			}
			merging.Lock()
			defer merging.Unlock()
			merge(file, summary)
			return nil
		}
	})
}

// Scalars finds the type of the values that are no [Numbers].
type Scalars struct {
	// Type is nil until there has been one.
	Type *types.Type
}

// Add takes in a value of type t.
func (s *Scalars) Add(t *types.Type) {
	if s.Type != t {
		s.Type = s.Widen(t)
	}
}

// Merge takes in the values that other has seen.
func (s *Scalars) Merge(other Scalars) {
	if other.Type != nil {
		s.Add(other.Type)
	}
}

// Widen returns the type that holds these values and those of type t.
func (s *Scalars) Widen(t *types.Type) *types.Type {
	return textfmt.Widen(cmp.Or(s.Type, types.Null), t)
}
