package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockPolling = 5 * time.Millisecond

// Lock waits until it alone, among goroutines and processes, holds the file at path, which it makes.
// The file goes with the lock. One that a killed process left behind is no obstacle.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	return acquire(path, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, lockPolling) })
}

// tryLock is [Lock], but returns nil at once if the file is held.
func tryLock(path string) (unlock func(), err error) { return acquire(path, (*flock.Flock).TryLock) }

func acquire(path string, take func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	for {
		lock := flock.New(path, flock.SetPermissions(0o666))
		if taken, err := take(lock); !taken {
			return nil, err
		}
		held, err := lock.Stat()
		var named fs.FileInfo
		if err == nil {
			named, err = os.Stat(path)
		}
		if err == nil && os.SameFile(held, named) {
			return func() { release(lock) }, nil
		}
		_ = lock.Unlock() // its last holder has removed it
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// release removes the file while it is held or, where an open file cannot be removed, once nobody has it open.
func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock() // closing the file frees it in any case
	if err != nil && !removesOpenFiles {
		_ = os.Remove(lock.Path())
	}
}
