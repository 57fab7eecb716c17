package session

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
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

	// Define is to create and drop what others see. Write brings it, except to a confined guest.
	Define

	AllRights = Define - 1
)

// Refused is the class of the error for what a session has no right to do.
const Refused = catalog.Refused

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
func (s *Session) May(needed Rights) bool {
	if s.rights.has(Write) && !s.IsConfined() {
		needed &^= Define
	}
	return s.rights.has(needed)
}

// Require returns an error unless the session is the host, or has all of the rights.
func (s *Session) Require(needed Rights) error {
	if !s.IsGuest() || s.May(needed) {
		return nil
	}
	if needed.has(Define) && s.IsConfined() {
		return sqlerr.New(Refused, "this session may create and drop only temporary objects")
	}
	if needed.has(Define) {
		needed |= Write
	}
	lacking := NamedRights[slices.IndexFunc(NamedRights, func(n NamedRight) bool { return needed.has(n.Right) && !s.rights.has(n.Right) })]
	return sqlerr.New(Refused, "this session may not %s", lacking.Lets).
		Suggest("the operator of the service can allow %q", lacking.Name)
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

// RequireToLocate returns an error unless the session could have named a table's files itself, and so may learn where they are.
func (s *Session) RequireToLocate(table source.Table) error {
	var path string
	if addressed, ok := table.(source.Addressed); ok {
		address, _ := addressed.Address() // it does not matter who can reach it
		path = address.Definition.Path
	}
	switch {
	case path == "": // the partitions of a metastore's table may lie anywhere
		return s.Require(Paths | URLs)
	case files.IsURL(path):
		return s.Require(URLs)
	default:
		return s.Require(Paths)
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
