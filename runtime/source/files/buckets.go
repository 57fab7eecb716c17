package files

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/hashfn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	// maxBuckets is the default of Spark's spark.sql.sources.bucketing.maxBuckets.
	maxBuckets = 100000
	// bucketSeed is that of Spark's function hash.
	bucketSeed = 42
)

// CheckBuckets refuses buckets that a table with these columns cannot have.
func CheckBuckets(schema []types.Field, partitionBy []string, b source.Buckets) error {
	switch {
	case isUnbucketed(b):
		return nil
	case b.Count < 1 || b.Count > maxBuckets:
		return sqlerr.New("INVALID_BUCKET_COUNT", "a table may have from 1 to %d buckets, not %d", maxBuckets, b.Count)
	case len(b.Columns) == 0:
		return sqlerr.New("INVALID_BUCKET_COLUMNS", "buckets need a column by which to divide the rows")
	}
	for _, names := range [][]string{b.Columns, b.SortColumns} {
		for i, name := range names {
			if indexOfName(names, name) < i {
				return sqlerr.New("COLUMN_ALREADY_EXISTS", "the column %s is given twice for the buckets", types.QuoteName(name))
			}
		}
	}
	for _, name := range slices.Concat(b.Columns, b.SortColumns) {
		switch at := source.FindColumn(schema, name); {
		case at < 0:
			return sqlerr.New("COLUMN_NOT_DEFINED_IN_TABLE", "there is no column %s for the buckets", types.QuoteName(name))
		case indexOfName(partitionBy, name) >= 0:
			return sqlerr.New("INVALID_BUCKET_COLUMNS", "%s is a partition column, so it cannot also divide or sort buckets", types.QuoteName(name))
		case schema[at].Type.HasCollation():
			return sqlerr.New("INVALID_BUCKET_COLUMN_DATA_TYPE", "%s has a collation, so it cannot divide or sort buckets", types.QuoteName(name))
		case schema[at].Type.Contains(func(t *types.Type) bool { return t.Kind == types.VariantKind }):
			return sqlerr.New("INVALID_BUCKET_COLUMN_DATA_TYPE", "cannot make buckets by %s, since a VARIANT has no hash", types.QuoteName(name))
		case indexOfName(b.SortColumns, name) >= 0 && !schema[at].Type.IsOrderable():
			return sqlerr.New("INVALID_BUCKET_COLUMN_DATA_TYPE", "cannot sort buckets by %s, which is %s",
				types.QuoteName(name), schema[at].Type.SQL())
		}
	}
	return nil
}

func isUnbucketed(b source.Buckets) bool {
	return b.Count == 0 && len(b.Columns)+len(b.SortColumns) == 0
}

// bucketOfRow is pmod(hash(columns), count), by which Spark knows the only file that can have a value.
func (r *router) bucketOfRow(cx *fn.Context, rows *vector.Table, row int) int32 {
	cx.Reset()
	hash := int32(bucketSeed)
	for _, at := range r.hashed {
		column := rows.Columns[at]
		hash = hashfn.Murmur3(cx, column.Cell(row), column.Type, hash)
	}
	count := int32(r.buckets)
	return (hash%count + count) % count
}
