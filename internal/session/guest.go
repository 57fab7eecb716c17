package session

import (
	"cmp"
	"maps"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/settings"
)

// Guest returns a session for a user who has only these rights. It shares the tables, cached rows and Go functions
// of its host, and has its own current database, temporary objects, variables and settings.
func (s *Session) Guest(user string, rights Rights) *Session {
	guest := &Session{
		shared:    s.shared,
		Catalog:   s.Catalog.NewSession(),
		Cache:     s.Cache.NewSession(!rights.has(Write)),
		User:      cmp.Or(user, "anonymous"),
		StartZone: s.Settings.Zone(),
		rights:    rights,
	}
	guest.Providers = guest.guarded(s.Providers)
	guest.Catalog.Files = guest.openFiles
	inherited := s.Settings.All()
	maps.DeleteFunc(inherited, func(key, _ string) bool { return !strings.HasPrefix(key, "spark.sql.") }) // may be secrets
	guest.Settings = settings.New(settings.Initial{Zone: guest.StartZone, Variables: inherited, Providers: guest.Providers})
	return guest
}

// IsGuest is false for the session that the program itself opened.
func (s *Session) IsGuest() bool { return s != s.Host }
