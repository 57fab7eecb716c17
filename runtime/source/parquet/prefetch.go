package parquet

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// mostSplitsAhead bounds the requests that a scan of small files has under way.
const mostSplitsAhead = 32

// lookahead hides the latency of an object store, by fetching the starts of the splits that readers will open next.
type lookahead struct {
	mutex    sync.Mutex
	upcoming map[int]prefetched // by split
	bytes    int64              // of them all
	next     int                // the split after the one opened last
	streak   int                // how many splits in a row came in order. A scan that stops early or skips about wastes little
}

// prefetched is a reader that is open only to hold what it has fetched.
type prefetched struct {
	files.Reader
	bytes int64
}

// prefetch is called when a reader has opened a split in an object store, and knows which of its rows it wants.
func (r *reader) prefetch(index int) {
	whole := len(r.wanted) == 1 && r.wanted[0] == span{0, r.split.group.NumRows}
	if whole {
		files.Expect(r.input.Reader, r.split.extents(r.request))
	}
	r.lookAhead(index, whole)
}

func (s *scan) lookAhead(opened int, whole bool) {
	l := &s.ahead
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, expected := l.upcoming[opened]
	if whole && (expected || opened == l.next) {
		l.streak++
	} else {
		l.streak = 0
	}
	l.next = opened + 1
	// A split just before may be one that another reader is about to open.
	const grace = 4
	l.release(func(split int) bool {
		return split == opened || split < opened-grace || split > opened+mostSplitsAhead+grace
	})

	end := min(opened+1+min(2*(l.streak-1), mostSplitsAhead), len(s.splits))
	for split := opened + 1; split < end && l.bytes < 2*files.ReadAhead; split++ {
		if _, begun := l.upcoming[split]; !begun {
			s.begin(split)
		}
	}
}

func (s *scan) begin(split int) {
	opened, err := s.splits[split].Open(s.ctx)
	if err != nil {
		return // the reader of that split will meet it
	}
	extents := s.splits[split].extents(s.request)
	files.Expect(opened, extents)
	var bytes int64
	for _, e := range extents {
		bytes += min(max(e.End-e.Start, 0), files.ReadAhead)
	}
	l := &s.ahead
	if l.upcoming == nil {
		l.upcoming = map[int]prefetched{}
	}
	l.upcoming[split] = prefetched{opened, bytes}
	l.bytes += bytes
}

func (l *lookahead) release(isPast func(split int) bool) {
	for split, p := range l.upcoming {
		if isPast(split) {
			_ = p.Close() // nothing was read through it
			l.bytes -= p.bytes
			delete(l.upcoming, split)
		}
	}
}

// extents returns where a split has the column chunks that are requested. Of a column with members, only those count.
func (s split) extents(request source.Request) (extents []files.Extent) {
	hasMembers := make([]bool, len(s.columns))
	for _, m := range request.Members {
		hasMembers[m.Column] = true
	}
	var add func(b *binding)
	add = func(b *binding) {
		if b.stored == nil || b.levelsOnly {
			return
		}
		for _, member := range b.members {
			add(member)
		}
		if b.stored.shape != primitive {
			return
		}
		if meta := s.group.Columns[b.stored.index].MetaData; meta != nil {
			start := chunkStart(meta)
			extents = append(extents, files.Extent{Start: start, End: start + meta.TotalCompressedSize})
		}
	}
	for i, b := range s.columns {
		if !hasMembers[i] {
			add(b)
		}
	}
	return extents
}
