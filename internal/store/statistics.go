package store

import (
	"strconv"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// An analysis is stored as Spark stores one: as texts under these keys, and for a column under colStats.NAME.FACT.
const (
	bytesKey       = "totalSize"
	rowsKey        = "numRows"
	fingerprintKey = "fingerprint"
)

func columnKey(column catalog.Column, fact string) string {
	return "colStats." + column.Name + "." + fact
}

func storedAnalysis(a *catalog.Analysis, columns []catalog.Column) map[string]string {
	if a == nil {
		return nil
	}
	stored := map[string]string{}
	put := func(key string, count int64) { stored[key] = strconv.FormatInt(count, 10) }
	put(bytesKey, a.Bytes)
	if a.Rows >= 0 {
		put(rowsKey, a.Rows)
	}
	if a.Fingerprint != "" {
		stored[fingerprintKey] = a.Fingerprint
	}
	for _, column := range columns {
		found, analysed := a.Columns[column.Name]
		if !analysed {
			continue
		}
		put(columnKey(column, "version"), 2)
		put(columnKey(column, "distinctCount"), found.Distinct)
		put(columnKey(column, "nullCount"), found.Nulls)
		put(columnKey(column, "avgLen"), found.AverageBytes)
		put(columnKey(column, "maxLen"), found.MostBytes)
		if found.HasRange && HasStoredRange(column.Type) {
			stored[columnKey(column, "min")] = boundText(found.Min, column.Type)
			stored[columnKey(column, "max")] = boundText(found.Max, column.Type)
		}
	}
	return stored
}

// HasStoredRange reports whether the least and the greatest value of such a column are kept. Those of text are data.
func HasStoredRange(t *types.Type) bool {
	return t.IsNumeric() || t.IsDatetime() || t.Kind == types.BooleanKind
}

func boundText(bound value.Packed, t *types.Type) string {
	if t.IsTimestamp() { // Spark reads no other form
		return time.UnixMicro(bound.Int64()).UTC().Format("2006-01-02 15:04:05.000000")
	}
	return string(cast.AppendString(nil, bound, t, time.UTC))
}

// analysisOf takes what it cannot read for unknown, since statistics only steer plans.
func analysisOf(stored map[string]string, columns []catalog.Column) *catalog.Analysis {
	if stored[bytesKey] == "" {
		return nil
	}
	count := func(key string) int64 {
		n, _ := strconv.ParseInt(stored[key], 10, 64)
		return max(n, 0)
	}
	a := &catalog.Analysis{Rows: -1, Columns: map[string]catalog.ColumnAnalysis{}}
	a.Bytes, a.Fingerprint = count(bytesKey), stored[fingerprintKey]
	if stored[rowsKey] != "" {
		a.Rows = count(rowsKey)
	}
	cx := &fn.Context{Settings: fn.Settings{Zone: time.UTC}}
	for _, column := range columns {
		if stored[columnKey(column, "version")] == "" {
			continue
		}
		found := catalog.ColumnAnalysis{AverageBytes: count(columnKey(column, "avgLen")), MostBytes: count(columnKey(column, "maxLen"))}
		found.Distinct, found.Nulls = count(columnKey(column, "distinctCount")), count(columnKey(column, "nullCount"))
		if HasStoredRange(column.Type) {
			least, hasLeast := cast.TryValue(cx, column.Type, value.Packed(stored[columnKey(column, "min")]), types.String)
			most, hasMost := cast.TryValue(cx, column.Type, value.Packed(stored[columnKey(column, "max")]), types.String)
			found.HasRange, found.Min, found.Max = hasLeast && hasMost, least, most
		}
		a.Columns[column.Name] = found
	}
	return a
}
