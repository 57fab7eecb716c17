package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

const (
	// A commit record that is seen to stand for the length of a lease was left by a writer that died.
	// So was one that is older than clocks may differ.
	lease     = 30 * time.Second
	clockSkew = 15 * time.Minute

	recordPolling = 100 * time.Millisecond
)

// storeChange is a change to a folder in a store. Its commit record is also its lock: each version of that is stored
// only in place of the last, so a writer that was taken for dead can no longer commit.
type storeChange struct {
	ctx     context.Context
	store   Store
	dir     string
	added   []string
	uploads []Upload
	closing closings
	shared  string // in the names of what other processes upload for it, if any do

	version string // of the record, while it is ours
	renewed time.Time

	overwrites bool
	// stuck are files that an earlier writer hid, and that nobody has been able to delete. Every record goes on hiding them.
	stuck    []string
	whyStuck error
}

func (c *storeChange) Scratch() string { return "" }

func (c *storeChange) hide(names []string) error { return c.put(folder.Record{Hidden: names}) }

func (c *storeChange) put(record folder.Record) error {
	record.Hidden, record.Stamp = slices.Concat(c.stuck, record.Hidden), rand.Text()
	content := record.Bytes()
	version, err := c.store.Swap(context.WithoutCancel(c.ctx), join(c.dir, folder.RecordName), c.version, content)
	if err == nil {
		c.version, c.renewed = version, time.Now()
	}
	return err
}

// renew keeps the lease on a record that hides names.
func (c *storeChange) renew(names []string) error {
	if time.Since(c.renewed) < lease/4 {
		return nil
	}
	return c.hide(names)
}

// acquire waits until the record is ours, and hides the new files.
func (c *storeChange) acquire() error {
	var seen Object
	var since time.Time
	for {
		current, err := c.store.Stat(c.ctx, join(c.dir, folder.RecordName))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			c.version, c.stuck = "", nil
			err = c.hide(c.added)
		case err != nil:
		case time.Since(current.Modified) > clockSkew+lease, current.Version == seen.Version && time.Since(since) > lease:
			err = c.takeOver(current)
		case current.Version != seen.Version:
			seen, since = current, time.Now()
			err = c.takeOverIfReleased(current)
		default:
			err = ErrChanged
		}
		if !errors.Is(err, ErrChanged) {
			return err
		}
		time.Sleep(recordPolling)
	}
}

func (c *storeChange) takeOverIfReleased(current Object) error {
	record, err := readRecord(c.ctx, fileOf(c.store, current))
	if err != nil {
		return err
	}
	if !record.Released {
		return ErrChanged
	}
	return c.takeOver(current)
}

func (c *storeChange) takeOver(abandoned Object) error {
	record, err := readRecord(c.ctx, fileOf(c.store, abandoned))
	if err != nil {
		return err
	}
	c.version, c.stuck = abandoned.Version, nil
	if err := c.hide(record.Hidden); err != nil {
		return err
	}
	if c.whyStuck = c.remove(record.Hidden); c.whyStuck != nil {
		c.stuck = record.Hidden
	}
	return c.hide(c.added)
}

const removalsAtOnce = 1000

func (c *storeChange) remove(hidden []string) error {
	for rest := hidden; len(rest) > 0; rest = rest[min(len(rest), removalsAtOnce):] {
		var names []string
		for _, name := range rest[:min(len(rest), removalsAtOnce)] {
			names = append(names, join(c.dir, name))
		}
		if err := c.store.Remove(context.WithoutCancel(c.ctx), names); err != nil {
			return err
		}
		if err := c.renew(hidden); err != nil {
			return err
		}
	}
	return nil
}

func (c *storeChange) commit(obsolete func() ([]string, error)) error {
	if err := c.awaitUploads(); err != nil {
		return err
	}
	if err := c.acquire(); err != nil {
		return err
	}
	old, err := obsolete()
	if err == nil && c.overwrites {
		err = c.checkRemovable(old)
	}
	for err == nil && len(c.uploads) > 0 {
		if err = c.publishSome(); err == nil {
			err = c.renew(c.added)
		}
	}
	if err != nil {
		_ = c.release(c.added) // they stay hidden
		return err
	}
	// If this fails it may yet have been stored, so neither set of files can be removed. The record decides.
	if err := c.hide(old); err != nil {
		return err
	}
	if err := c.release(old); err != nil {
		return folder.ErrOldFilesStay(err)
	}
	return nil
}

// checkRemovable stops an overwrite before it adds anything, if it is plain that the old files would stay.
// A store checks the right to delete a name whether or not there is such an object.
func (c *storeChange) checkRemovable(old []string) error {
	err := c.whyStuck
	if err == nil && len(old) > 0 {
		err = c.remove([]string{old[0] + ".sqlc-go-probe"})
	}
	if err != nil {
		return fmt.Errorf("its old files cannot be deleted: %w", err)
	}
	return nil
}

// release removes what the record hides, and then the record. It fails if files stay, which are then hidden from us alone.
func (c *storeChange) release(hidden []string) error {
	err := c.remove(hidden)
	if err == nil {
		hidden = nil
	}
	if err == nil && c.stuck == nil && c.renew(nil) == nil &&
		c.store.Remove(context.WithoutCancel(c.ctx), []string{join(c.dir, folder.RecordName)}) == nil {
		return nil
	}
	_ = c.put(folder.Record{Hidden: hidden, Released: true}) // or else the next writer waits out the lease
	return err
}

func (c *storeChange) Close() {
	_ = c.awaitUploads() // one cannot be aborted while it is being closed
	for _, upload := range c.uploads {
		upload.Abort()
	}
	if c.shared != "" {
		c.store.Sweep(c.ctx, c.dir, c.shared)
	}
}
