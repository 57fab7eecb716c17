package jdbc

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// spool keeps rows in a private file while a query runs, each after its length.
type spool struct {
	file   *os.File
	named  bool
	writer *bufio.Writer
	row    value.ListBuilder
	packed []byte
}

const spoolBuffer = 1 << 16

func spoolFailure(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot keep the rows of a database table in a temporary file")
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "sqlc-go-rows-")
	if err != nil {
		return nil, spoolFailure(err)
	}
	// Where an open file can lose its name, it vanishes however the process ends.
	return &spool{file: file, named: os.Remove(file.Name()) != nil, writer: bufio.NewWriterSize(file, spoolBuffer)}, nil
}

func (s *spool) Write(columns []*vector.Vector, rows []vector.Row) error {
	for _, i := range rows {
		s.row.Reset()
		for _, column := range columns {
			s.row.Add(column.Cell(i))
		}
		s.packed = s.row.AppendTo(s.packed[:0])
		if err := s.add(s.packed); err != nil {
			return err
		}
	}
	return nil
}

// add takes a row as a packed list.
func (s *spool) add(row []byte) error {
	_, _ = s.writer.Write(binary.AppendUvarint(s.writer.AvailableBuffer(), uint64(len(row)))) // the next write fails too
	_, err := s.writer.Write(row)
	return spoolFailure(err)
}

func (s *spool) flush() error { return spoolFailure(s.writer.Flush()) }

// each reads the rows back.
func (s *spool) each(take func(row value.List) error) error {
	if err := s.flush(); err != nil {
		return err
	}
	for reader := s.newReader(); ; {
		row, err := reader.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := take(row); err != nil {
			return err
		}
	}
}

// spoolReader reads the rows that have been flushed. It does not disturb another.
type spoolReader struct{ from *bufio.Reader }

func (s *spool) newReader() *spoolReader {
	return &spoolReader{bufio.NewReaderSize(io.NewSectionReader(s.file, 0, math.MaxInt64), spoolBuffer)}
}

// next gives io.EOF after the last row.
func (r *spoolReader) next() (value.List, error) {
	length, err := binary.ReadUvarint(r.from)
	if errors.Is(err, io.EOF) {
		return "", io.EOF
	}
	if err != nil {
		return "", spoolFailure(err)
	}
	packed := make([]byte, length)
	if _, err := io.ReadFull(r.from, packed); err != nil {
		return "", spoolFailure(errors.New(err.Error())) // not io.EOF, which would pass for the end of the rows
	}
	return value.List(value.View(packed)), nil
}

func (s *spool) Abort() {
	s.file.Close()
	if s.named {
		os.Remove(s.file.Name())
	}
}
