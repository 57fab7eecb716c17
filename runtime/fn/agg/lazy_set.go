package agg

import (
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// lazySet is a set of hashes that is sorted only now and then. Unlike a hash table, no sketch can be crafted to slow it down.
type lazySet[T uint32 | uint64] struct {
	members []T
	settled int // the members before this are ascending and distinct
}

// add reports whether so many members are unsettled that it is time to settle them.
func (s *lazySet[T]) add(cx *fn.Context, member T) (isDue bool) {
	const fewUnsettled = 8
	if _, found := slices.BinarySearch(s.members[:s.settled], member); found {
		return false
	}
	room := s.Owned()
	s.members = append(s.members, member)
	retain(cx, s.Owned()-room)
	return len(s.members) >= 2*s.settled+fewUnsettled
}

func (s *lazySet[T]) settle() {
	slices.Sort(s.members)
	s.members = slices.Compact(s.members)
	s.settled = len(s.members)
}

// keep drops all but the first n members of a settled set.
func (s *lazySet[T]) keep(n int) {
	s.members = s.members[:n]
	s.settled = n
}

// clone returns a settled copy.
func (s *lazySet[T]) clone() lazySet[T] {
	copied := lazySet[T]{members: slices.Clone(s.members)}
	copied.settle()
	return copied
}

// Owned returns the bytes that the set takes.
func (s *lazySet[T]) Owned() int { return cap(s.members) * int(unsafe.Sizeof(T(0))) }

// retain counts a state's growth. cx is nil in a merge, whose caller does that, and for a state that lasts only for one call.
func retain(cx *fn.Context, bytes int) {
	if bytes > 0 && cx != nil {
		cx.Retain(bytes)
	}
}
