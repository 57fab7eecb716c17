package files

import (
	"bytes"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The library gives a core four windows at a time, so these bound its memory.
const (
	zstdWindow   = 1 << 20
	maxZstdCores = 8
)

// zstdWriter compresses one frame on several cores. The library's goroutines write when they please and run until it is closed,
// whereas a file may be dropped unfinished. So they write to a mailbox, and are stopped once the writer is unreachable.
type zstdWriter struct {
	to      io.Writer
	encoder *zstd.Encoder
	mailbox *mailbox
	cleanup runtime.Cleanup
}

type mailbox struct {
	mutex sync.Mutex
	bytes bytes.Buffer
}

func (m *mailbox) Write(compressed []byte) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.bytes.Write(compressed)
}

func (m *mailbox) moveTo(to io.Writer) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	_, err := m.bytes.WriteTo(to)
	return err
}

func newZstdWriter(to io.Writer) (_ io.WriteCloser, err error) {
	w := &zstdWriter{to: to, mailbox: new(mailbox)}
	w.encoder, err = zstd.NewWriter(w.mailbox, zstd.WithZeroFrames(true), zstd.WithWindowSize(zstdWindow),
		zstd.WithEncoderConcurrency(min(runtime.GOMAXPROCS(0), maxZstdCores)), zstd.WithConcurrentBlocks(true))
	if err != nil {
		return nil, err
	}
	w.cleanup = runtime.AddCleanup(w, func(dropped *zstd.Encoder) { go dropped.Close() }, w.encoder)
	return w, nil
}

func (w *zstdWriter) Write(text []byte) (int, error) {
	n, err := w.encoder.Write(text)
	if err != nil {
		return n, err
	}
	return n, w.mailbox.moveTo(w.to)
}

func (w *zstdWriter) Close() error {
	w.cleanup.Stop()
	if err := w.encoder.Close(); err != nil {
		return err
	}
	return w.mailbox.moveTo(w.to)
}
