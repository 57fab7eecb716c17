package jdbc

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// spool keeps rows in a private file until the query that makes them has ended.
type spool struct {
	file    *os.File
	named   bool
	writer  *bufio.Writer
	encoder *gob.Encoder
	row     value.ListBuilder
	packed  []byte
}

func spoolFailure(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot keep the rows for the database in a temporary file")
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "sqlc-go-rows-")
	if err != nil {
		return nil, spoolFailure(err)
	}
	// Where an open file can lose its name, it vanishes however the process ends.
	s := &spool{file: file, named: os.Remove(file.Name()) != nil, writer: bufio.NewWriterSize(file, 1<<16)}
	s.encoder = gob.NewEncoder(s.writer)
	return s, nil
}

func (s *spool) Write(columns []*vector.Vector, rows []vector.Row) error {
	for _, i := range rows {
		s.row.Reset()
		for _, column := range columns {
			s.row.Add(column.Cell(i))
		}
		s.packed = s.row.AppendTo(s.packed[:0])
		if err := s.encoder.Encode(s.packed); err != nil {
			return spoolFailure(err)
		}
	}
	return nil
}

// each reads the rows back. A row is valid during its call.
func (s *spool) each(take func(row value.List) error) error {
	err := s.writer.Flush()
	if err == nil {
		_, err = s.file.Seek(0, io.SeekStart)
	}
	for decoder := gob.NewDecoder(s.file); err == nil; {
		if err = decoder.Decode(&s.packed); err == nil {
			if err := take(value.List(value.View(s.packed))); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return spoolFailure(err)
}

func (s *spool) Abort() {
	if s.file.Close(); s.named {
		os.Remove(s.file.Name())
	}
}
