package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// stampTick is more than the coarsest step of a file system's clock. Two changes within one may leave the same stamp.
var stampTick = 2 * time.Second

// witnessed is a digest of a listing, with each file and folder that the listing met.
// While none of those has changed, listing again would give the same.
type witnessed struct {
	digest    string
	refreshes int64
	witnesses []witness
}

type witness struct {
	name    string
	inode   uint64
	changed int64
}

// Version is a digest of all that is known of each file.
func (t *table) Version(ctx context.Context) (string, error) {
	layout, isPlain := t.layout.(*folders)
	if !isPlain || t.version != nil || !layout.standsAlone() {
		return t.digest(ctx)
	}
	now := witnessed{refreshes: t.learnt.refreshes.Load()}
	if last := t.learnt.witnessed.Load(); last != nil && last.refreshes == now.refreshes && last.holds(ctx) {
		return last.digest, nil
	}
	settled, reliable := time.Now().Add(-stampTick).UnixNano(), true
	watching := &fsTree{fsys: system{}, met: func(f File, isFolder bool) {
		reliable = reliable && f.status.changed < settled && (!isFolder || stampsFolders(f.Name))
		now.witnesses = append(now.witnesses, witness{f.Name, f.status.inode, f.status.changed})
	}}
	digest, err := withFolders(t, func(f *folders) { f.location.tree = watching }).digest(ctx)
	if err == nil && reliable && digest != "" && len(now.witnesses) > 1 {
		now.digest = digest
		t.learnt.witnessed.Store(&now)
	}
	return digest, err
}

// standsAlone reports whether only what lies in one local folder decides the listing.
func (f *folders) standsAlone() bool {
	return f.parts == nil && f.location.Local() && !hasWildcard(f.location.path) && !isPartition(path.Base(f.location.path))
}

func (w *witnessed) holds(ctx context.Context) bool {
	return !slices.ContainsFunc(w.witnesses, func(then witness) bool {
		info, err := os.Stat(then.name)
		if err != nil || ctx.Err() != nil {
			return true
		}
		now := statusOf(info)
		return now.inode != then.inode || now.changed != then.changed
	})
}

func (t *table) digest(ctx context.Context) (string, error) {
	l, err := t.glance(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // whether that is a fault is for a scan to say
	}
	hash := sha256.New()
	for _, f := range l.Files {
		fmt.Fprintln(hash, f.identity())
	}
	fmt.Fprint(hash, types.Struct(l.Schema...).SQL())
	return string(hash.Sum(nil)), err
}

// Refresh makes every file count as a new one.
func (t *table) Refresh() { t.learnt.refreshes.Add(1) }
