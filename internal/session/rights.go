package session

import (
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Rights is a set of things that a session's SQL may do, beyond reading the catalog's tables and keeping temporary objects.
type Rights uint8

// The rights.
const (
	Paths Rights = 1 << iota
	URLs
	Databases
	Scripts
	Environment
	Write

	AllRights = Write<<1 - 1
)

// NamedRight is one right as users know it.
type NamedRight struct {
	Right      Rights
	Name, Lets string
}

// NamedRights lists every right.
var NamedRights = []NamedRight{
	{Write, "write", "change data, or anything else that others see"},
	{Paths, "paths", "name a file or folder"},
	{URLs, "urls", "name a URL"},
	{Databases, "databases", "name a database server or another data source"},
	{Scripts, "scripts", "run a program"},
	{Environment, "environment", "read the environment"},
}

func (r Rights) has(needed Rights) bool { return r&needed == needed }

// May reports whether the session has all of the rights.
func (s *Session) May(needed Rights) bool { return s.rights.has(needed) }

// Require returns an error unless the session is the host, or has all of the rights.
func (s *Session) Require(needed Rights) error {
	for _, named := range NamedRights {
		if s.IsGuest() && needed.has(named.Right) && !s.rights.has(named.Right) {
			return sqlerr.New("INSUFFICIENT_PERMISSIONS", "this connection may not %s", named.Lets).
				Suggest("the server's operator can allow %q", named.Name)
		}
	}
	return nil
}

// RightsToOpen returns what it takes to name a table of a provider.
func RightsToOpen(provider source.Provider, d source.Definition) Rights {
	switch {
	case provider.Extensions == nil:
		return Databases
	case files.IsURL(d.Path):
		return URLs
	default:
		return Paths
	}
}

// guarded returns providers that open only what the session has the rights to. A guest has no others.
func (s *Session) guarded(providers source.Providers) (guarded source.Providers) {
	for _, provider := range providers {
		open := provider.Open
		provider.Open = func(d source.Definition) source.Table {
			if err := s.Require(RightsToOpen(provider, d)); err != nil {
				return source.Failed(err)
			}
			return open(d)
		}
		guarded = append(guarded, provider)
	}
	return guarded
}
