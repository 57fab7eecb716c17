package textfile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Span is a range of a block's text.
type Span struct{ Start, End int32 }

// Batch is the records that a parser has found last.
type Batch struct {
	Block
	fn.Context
	Records [vector.Size]Span
	// Lenient says that a malformed record does not stop the query.
	Lenient bool

	malformed [vector.Size]bool
}

// Reject reports a fault, at an offset in the block, in a row. If it returns nil, what could not be read is to be NULL.
func (b *Batch) Reject(row vector.Row, at int, fault error) error {
	b.malformed[row] = true
	if b.Lenient {
		return nil
	}
	err := b.Malformed(at, fault)
	// Nothing is known of how many values fit their types.
	if _, isMismatch := errors.AsType[*textfmt.Mismatch](fault); isMismatch || !b.File.MostlySound {
		return err
	}
	return err.Suggest("to get NULL for what cannot be read, %s", b.File.advisor.Advise(source.With("mode", "PERMISSIVE")))
}

// IsMalformed reports whether a row has been rejected.
func (b *Batch) IsMalformed(row vector.Row) bool { return b.malformed[row] }

// Parser is a format's part of a [source.Reader]. It works on the batch that it was made for.
type Parser interface {
	// Start is called when the batch has a new block, of the file with that index.
	Start(file int)
	// Next finds the next records of the block, and checks their syntax. It returns 0 at the block's end.
	Next() (int, error)
	// Load is [source.Reader.Load], with into already reset.
	Load(column int, rows []vector.Row, into *vector.Vector) error
}

// NewScan returns the scan of files by parsers.
func NewScan[H Holder](
	ctx context.Context, held []H, request source.Request, recovery textfmt.Recovery, newParser func(*Batch) Parser,
) files.Scan {
	all := textsOf(held)
	return &scan{ctx: ctx, files: all, splits: splitsOf(all), request: request, recovery: recovery, newParser: newParser}
}

type scan struct {
	ctx       context.Context
	files     []*File
	splits    []split
	request   source.Request
	recovery  textfmt.Recovery
	newParser func(*Batch) Parser
	divided   *dividedStream // is set if the last file's blocks are splits
}

func (s *scan) Splits() int { return len(s.splits) }

func (s *scan) File(split int) int { return s.splits[split].file }

func (s *scan) Close() error {
	if s.divided == nil {
		return nil
	}
	return s.divided.cursor.Close()
}

func (s *scan) NewReader() source.Reader {
	r := &reader{scan: s, share: dividedReader{stream: s.divided}}
	r.share.own.ctx = s.ctx
	r.blocks.ctx, r.batch.Warden = s.ctx, memory.WardenOf(s.ctx)
	r.batch.Begin(fn.Settings{Zone: cmp.Or(s.request.Zone, time.UTC), Now: time.Now().UnixMicro()})
	r.batch.Lenient = s.recovery.Mode != textfmt.FailFast
	r.parser = s.newParser(&r.batch)
	if !r.batch.Lenient {
		return r
	}
	lenient := &lenientReader{reader: r}
	for _, column := range s.request.Columns {
		lenient.columns = append(lenient.columns, vector.New(column.Type))
	}
	return lenient
}

type reader struct {
	*scan
	blocks blocks
	share  dividedReader // stands in for blocks in the file that is divided
	batch  Batch
	parser Parser
	file   int
}

func (r *reader) Open(index int) error {
	r.file, r.batch.Block = r.splits[index].file, Block{}
	if r.isInDivided() {
		r.share.open(r.splits[index].index)
		return nil
	}
	return r.blocks.open(r.files[r.file], r.splits[index].index)
}

func (r *reader) isInDivided() bool {
	return r.divided != nil && r.file == r.splits[len(r.splits)-1].file
}

func (r *reader) nextBlock() (Block, error) {
	if r.isInDivided() {
		return r.share.read()
	}
	return r.blocks.read()
}

func (r *reader) Next() (n int, err error) {
	r.batch.Reset()
	for {
		if r.batch.File != nil {
			if n, err = r.parser.Next(); n > 0 || err != nil {
				return n, err
			}
		}
		if r.batch.Block, err = r.nextBlock(); err != nil || r.batch.File == nil {
			return 0, err
		}
		r.parser.Start(r.file)
	}
}

func (r *reader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	if err := r.parser.Load(column, rows, into); err != nil {
		return err
	}
	return r.checkNulls(column, rows, into)
}

func (r *reader) checkNulls(column int, rows []vector.Row, v *vector.Vector) error {
	want := r.request.Columns[column]
	if want.Nullable || !v.HasNulls {
		return nil
	}
	if at := slices.IndexFunc(rows, func(i vector.Row) bool { return v.Nulls()[i] }); at >= 0 {
		return sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "the record at %s has no value for %s, which is NOT NULL",
			r.batch.Place(int(r.batch.Records[rows[at]].Start)), types.QuoteName(want.Name))
	}
	v.HasNulls = false
	return nil
}

// Locate implements [source.Locator].
func (r *reader) Locate(text string, address uintptr) string {
	block := r.batch.Text
	at := address - uintptr(unsafe.Pointer(unsafe.StringData(block))) // which wraps around for an address below the block
	if at >= uintptr(len(block)) || !strings.HasPrefix(block[at:], text) {
		return ""
	}
	return r.batch.Place(int(at))
}

func (r *reader) Close() error { return cmp.Or(r.blocks.Close(), r.share.own.Close()) }

// lenientReader converts every requested column at once, since any of them may show that a record is malformed.
type lenientReader struct {
	*reader
	columns []*vector.Vector
	kept    [vector.Size]vector.Row
}

func (r *lenientReader) Next() (kept int, _ error) {
	for kept == 0 {
		clear(r.batch.malformed[:])
		n, err := r.reader.Next()
		if n == 0 || err != nil {
			return 0, err
		}
		if err := r.convert(vector.First(n)); err != nil {
			return 0, err
		}
		for _, i := range vector.First(n) {
			r.kept[kept] = i
			kept += vector.Count(!r.batch.malformed[i] || r.recovery.Mode == textfmt.Permissive)
		}
	}
	return kept, nil
}

func (r *lenientReader) convert(rows []vector.Row) error {
	corrupt := source.FindColumn(r.request.Columns, r.recovery.CorruptColumn)
	for column, v := range r.columns {
		v.Reset()
		if column != corrupt {
			if err := r.parser.Load(column, rows, v); err != nil {
				return err
			}
		}
	}
	if corrupt >= 0 {
		for _, i := range rows {
			record := r.batch.Text[r.batch.Records[i].Start:r.batch.Records[i].End]
			r.columns[corrupt].SetCell(i, value.Cell{V: value.Packed(record), Null: !r.batch.malformed[i]})
		}
	}
	return nil
}

func (r *lenientReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if err := r.checkNulls(column, r.kept[:rows[len(rows)-1]+1], r.columns[column]); err != nil {
		return err
	}
	into.Gather(rows, r.columns[column], &r.kept)
	return nil
}
