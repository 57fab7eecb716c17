package parquet

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Statistics sums up the footers.
func (t *table) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := t.footers(ctx, data.Files)
	if err != nil {
		return source.Statistics{}, err
	}
	stats := source.Statistics{Columns: map[string]source.ColumnStatistics{}}
	for _, f := range found {
		for _, group := range f.groups {
			stats.Rows += group.NumRows
		}
	}
	schema, _ := mergeSchemas(found) // files that have no schema may still fit a declared table, which then has only a row count
	flat := slices.DeleteFunc(slices.Clone(schema), func(column types.Field) bool { return column.Type.IsNested() || column.Type.Kind == types.VariantKind })
	measured, err := measureAll(ctx, sampleOf(found, stats.Rows), flat)
	for i, column := range flat {
		stats.Columns[column.Name] = measured[i]
	}
	return stats, err
}

// sample is the files whose chunks are measured.
type sample struct {
	files []*file
	// scale is how many rows the table has for each of theirs.
	scale float64
}

// sampleOf spreads evenly over the files, from the first to the last, so that it has the range of a sorted column.
func sampleOf(all []*file, rows int64) sample {
	const mostFiles = 64
	if len(all) <= mostFiles {
		return sample{all, 1}
	}
	var s sample
	var sampled int64
	for i := range mostFiles {
		f := all[i*(len(all)-1)/(mostFiles-1)]
		s.files = append(s.files, f)
		for _, group := range f.groups {
			sampled += group.NumRows
		}
	}
	s.scale = float64(rows) / float64(max(sampled, 1))
	return s
}

func (s sample) scaled(count int64) int64 { return int64(float64(count) * s.scale) }

// measureAll takes several columns at once in an object store, where each may wait for the header of a dictionary.
func measureAll(ctx context.Context, all sample, columns []types.Field) ([]source.ColumnStatistics, error) {
	const columnsAtOnce = 16
	measured := make([]source.ColumnStatistics, len(columns))
	var group errgroup.Group
	group.SetLimit(columnsAtOnce)
	for i, column := range columns {
		if len(all.files) == 0 || !all.files[0].InStore() {
			measured[i] = measure(ctx, all, column)
			continue
		}
		group.Go(func() error {
			return sqlerr.Guard(func() error {
				measured[i] = measure(ctx, all, column)
				return nil
			})
		})
	}
	return measured, group.Wait()
}

// survey gathers the statistics of a column from its chunks.
type survey struct {
	source.ColumnStatistics
	columnType *types.Type

	values    int64 // that are not NULL
	unbounded bool  // some chunk has no range
	overlaps  bool  // some chunk's range starts below the end of an earlier one's

	// The largest chunk whose distinct values are counted, and the values in all such chunks.
	sampleValues, sampleDistinct, counted int64
}

func measure(ctx context.Context, all sample, column types.Field) source.ColumnStatistics {
	s := survey{columnType: column.Type}
	for _, f := range all.files {
		b, err := f.bindColumn(column, source.Request{})
		if err != nil || f.decodeChunks(b) != nil {
			return source.ColumnStatistics{}
		}
		for _, group := range f.groups {
			s.add(ctx, f, b, group)
		}
	}
	s.Nulls, s.values, s.counted = all.scaled(s.Nulls), all.scaled(s.values), all.scaled(s.counted)
	s.HasRange = s.HasRange && !s.unbounded
	s.Distinct = s.distinct()
	return s.ColumnStatistics
}

func (s *survey) add(ctx context.Context, f *file, b *binding, group *format.RowGroup) {
	known := f.chunkBounds(b, group)
	if known.OnlyNulls || group.NumRows == 0 {
		s.Nulls += group.NumRows
		return
	}
	var nulls, distinct int64
	if stats := chunkStatistics(b.stored, group); stats != nil {
		nulls, distinct = format.OrZero(stats.NullCount), format.OrZero(stats.DistinctCount)
	}
	values := group.NumRows - nulls
	if distinct == 0 && isAllCoded(group.Columns[b.stored.index].MetaData) {
		if s.sampleDistinct == 0 {
			distinct = f.dictionarySize(ctx, group.Columns[b.stored.index])
		} else {
			s.counted += values
		}
	}
	s.Nulls, s.values = s.Nulls+nulls, s.values+values
	if distinct > 0 {
		s.counted += values
		if distinct > s.sampleDistinct {
			s.sampleValues, s.sampleDistinct = values, distinct
		}
	}
	s.widen(known)
}

func (s *survey) widen(known source.Bounds) {
	switch {
	case !known.HasRange:
		s.unbounded = true
	case !s.HasRange:
		s.HasRange, s.Min, s.Max = true, known.Min, known.Max
	default:
		s.overlaps = s.overlaps || value.Compare(known.Min, s.Max, s.columnType) < 0
		if value.Compare(known.Min, s.Min, s.columnType) < 0 {
			s.Min = known.Min
		}
		if value.Compare(known.Max, s.Max, s.columnType) > 0 {
			s.Max = known.Max
		}
	}
}

// distinct scales the sample up to the column. It returns 0 if most chunks have too many values for a dictionary.
func (s *survey) distinct() int64 {
	if s.sampleDistinct == 0 || s.sampleValues <= 0 || s.counted < s.values/2 {
		return 0
	}
	seen, drawn, all := float64(s.sampleDistinct), float64(s.sampleValues), float64(s.values)
	estimate := seen * all / drawn // each chunk of a sorted column has values of its own
	if s.overlaps || !s.HasRange || s.sampleDistinct == 1 {
		// Otherwise, find how many equally likely values would show as many in a sample of that size.
		expected := func(population, draws float64) float64 { return -population * math.Expm1(-draws/population) }
		low, high := seen, max(estimate, seen)
		for high-low > 0.5 && high/low > 1.001 {
			if middle := (low + high) / 2; expected(middle, drawn) < seen {
				low = middle
			} else {
				high = middle
			}
		}
		estimate = low
	}
	if s.HasRange && s.columnType.Layout().IsInteger() {
		estimate = min(estimate, float64(s.Max.Int64())-float64(s.Min.Int64())+1)
	}
	return int64(estimate)
}

// isAllCoded reports whether the footer says that a chunk's dictionary holds all its values.
func isAllCoded(meta *format.ColumnMetaData) bool {
	isPlain := func(s *format.PageEncodingStats) bool {
		return s.PageType != format.DictionaryPage &&
			s.Encoding != format.RLEDictionary && s.Encoding != format.PlainDictionary
	}
	return meta != nil && len(meta.EncodingStats) > 0 && !slices.ContainsFunc(meta.EncodingStats, isPlain)
}

// dictionarySize returns the number of entries in a chunk's dictionary, or 0 if that cannot be read.
func (f *file) dictionarySize(ctx context.Context, chunk *format.ColumnChunk) int64 {
	opened, err := f.Open(ctx)
	if err != nil {
		return 0
	}
	defer opened.Close()
	p := pages{in: &input{Reader: opened, end: f.dataEnd}}
	p.open(chunk)
	if p.nextHeader() != nil || p.dictionary.body == 0 {
		return 0
	}
	return int64(p.dictionary.DictionaryPageHeader.NumValues)
}
