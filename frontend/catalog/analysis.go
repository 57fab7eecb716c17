package catalog

import (
	"context"
	"maps"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Analysis is what ANALYZE TABLE found. It is immutable.
type Analysis struct {
	// Size is that of the files at the time. Its Fingerprint is "" if the table has none, or its store discards old analyses itself.
	source.Size
	// Rows is -1 if they were not counted.
	Rows    int64
	Columns map[string]ColumnAnalysis // by the name in the schema
}

// ColumnAnalysis is what ANALYZE TABLE found in a column.
type ColumnAnalysis struct {
	source.ColumnStatistics
	AverageBytes, MostBytes int64
}

// Analysis returns nil if there is none, or the table's files have changed since.
func (t *Table) Analysis(ctx context.Context) *Analysis {
	return t.Notes().Analysis.ifHolds(ctx, t.Source())
}

func (a *Analysis) ifHolds(ctx context.Context, rows source.Table) *Analysis {
	sized, isSized := rows.(source.Sized)
	if a == nil || a.Fingerprint == "" || !isSized {
		return a
	}
	if now, err := sized.Size(ctx); err != nil || now.Fingerprint != a.Fingerprint { // the scan reports what is wrong
		return nil
	}
	return a
}

// refine returns a source's estimates, which may be nil, with the counts in their place.
func (a *Analysis) refine(estimates *source.Statistics) *source.Statistics {
	if a == nil || a.Rows < 0 {
		return estimates
	}
	refined := &source.Statistics{Rows: a.Rows, Columns: map[string]source.ColumnStatistics{}}
	if estimates != nil {
		refined.PartitionBy = estimates.PartitionBy
		maps.Copy(refined.Columns, estimates.Columns)
	}
	for name, column := range a.Columns {
		refined.Columns[name] = column.ColumnStatistics
	}
	return refined
}
