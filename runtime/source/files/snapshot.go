package files

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// version is the files that a table had at one moment.
type version struct {
	files    []File
	manifest func() string
}

// snapshot is a table that is held at a version. It keeps nothing open.
type snapshot struct{ *table }

func (snapshot) Close() error { return nil }

func (t *table) Snapshot(ctx context.Context, planned []source.Request) (source.Snapshot, error) {
	held, err := t.hold(ctx, planned)
	if err != nil {
		return nil, err
	}
	return snapshot{held}, nil
}

// hold returns the table at its present version, unless it is held already.
func (t *table) hold(ctx context.Context, planned []source.Request) (*table, error) {
	if t.version != nil {
		return t, nil
	}
	found, err := t.listGuarded(ctx, func(f File) bool { return planned == nil || t.mayBeScanned(f, planned) })
	if err != nil {
		return nil, err
	}
	held := *t
	held.version = &version{files: found, manifest: sync.OnceValue(func() string { return encodeManifest(t, found) })}
	return &held, nil
}

// listGuarded lists until the table's definition is the same before and after.
func (t *table) listGuarded(ctx context.Context, needed func(File) bool) ([]File, error) {
	if err := t.refuseEnclosing(ctx, forReading); err != nil {
		return nil, err
	}
	for range listingTries {
		before, err := t.guard.check()
		if err != nil {
			return nil, err
		}
		found, listErr := settle(ctx, t.listOnce, needed)
		after, err := t.guard.check()
		if err != nil {
			return nil, err
		}
		if after == before {
			return t.admitted(found), t.location.failure(listErr)
		}
	}
	return nil, t.location.failure(errUnsettled)
}

// mayBeScanned is false for a file whose partition every request rules out.
func (t *table) mayBeScanned(f File, planned []source.Request) bool {
	l, err := t.layoutOf([]File{f})
	if err != nil {
		return true
	}
	return slices.ContainsFunc(planned, func(request source.Request) bool {
		s := &partitionedScan{}
		s.divide(request, l.columns)
		kept, err := s.prune(request, l)
		return len(kept) > 0 || err != nil
	})
}

// Version is a digest of all that is known of each file.
func (t *table) Version(ctx context.Context) (string, error) {
	found, err := t.list(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // whether that is a fault is for a scan to say
	}
	hash := sha256.New()
	for _, f := range found {
		fmt.Fprintln(hash, f.identity())
	}
	return string(hash.Sum(nil)), err
}

// Refresh makes every file count as a new one.
func (t *table) Refresh() { t.learnt.refreshes.Add(1) }

// manifest is a version for another process, which may be on another machine. Paths are bytes, since they need not be text.
type manifest struct {
	Parts []Part
	Files []manifestFile
}

type manifestFile struct {
	Name, Within []byte
	Part         int
	Size         int64
	Modified     time.Time
	Version      string
}

func encodeManifest(t *table, found []File) string {
	m := manifest{Parts: t.parts}
	for _, f := range found {
		if f.store == nil {
			f.Name = Absolute(f.Name)
		}
		m.Files = append(m.Files, manifestFile{[]byte(f.Name), []byte(f.within), f.part, f.Size, f.Modified.UTC(), f.version})
	}
	encoded, _ := json.Marshal(m) // all of it can be encoded
	return string(encoded)
}

func (t *table) Restore(encoded string) source.Table {
	restored, err := t.restore(encoded)
	if err != nil {
		return source.Failed(err)
	}
	return restored
}

func (t *table) restore(encoded string) (*table, error) {
	var m manifest
	if err := json.Unmarshal([]byte(encoded), &m); err != nil {
		return nil, sqlerr.Wrap(err, sqlerr.Internal, "the list of the files of %s is damaged", t.location)
	}
	restored := *t
	restored.parts, restored.version = m.Parts, &version{manifest: func() string { return encoded }}
	for _, entry := range m.Files {
		f := File{Name: string(entry.Name), Size: entry.Size, Modified: entry.Modified, version: entry.Version, fsys: system{}}
		f.within, f.part, f.listedElsewhere = string(entry.Within), entry.Part, true
		if tree, inStore := At(f.Name).tree.(storeTree); inStore {
			var err error
			if f.store, err = tree.store(f.Name); err != nil {
				return nil, err
			}
		}
		restored.version.files = append(restored.version.files, f)
	}
	return &restored, nil
}
