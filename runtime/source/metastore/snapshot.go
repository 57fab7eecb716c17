package metastore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// version is a table's definition, partitions and files at one moment.
type version struct {
	*described
	held pieces
}

// listingTries bounds the wait for a table's partitions to stand still.
const listingTries = 50

// hold returns the present version of the partitions that the requests need, or with none of all.
// A write may add to a new partition and an old one together, so the partitions must be the same before and after the listing.
func (t *table) hold(ctx context.Context, requests ...source.Request) (version, error) {
	s, err := t.now(ctx)
	if err != nil {
		return version{}, err
	}
	before, err := s.pieces(ctx, requests...)
	for range listingTries {
		for i := 0; i < len(before.tables) && err == nil; i++ {
			before.tables[i], err = before.tables[i].Hold(ctx)
		}
		if err != nil || s.Partitions == 0 {
			return version{s, before}, err
		}
		var after pieces
		after, err = s.pieces(ctx, requests...)
		if err == nil && slices.EqualFunc(before.tables, after.tables, files.Listed.SameParts) {
			return version{s, before}, nil
		}
		before = after
	}
	return version{}, sqlerr.New("FAILED_READ_FILE.NO_HINT", "%s.%s had other partitions each time that it was listed", t.database, t.name)
}

func (v version) scan(ctx context.Context, request source.Request) (_ source.Scan, err error) {
	if request.Defaults, err = v.defaults(request); err != nil {
		return nil, err
	}
	var all joined
	for _, piece := range v.held.tables {
		scan, err := piece.Scan(ctx, request)
		if err != nil {
			return nil, errors.Join(err, all.Close())
		}
		all = append(all, scan)
	}
	if len(all) == 1 {
		return all[0], nil
	}
	return all, nil
}

func (v version) digest(ctx context.Context) (string, error) {
	digest := fmt.Sprint(types.Struct(v.schema()...))
	for _, piece := range v.held.tables {
		own, err := piece.Version(ctx)
		if err != nil {
			return "", err
		}
		address, _ := piece.Address()
		digest += fmt.Sprint(own, address.Format, address.Definition.Options)
	}
	return digest, nil
}

// manifest is a version for another process, which then need not ask the metastore.
type manifest struct {
	Table    *hms.Table
	Examples []*hms.Partition
	Files    []string
}

func (v version) encode() string {
	m := manifest{Table: v.stored, Examples: v.held.examples}
	for _, piece := range v.held.tables {
		address, _ := piece.Address()
		m.Files = append(m.Files, address.Manifest)
	}
	encoded, _ := json.Marshal(m) // all of it can be encoded
	return string(encoded)
}

func (t *table) decode(ctx context.Context, encoded string) (v version, err error) {
	var m manifest
	if err := json.Unmarshal([]byte(encoded), &m); err != nil {
		return v, sqlerr.Wrap(err, sqlerr.Internal, "the list of the files of %s.%s is damaged", t.database, t.name)
	}
	if v.described, err = t.describedAs(ctx, m.Table); err != nil {
		return v, err
	}
	for i, example := range m.Examples {
		piece, err := v.listed(ctx, storageOf(m.Table, example))
		if err == nil {
			piece, err = piece.At(m.Files[i])
		}
		if err != nil {
			return v, err
		}
		v.held.tables = append(v.held.tables, piece)
	}
	return v, nil
}

// snapshot is a table that is held at a version.
type snapshot struct {
	address  source.Address
	version  func(context.Context) (version, error)
	manifest func() string
}

func (t *table) Snapshot(ctx context.Context, planned []source.Request) (source.Snapshot, error) {
	v, err := t.hold(ctx, planned...)
	if err != nil {
		return nil, err
	}
	address, _ := t.Address()
	return &snapshot{address, func(context.Context) (version, error) { return v, nil }, sync.OnceValue(v.encode)}, nil
}

func (t *table) Restore(encoded string) source.Table {
	address, _ := t.Address()
	decode := func(ctx context.Context) (version, error) { return t.decode(ctx, encoded) }
	return &snapshot{address, decode, func() string { return encoded }}
}

func (s *snapshot) Schema(ctx context.Context) ([]types.Field, error) {
	v, err := s.version(ctx)
	if err != nil {
		return nil, err
	}
	return v.schema(), nil
}

func (s *snapshot) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	v, err := s.version(ctx)
	if err != nil {
		return nil, err
	}
	return v.scan(ctx, request)
}

func (s *snapshot) Version(ctx context.Context) (string, error) {
	v, err := s.version(ctx)
	if err != nil {
		return "", err
	}
	return v.digest(ctx)
}

func (s *snapshot) Address() (source.Address, bool) {
	address := s.address
	address.Manifest = s.manifest()
	return address, true
}

func (*snapshot) Close() error { return nil }
