// Package fn is what SQL functions share. The functions themselves are in its sub-packages, one family each;
// docs/contributing/built-in-functions.md says how to write one.
package fn

import (
	"math/rand/v2"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Settings are the facts of the moment. They bind when a query starts, and are never compiled into it.
type Settings struct {
	Zone *time.Location // the session time zone
	Now  int64          // when the query started, in microseconds since 1970
}

// Context is one worker's state, lent to the functions that it calls.
type Context struct {
	value.Arena
	Settings
	Drafts  Drafts
	Streams Streams
	// Home, if set, keeps the lasting entries of caches, so that a sequence goes on whichever batch brings the next row.
	Home *Context

	// Retained is the bytes that aggregates have copied into their states during this batch.
	Retained int

	unused   []byte // the rest of the chunk that Lasting copies to
	random   *rand.Rand
	prepared map[preparedKey]any
	first    []preparedText // the first few texts stay out of the map, so that a constant is found without hashing
}

// Random returns the worker's generator, for functions that were given no seed.
func (cx *Context) Random() *rand.Rand {
	if cx.random == nil {
		cx.random = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	}
	return cx.random
}

// Reset starts on a new batch, and frees the values of the last for reuse.
func (cx *Context) Reset() {
	cx.Arena.Reset()
	cx.Retained = 0
}

// Retain notes that an aggregate's state is about to grow by that many bytes. The rows of a batch may all be views of
// one large value, so what they add is not bounded by what they take.
func (cx *Context) Retain(bytes int) {
	cx.Retained += bytes
	cx.Hold(cx.Retained)
}

// Seed makes the numbers that Random draws repeatable.
func (cx *Context) Seed(seed, stream uint64) { cx.random = rand.New(rand.NewPCG(seed, stream)) }

// Begin readies cx for a new query.
func (cx *Context) Begin(settings Settings) {
	cx.Settings, cx.Drafts, cx.Streams = settings, Drafts{}, nil
	clear(cx.prepared)
	cx.first = nil
}

// End lets go of all that a query has left in cx, and keeps its arena's memory.
func (cx *Context) End() {
	cx.Begin(Settings{})
	cx.Reset()
	cx.Warden, cx.unused, cx.random = nil, nil, nil
}

type preparedKey struct {
	cache *byte
	text  string
}

type preparedText struct {
	preparedKey
	prepared any
}

const (
	maxPrepared = 1024 // bounds a worker's memory when every row brings its own pattern
	maxFirst    = 8
)

// Cache prepares a text, such as a pattern, once for each worker and query. Declare one as a package variable.
type Cache[T any] struct {
	Prepare func(text string) (T, error)
	// Lasting entries are never dropped to make room. It is for state, such as a seeded sequence, whose texts are constants.
	Lasting bool

	identity byte
}

// Get returns the prepared form of text. The worker has it to itself, so it may hold scratch space or state.
func (c *Cache[T]) Get(cx *Context, text string) (T, error) {
	if c.Lasting && cx.Home != nil {
		cx = cx.Home
	}
	for i := range cx.first {
		if entry := &cx.first[i]; entry.cache == &c.identity && entry.text == text {
			prepared, _ := entry.prepared.(T)
			return prepared, nil
		}
	}
	if prepared, ok := cx.prepared[preparedKey{&c.identity, text}].(T); ok {
		return prepared, nil
	}
	owned := string([]byte(text)) // text may lie in a buffer that the next batch reuses
	prepared, err := c.Prepare(owned)
	if err != nil {
		return prepared, err
	}
	if c.Lasting || len(cx.first) < maxFirst {
		cx.first = append(cx.first, preparedText{preparedKey{&c.identity, owned}, prepared})
		return prepared, nil
	}
	if cx.prepared == nil || len(cx.prepared) >= maxPrepared {
		cx.prepared = map[preparedKey]any{}
	}
	cx.prepared[preparedKey{&c.identity, owned}] = prepared
	return prepared, nil
}
