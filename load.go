package sqlcgo

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// Loaded is the queries of a plugin that sqlc-go build --plugin has written. It is safe for concurrent use.
type Loaded struct {
	session *Session
	queries []engine.LoadedQuery
}

// Load opens a plugin, which needs no Go toolchain. One that is damaged, or was made for another version of Go or of
// sqlc-go, or for other build flags, is refused unopened. A plugin is code: load only those that you trust.
func (s *Session) Load(path string) (*Loaded, error) {
	l := &Loaded{session: s}
	err := s.whileOpen(context.Background(), func(context.Context) (err error) {
		l.queries, err = s.engine.Runner.Builds.Load(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Names returns the names of the queries, in the order of their script.
func (l *Loaded) Names() (names []string) {
	for _, q := range l.queries {
		names = append(names, q.Name)
	}
	return names
}

// Query returns the rows of the named query over the session's tables. The arguments are as for [Session.SQL].
func (l *Loaded) Query(name string, args ...any) *DataFrame {
	at := slices.Index(l.Names(), name)
	if at < 0 {
		names := strings.Join(l.Names(), ", ")
		return l.session.failed(errorf("UNRESOLVED_ROUTINE", "the plugin has no query named %q; it has %s", name, names))
	}
	place := caller.Span()
	return l.session.frameOf(context.Background(), func(ctx context.Context) (*backend.Result, error) {
		arguments, err := argumentsOf(args)
		if err != nil {
			return nil, err
		}
		return l.session.engine.Call(ctx, place, l.queries[at], arguments)
	})
}
