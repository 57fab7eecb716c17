package datasource

import (
	"iter"

	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// scan is one split.
type scan struct {
	rows    Rows
	width   int // of a row
	columns []column
}

type column struct {
	types.Field
	position int // in a row
}

func (s *scan) Splits() int  { return 1 }
func (s *scan) Close() error { return nil }

func (s *scan) NewReader() source.Reader {
	r := &reader{scan: s, stop: func() {}, cells: make([][vector.Size]value.Cell, len(s.columns))}
	for _, c := range s.columns {
		r.encoders = append(r.encoders, govalue.NewEncoder(c.Type))
	}
	return r
}

type reader struct {
	*scan
	next func() ([]any, error, bool)
	stop func()
	read int

	cx       fn.Context
	encoders []*govalue.Encoder
	cells    [][vector.Size]value.Cell
}

func (r *reader) Open(int) error {
	r.stop()
	r.next, r.stop = iter.Pull2(r.rows)
	return nil
}

func (r *reader) Next() (int, error) {
	r.cx.Reset()
	for n := range vector.Size {
		row, err, ok := r.next()
		if !ok || err != nil {
			return n, err
		}
		r.read++
		if err := r.hold(n, row); err != nil {
			return 0, gotype.Explain(err, "row %d of the source", r.read)
		}
	}
	return vector.Size, nil
}

func (r *reader) hold(n int, row []any) (err error) {
	if len(row) != r.width {
		return sqlerr.New(gotype.Mismatch, "it has %d values, not %d", len(row), r.width)
	}
	for i, c := range r.columns {
		if r.cells[i][n], err = r.encoders[i].Encode(&r.cx, row[c.position]); err == nil && r.cells[i][n].Null && !c.Nullable {
			err = sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "it may not be NULL")
		}
		if err != nil {
			return gotype.Explain(err, "column %s", types.QuoteName(c.Name))
		}
	}
	return nil
}

func (r *reader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	for _, i := range rows {
		into.SetCell(i, r.cells[column][i])
	}
	return nil
}

func (r *reader) Close() error {
	r.stop()
	return nil
}
