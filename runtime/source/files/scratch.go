package files

import (
	"os"
	"slices"
	"sync/atomic"
)

// scratch is a temporary file on the disk of a write's table. Goroutines append to it and read it at once.
type scratch struct {
	file *os.File
	size atomic.Int64
}

type extent struct{ offset, size int64 }

// open makes the file, unless that has been done.
func (s *scratch) open(dir string) (err error) {
	if s.file != nil {
		return nil
	}
	if s.file, err = os.CreateTemp(dir, "sqlc-go-partitions-"); err != nil {
		return err
	}
	_ = os.Remove(s.file.Name()) // where an open file can be removed, a killed process leaves nothing
	return nil
}

func (s *scratch) append(data []byte) (extent, error) {
	e := extent{size: int64(len(data))}
	e.offset = s.size.Add(e.size) - e.size
	_, err := s.file.WriteAt(data, e.offset)
	return e, err
}

// read returns the bytes of an extent, in buf if they fit.
func (s *scratch) read(e extent, buf []byte) ([]byte, error) {
	buf = slices.Grow(buf[:0], int(e.size))[:e.size]
	_, err := s.file.ReadAt(buf, e.offset)
	return buf, err
}

func (s *scratch) close() {
	if s.file != nil {
		_ = s.file.Close() // its content no longer matters
		_ = os.Remove(s.file.Name())
	}
}
