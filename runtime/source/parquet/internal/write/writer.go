// Package write writes Parquet files. Rows gather in a row group, whose columns are encoded in parallel while the next fills.
package write

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	magic = "PAR1"

	// A row group ends at whichever comes first. It is a reader's unit of work, and bounds the writer's memory,
	// so a small budget makes it smaller.
	groupRows  = 128 * vector.Size
	groupBytes = 64 << 20
	// groupCopies are held at once: one that fills, and the rows, the stripes and the pages of the one before.
	groupCopies = 4
)

// Options say how a file is written.
type Options struct {
	Codec format.CompressionCodec
	// ForHive stores timestamps as INT96 and decimals as bytes, which are the only forms that Hive 2 reads.
	ForHive bool
}

// Writer writes one file.
type Writer struct {
	options Options
	ctx     context.Context
	to      io.Writer
	offset  int64
	columns []*node
	leaves  []*leaf
	meta    format.FileMetaData

	groupBytes        int64
	filling, encoding *vector.Table
	encoded           chan error // not nil while a row group is being encoded
}

// New starts a file.
func New(ctx context.Context, to io.Writer, schema []types.Field, options Options) (*Writer, error) {
	w := &Writer{options: options, ctx: ctx, to: to, filling: vector.TableOf(schema), encoding: vector.TableOf(schema)}
	w.groupBytes = memory.Of(ctx).Cap(groupCopies*groupBytes) / groupCopies
	if err := w.describe(schema); err != nil {
		return nil, err
	}
	return w, nil
}

// Write adds rows.
func (w *Writer) Write(columns []*vector.Vector, rows []vector.Row) error {
	w.filling.Append(columns, rows)
	size := 0
	for _, c := range w.filling.Columns {
		size += c.DataSize()
	}
	if w.filling.Len >= groupRows || int64(size) >= w.groupBytes {
		return w.rotate()
	}
	return nil
}

// rotate writes out the row group that is being encoded, and starts on the one that has filled.
func (w *Writer) rotate() error {
	if w.offset == 0 {
		if err := w.put([]byte(magic)); err != nil {
			return err
		}
	}
	if w.encoded != nil {
		err := <-w.encoded
		w.encoded = nil
		if err != nil {
			return err
		}
		if err := w.putGroup(int64(w.encoding.Len)); err != nil {
			return err
		}
	}
	w.filling, w.encoding = w.encoding, w.filling
	w.filling.Reset()
	if w.encoding.Len > 0 {
		done, group := make(chan error, 1), w.encoding
		w.encoded = done
		go func() { done <- w.encode(group) }()
	}
	return nil
}

func (w *Writer) encode(group *vector.Table) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range w.columns {
		workers.Go(func() error { return sqlerr.Guard(func() error { return column.encode(w.ctx, group.Columns[i]) }) })
	}
	return workers.Wait()
}

func (w *Writer) put(content []byte) error {
	n, err := w.to.Write(content)
	w.offset += int64(n)
	return err
}

func (w *Writer) putGroup(rows int64) error {
	group := &format.RowGroup{NumRows: rows, FileOffset: new(w.offset)}
	for _, l := range w.leaves {
		l.meta.DataPageOffset += w.offset
		if l.meta.DictionaryPageOffset != nil {
			l.meta.DictionaryPageOffset = new(w.offset)
		}
		group.Columns = append(group.Columns, &format.ColumnChunk{MetaData: l.meta})
		group.TotalByteSize += l.meta.TotalUncompressedSize
		if err := w.put(l.pages); err != nil {
			return err
		}
	}
	group.TotalCompressedSize = new(w.offset - *group.FileOffset)
	w.meta.RowGroups, w.meta.NumRows = append(w.meta.RowGroups, group), w.meta.NumRows+rows
	return nil
}

// Finish writes the last rows and the footer.
func (w *Writer) Finish() error {
	if err := cmp.Or(w.rotate(), w.rotate()); err != nil {
		return err
	}
	footer := format.Append(nil, &w.meta)
	return w.put(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}
