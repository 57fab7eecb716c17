package store

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore"
)

func (h *hiveStore) CreateDatabase(ctx context.Context, names *catalog.Catalog, name string, about catalog.Database, ifNotExists bool) error {
	if _, missing := names.Relations(name); missing != nil {
		return h.client.CreateDatabase(ctx, strings.ToLower(name), metastore.Database{Notes: notesForHive(about.Notes), Location: about.Location})
	}
	return names.CreateDatabase(name, about, ifNotExists) // which keeps the old one, or words the error
}

func (h *hiveStore) Database(ctx context.Context, names *catalog.Catalog, name string) (catalog.Database, error) {
	if _, err := names.Database(name); err != nil {
		return catalog.Database{}, err
	}
	stored, err := h.client.Database(ctx, strings.ToLower(name))
	return catalog.Database{Notes: notesInHive(stored.Notes), Location: stored.Location}, err
}

func (h *hiveStore) AlterDatabase(ctx context.Context, names *catalog.Catalog, name string, edit func(*catalog.Database) error) error {
	if _, err := names.Database(name); err != nil {
		return err
	}
	return h.client.AlterDatabase(ctx, strings.ToLower(name), func(stored *metastore.Database) error {
		about := catalog.Database{Notes: notesInHive(stored.Notes), Location: stored.Location}
		err := edit(&about)
		stored.Notes, stored.Location = notesForHive(about.Notes), about.Location
		return err
	})
}

func (h *hiveStore) DropDatabase(ctx context.Context, names *catalog.Catalog, name string, ifExists, cascade bool) error {
	name = strings.ToLower(name)
	_, missing := names.Relations(name)
	if err := names.DropDatabase(name, ifExists, cascade); err != nil || missing != nil {
		return err
	}
	return h.client.DropDatabase(ctx, name, cascade)
}
