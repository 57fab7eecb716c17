package folder

import (
	"errors"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// syncsAtOnce is how many files or folders wait for the disk at a time. Those that wait together share its flushes.
	syncsAtOnce = 32
	// writebackStep is the bytes after which the disk is set to work.
	writebackStep = 4 << 20
)

// EagerWriter writes to a file that is going to be synced. It has the disk start on what has been written,
// so that the sync finds little left to wait for.
type EagerWriter struct {
	file     *os.File
	unsent   int
	starting atomic.Bool
}

// NewEagerWriter returns a writer at the file's own offset.
func NewEagerWriter(file *os.File) *EagerWriter { return &EagerWriter{file: file} }

func (w *EagerWriter) Write(content []byte) (int, error) {
	n, err := w.file.Write(content)
	w.unsent += n
	if w.unsent >= writebackStep && w.starting.CompareAndSwap(false, true) {
		w.unsent = 0
		go func() { // a busy disk may keep it waiting
			defer w.starting.Store(false)
			startWriteback(w.file)
		}()
	}
	return n, err
}

// synced is a file that survives a loss of power once it is closed.
type synced struct{ *EagerWriter }

func newSynced(file *os.File) synced { return synced{NewEagerWriter(file)} }

func (f synced) Close() error { return syncAndClose(f.file) }

func syncAndClose(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

// closingAside is a file of a change whose Close does not wait for the disk. The commit does, and has any error.
type closingAside struct {
	io.WriteCloser
	change *Change
}

func (f closingAside) Close() error {
	f.change.closing.Go(f.WriteCloser.Close)
	return nil
}

// syncFolders makes the entries of those folders last that still exist.
func syncFolders(paths []string) error {
	var syncing errgroup.Group
	syncing.SetLimit(syncsAtOnce)
	for _, path := range paths {
		syncing.Go(func() error {
			if err := syncFolder(path); !IsAbsent(err) {
				return err
			}
			return nil
		})
	}
	return syncing.Wait()
}
