package write

import (
	"slices"
	"sync"
	"weak"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Spares is the writers of finished files, until the collector next runs. A [sync.Pool] would keep one more for each core,
// and a writer is large.
type Spares struct {
	mutex sync.Mutex
	idle  []weak.Pointer[Writer]
}

// add moves the memory of a finished file to a spare writer, which starts as a new one does.
func (s *Spares) add(w *Writer) {
	spare := &Writer{options: w.options, schema: w.schema, columns: w.columns, leaves: w.leaves, meta: w.meta, filling: w.filling, encoding: w.encoding}
	spare.meta.RowGroups = nil
	spare.meta.NumRows = 0
	for _, l := range spare.leaves {
		l.paused = 0
	}
	*w = Writer{}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, weak.Make(spare))
}

// take returns a spare for such a file, or nil. The receiver may be nil.
func (s *Spares) take(schema []types.Field, options Options) *Writer {
	if s == nil {
		return nil
	}
	isSame := func(a, b types.Field) bool { return a.Name == b.Name && a.Type == b.Type }
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for len(s.idle) > 0 {
		spare := s.idle[len(s.idle)-1].Value()
		s.idle = s.idle[:len(s.idle)-1]
		if spare != nil && spare.options == options && slices.EqualFunc(spare.schema, schema, isSame) {
			return spare
		}
	}
	return nil
}
