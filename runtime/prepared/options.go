package prepared

import (
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

// Option changes how queries run: all those of a Queries if it is given to New, or those under a context by [With].
type Option func(*settings)

// settings are what options have said. A zero field has not been set.
type settings struct {
	threads     int
	memoryLimit int64
	zone        *time.Location
	observers   []observe.Observer
}

func (s settings) with(options []Option) settings {
	for _, option := range options {
		option(&s)
	}
	return s
}

// WithThreads limits each query to n goroutines. By default it has one for each core.
func WithThreads(n int) Option { return func(s *settings) { s.threads = n } }

// WithMemoryLimit sets how many bytes queries may hold, their results apart. What exceeds it goes to disk.
//
// The limit of a Queries is for all of its queries together, which otherwise share 60% of the memory with the rest of the
// process. That of a context is for each call, within the former.
func WithMemoryLimit(bytes int64) Option { return func(s *settings) { s.memoryLimit = bytes } }

// WithTimeZone sets the session time zone, which is the machine's by default.
//
// That of a context governs only expressions and results. The local times that tables hold, in the names of partitions,
// in text and in databases, are always in the zone of the Queries.
func WithTimeZone(zone *time.Location) Option { return func(s *settings) { s.zone = zone } }

// WithObserver has observer told what each query did, after any that were given before.
func WithObserver(observer observe.Observer) Option {
	return func(s *settings) {
		if observer != nil {
			s.observers = append(slices.Clip(s.observers), observer)
		}
	}
}

type settingsKey struct{}

// With returns a context whose calls run under these options, on top of those of ctx and of their Queries.
func With(ctx context.Context, options ...Option) context.Context {
	return context.WithValue(ctx, settingsKey{}, settingsOf(ctx).with(options))
}

func settingsOf(ctx context.Context) settings {
	s, _ := ctx.Value(settingsKey{}).(settings)
	return s
}
