package random

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// awkwardTable takes every liberty that a source may. Its splits and batches are uneven, it drops each row that a filter
// lets it drop, its strings come with and without dictionaries, and rows that were not asked for hold other rows' values.
type awkwardTable struct {
	source.Table
	schema []types.Field
	rows   *vector.Table
}

type awkwardScan struct {
	columns []*vector.Column
	splits  [][]int32
}

func (t awkwardTable) Statistics(ctx context.Context) (source.Statistics, error) {
	return t.Table.(source.Measured).Statistics(ctx)
}

func (t awkwardTable) Scan(_ context.Context, request source.Request) (source.Scan, error) {
	scan := &awkwardScan{}
	for _, field := range request.Columns {
		scan.columns = append(scan.columns, t.rows.Columns[source.FindColumn(t.schema, field.Name)])
	}
	var kept []int32
	for row := range t.rows.Len {
		fails := func(f source.Filter) bool {
			return !passes(scan.columns[f.Column].Cell(row), f, request.Columns[f.Column].Type)
		}
		if !slices.ContainsFunc(request.Filters, fails) {
			kept = append(kept, int32(row))
		}
	}
	scan.splits = slices.Collect(slices.Chunk(kept, t.rows.Len/4+2))
	return scan, nil
}

func passes(c value.Cell, f source.Filter, t *types.Type) bool {
	if c.Null || f.Op == source.IsNull || f.Op == source.IsNotNull {
		return c.Null == (f.Op == source.IsNull)
	}
	return slices.ContainsFunc(f.Values, func(v value.Packed) bool {
		order := value.Compare(c.V, v, t)
		return [...]bool{
			source.In: order == 0, source.NotEqual: order != 0, source.Less: order < 0, source.LessOrEqual: order <= 0,
			source.Greater: order > 0, source.GreaterOrEqual: order >= 0, source.StartsWith: strings.HasPrefix(string(c.V), string(v)),
		}[f.Op]
	})
}

func (s *awkwardScan) Splits() int              { return len(s.splits) }
func (s *awkwardScan) NewReader() source.Reader { return &awkwardReader{awkwardScan: s} }
func (s *awkwardScan) Close() error             { return nil }

type awkwardReader struct {
	*awkwardScan
	chance       *rand.Rand
	batch, rest  []int32
	dictionaries map[int]*vector.Dictionary
}

func (r *awkwardReader) Open(split int) error {
	r.chance, r.rest, r.dictionaries = rand.New(rand.NewPCG(uint64(split), 0)), r.splits[split], map[int]*vector.Dictionary{}
	return nil
}

func (r *awkwardReader) Next() (int, error) {
	n := min(len(r.rest), vector.Size, 1+r.chance.IntN(2*len(r.rest)+1))
	r.batch, r.rest = r.rest[:n], r.rest[n:]
	return n, nil
}

func (r *awkwardReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	from := r.columns[column]
	var picks [vector.Size]int32
	for i := range r.batch {
		picks[i] = r.chance.Int32N(int32(from.Len()))
	}
	for _, i := range rows {
		picks[i] = r.batch[i]
	}
	var dictionary *vector.Dictionary
	if from.Type.Kind == types.StringKind && r.chance.IntN(3) > 0 {
		if r.dictionaries[column] == nil {
			r.dictionaries[column] = &vector.Dictionary{Entries: from}
		}
		dictionary = r.dictionaries[column]
	}
	from.Gather(into, vector.First(len(r.batch)), &picks, dictionary)
	return nil
}

// misdescribedTable has the rows of one table and the statistics of another, so a query is planned for data that it never sees.
type misdescribedTable struct {
	source.Table
	source.Measured
}

// inflatedStatistics claim many more rows with the same few values, which brings out the rules that are kept for large tables.
type inflatedStatistics struct{ source.Measured }

func (s inflatedStatistics) Statistics(ctx context.Context) (source.Statistics, error) {
	statistics, err := s.Measured.Statistics(ctx)
	statistics.Rows *= 100_000
	return statistics, err
}
