package source

import "github.com/sqlc-go/sqlc-go/runtime/sqlerr"

// Address is what another process needs in order to open a table.
type Address struct {
	// Format is the name of a built-in provider.
	Format string
	// Definition holds no secret.
	Definition Definition
	// Links are further packages, below this one, that must be linked for the table to open: "s3".
	Links []string
	// Secrets are options, such as passwords, that may be piped to a child process. They are never printed or stored.
	Secrets Options
	// Manifest is set in the address of a [Snapshot] that other processes can read too. The table opens at that version.
	Manifest string
}

// Addressed is a Table that another process may be able to open.
type Addressed interface {
	// Address returns false if only this process can reach the table.
	Address() (Address, bool)
}

// Open opens the table at the address, whose provider must be among ps.
func (a Address) Open(ps Providers) Table {
	provider, known := ps.Named(a.Format)
	if !known {
		return Failed(sqlerr.New("DATA_SOURCE_NOT_FOUND", "this program was built without the format %q", a.Format))
	}
	a.Definition.Options = append(append(Options{}, a.Definition.Options...), a.Secrets...)
	table := provider.Open(a.Definition)
	if restorable, ok := table.(Restorable); ok && a.Manifest != "" {
		return restorable.Restore(a.Manifest)
	}
	return table
}

// Restorable is a Table whose snapshots have an [Address.Manifest].
type Restorable interface {
	// Restore returns the table at the version that a manifest describes. It touches no data.
	Restore(manifest string) Table
}
