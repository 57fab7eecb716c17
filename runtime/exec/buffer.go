package exec

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// buffer gathers rows from all workers into one table.
type buffer struct {
	run     *run
	columns []*types.Type
	parts   []*vector.Table // by worker
	sealed  *vector.Table
}

// maxRows is the most rows that a table can number.
const maxRows = math.MaxInt32 - vector.Size

var errTooManyRows = sqlerr.New("COLLECTION_SIZE_LIMIT_EXCEEDED", "an operator cannot hold more than %d rows in memory", maxRows)

func newBuffer(r *run, columns []*types.Type) *buffer {
	return &buffer{run: r, columns: columns, parts: make([]*vector.Table, len(r.workers))}
}

func (s *buffer) part(w *worker) *vector.Table {
	if s.parts[w.index] == nil {
		s.parts[w.index] = vector.NewTable(s.columns)
	}
	return s.parts[w.index]
}

func (s *buffer) append(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	s.part(w).Append(columns, rows)
	return nil
}

func (s *buffer) isEmpty() bool {
	return !slices.ContainsFunc(s.parts, func(part *vector.Table) bool { return part != nil })
}

// seal returns all rows, in the order of the workers that added them.
func (s *buffer) seal() (*vector.Table, error) {
	if s.sealed != nil {
		return s.sealed, nil
	}
	parts := slices.DeleteFunc(s.parts, func(part *vector.Table) bool { return part == nil })
	s.parts = nil
	if len(parts) == 0 {
		parts = append(parts, vector.NewTable(s.columns))
	}
	s.sealed, parts = parts[0], parts[1:]
	for _, part := range parts {
		s.sealed.Len += part.Len
	}
	if s.sealed.Len > maxRows {
		return nil, errTooManyRows
	}
	if len(parts) == 0 {
		return s.sealed, nil
	}
	return s.sealed, s.run.tasks(len(s.columns), func(c int) error {
		others := make([]*vector.Column, len(parts))
		for i, part := range parts {
			others[i], part.Columns[c] = part.Columns[c], nil
		}
		s.sealed.Columns[c].Reserve(others...)
		for _, other := range others {
			s.sealed.Columns[c].AppendRange(other, 0, other.Len())
		}
		return nil
	})
}

func (s *buffer) read() (input, error) {
	table, err := s.seal()
	if err != nil {
		return input{}, err
	}
	return inputOf(source.Indexed(table.Len, func(column, start int, rows []vector.Row, into *vector.Vector) error {
		table.Columns[column].Load(into, rows, start)
		return nil
	})), nil
}
