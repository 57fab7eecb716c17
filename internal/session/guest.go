package session

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/internal/settings"
)

// Guest returns a session for a user who has only these rights. It shares the tables, cached rows and Go functions
// of its host, and has its own current database, temporary objects, variables and settings.
func (s *Session) Guest(user string, rights Rights) *Session {
	inherited := s.Settings.All()
	maps.DeleteFunc(inherited, func(key, _ string) bool { return !strings.HasPrefix(key, "spark.sql.") }) // may be secrets
	cache := plancache.Sharing
	if !rights.has(Write) {
		cache = plancache.RemovingOwn
	}
	initial := settings.Initial{Zone: s.Settings.Zone(), Variables: inherited}
	return s.newGuest(user, rights, s.Catalog.NewSession(), cache, initial)
}

// Grant is what a confined guest gets of its host.
type Grant struct {
	// Functions may be of SQL or of Go.
	catalog.Grant
	Rights Rights
	// Zone, if set, is the one that it starts in.
	Zone *time.Location
}

// ConfinedGuest is [Session.Guest] for a user to whom only what is granted exists, and who learns nothing of where that is kept.
func (s *Session) ConfinedGuest(ctx context.Context, user string, grant Grant) (*Session, error) {
	var goFunctions []string
	names := grant.Grant
	names.Functions = nil
	for _, name := range grant.Functions {
		if last := strings.ToLower(name[0]); len(name) == 1 && s.functions.Load().has(last) {
			goFunctions = append(goFunctions, last)
		} else {
			names.Functions = append(names.Functions, name)
		}
	}
	confined, err := s.Catalog.Confined(ctx, names)
	if err != nil {
		return nil, err
	}
	initial := settings.Initial{Zone: cmp.Or(grant.Zone, s.Settings.Zone()), Variables: s.Settings.Honoured()}
	guest := s.newGuest(user, grant.Rights, confined, plancache.Confined, initial)
	guest.grantedFunctions = goFunctions
	return guest, nil
}

func (s *Session) newGuest(user string, rights Rights, names *catalog.Catalog, cache plancache.Access, initial settings.Initial) *Session {
	guest := &Session{
		shared:    s.shared,
		Catalog:   names,
		Cache:     s.Cache.NewSession(cache),
		User:      cmp.Or(user, "anonymous"),
		StartZone: initial.Zone,
		rights:    rights & AllRights,
	}
	guest.Providers = guest.guarded(s.Providers)
	guest.Catalog.Files = guest.openFiles
	initial.Providers = guest.Providers
	guest.Settings = settings.New(initial)
	return guest
}

// IsGuest is false for the session that the program itself opened.
func (s *Session) IsGuest() bool { return s != s.Host }

// IsConfined reports whether [Session.ConfinedGuest] made the session.
func (s *Session) IsConfined() bool { return s.Catalog.IsConfined() }

// OwnSize returns about how many bytes the session's settings, variables and temporary objects take.
func (s *Session) OwnSize() int {
	const leastSetting = 64
	bytes := s.Catalog.OwnSize()
	for key, value := range s.Settings.All() {
		bytes += leastSetting + len(key) + len(value)
	}
	return bytes
}
