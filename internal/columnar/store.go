package columnar

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Options say how a table is built.
type Options struct {
	// Threads is how many blocks are encoded at once. It is 1 by default.
	Threads int
	// Memory is the budget that the table takes from. By default it is [memory.Default].
	Memory *memory.Budget
	// OnDisk puts every block in the file.
	OnDisk bool
}

// store keeps the data of a table's chunks: in memory while the budget has room, and otherwise in a file.
type store struct {
	onlyOnDisk bool
	file       spill.File

	mutex    sync.Mutex
	account  memory.Account
	inMemory int
	slab     []byte // what is left of the last
}

func newStore(o Options) *store {
	budget := cmp.Or(o.Memory, memory.Default)
	return &store{onlyOnDisk: o.OnDisk, file: spill.File{Budget: budget}, account: memory.Account{Budget: budget}}
}

// reserve takes bytes from the budget, unless that leaves queries less than a quarter of what they could hold alone.
func (s *store) reserve(bytes int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	budget := s.account.Budget
	if bytes > 0 && (s.onlyOnDisk || budget.Used()+int64(bytes) > budget.Limit()/8*3) {
		return false
	}
	s.inMemory += bytes
	s.account.Hold(s.inMemory)
	return true
}

// allocate returns room for that many bytes. Chunks share slabs, so that a large table lies in huge pages.
func (s *store) allocate(bytes int) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if bytes > len(s.slab) {
		size := min(s.inMemory/4, maxSlab)
		if bytes > size/4 {
			return vector.Make[byte](0, bytes)
		}
		s.slab = vector.Make[byte](size, size)
	}
	room := s.slab[:0:bytes]
	s.slab = s.slab[min((bytes+63)&^63, len(s.slab)):]
	return room
}

const maxSlab = 32 << 20

// put gives k a copy of its data, which comes in pieces, or a place in the file.
func (s *store) put(k *chunk, pieces [][]byte) (err error) {
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	if !s.reserve(size + int(unsafe.Sizeof(*k))) {
		k.spilled, err = s.file.WriteBytes(slices.Concat(pieces...))
		return err
	}
	k.data = s.allocate(size)
	for _, piece := range pieces {
		k.data = append(k.data, piece...)
	}
	return nil
}

func (s *store) close() {
	s.account.Release()
	s.file.Close()
}
