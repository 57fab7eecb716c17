package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length and the magic
)

// file is a Parquet file and what its footer says. Scans share it.
type file struct {
	files.File
	meta    *format.FileMetaData
	root    *field
	dataEnd int64 // where the footer starts
	writer  writer
}

func readFooter(ctx context.Context, entry files.File) (*file, error) {
	reader, err := entry.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	f := &file{File: entry, meta: new(format.FileMetaData)}
	if err := f.parseFooter(reader, memory.Of(ctx)); err != nil {
		return nil, sqlerr.Wrap(err, "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", "cannot read %s", entry.Name)
	}
	return f, nil
}

func (f *file) parseFooter(reader io.ReaderAt, budget *memory.Budget) error {
	if f.Size < int64(len(magic)+trailerSize) {
		return errors.New("it is too short to be a Parquet file")
	}
	var trailer [trailerSize]byte
	if err := readAt(reader, trailer[:], f.Size-trailerSize); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch f.dataEnd = f.Size - trailerSize - size; {
	case string(trailer[4:]) == encryptedMagic:
		return errEncrypted
	case string(trailer[4:]) != magic:
		return errors.New("it is not a Parquet file, or its end is missing")
	case f.dataEnd < int64(len(magic)):
		return errors.New("its footer is damaged: it is longer than the file")
	}
	if err := budget.Admit("its footer", size); err != nil {
		return err
	}
	footer := make([]byte, size)
	if err := readAt(reader, footer, f.dataEnd); err != nil {
		return err
	}
	_, err := format.Decode(f.meta, footer)
	if err == nil {
		f.writer = writerOf(format.OrZero(f.meta.CreatedBy))
		err = f.validate()
	}
	if err != nil {
		return fmt.Errorf("its footer is damaged: %w", err)
	}
	return nil
}

var errEncrypted = errors.New("encrypted Parquet is not supported")

// validate builds the schema and checks the row groups against it.
func (f *file) validate() (err error) {
	var leaves int
	if f.root, leaves, err = parseSchema(f.meta.Schema); err != nil {
		return err
	}
	for i, group := range f.meta.RowGroups {
		if len(group.Columns) != leaves || group.NumRows < 0 {
			return fmt.Errorf("row group %d does not match the schema", i)
		}
		// A query that loads no column has only this count to go by.
		for _, leaf := range f.root.children {
			if leaf.shape == primitive && group.Columns[leaf.index].MetaData != nil &&
				group.Columns[leaf.index].MetaData.NumValues != group.NumRows {
				return fmt.Errorf("row group %d and its column %s differ in length", i, leaf.name)
			}
		}
	}
	return f.refineTypes()
}

// property returns the value of one of the footer's keys.
func (f *file) property(key string) (string, bool) {
	for _, pair := range f.meta.KeyValueMetadata {
		if pair.Key == key {
			return format.OrZero(pair.Value), true
		}
	}
	return "", false
}

func readAt(reader io.ReaderAt, dst []byte, offset int64) error {
	if n, err := reader.ReadAt(dst, offset); n < len(dst) {
		return err
	}
	return nil
}
