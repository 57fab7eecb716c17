package parquet

import (
	"math"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// mayPass reports whether the row group's statistics allow for a row that passes every filter.
func (s split) mayPass(filters []source.Filter) bool {
	return !slices.ContainsFunc(filters, func(f source.Filter) bool {
		b := s.columns[f.Column]
		return !s.chunkBounds(b, s.group).MayPass(f, b.want)
	})
}

// chunkStatistics returns a primitive's statistics in a row group, or nil.
func chunkStatistics(leaf *field, group *format.RowGroup) *format.Statistics {
	if meta := group.Columns[leaf.index].MetaData; meta != nil {
		return meta.Statistics
	}
	return nil
}

func (f *file) chunkBounds(b *binding, group *format.RowGroup) (known source.Bounds) {
	if !b.isFlat() {
		if b.stored == nil && b.filler == nil {
			return source.Bounds{OnlyNulls: true, Counted: true, Nulls: group.NumRows}
		}
		return source.Bounds{}
	}
	stats := chunkStatistics(b.stored, group)
	if stats == nil || !f.writer.describes(b.stored.element) {
		return source.Bounds{NoNulls: b.stored.defined == 0}
	}
	switch {
	case f.hasTypeOrder(b.stored) && stats.MinValue != nil && stats.MaxValue != nil:
		known = f.rangeOf(b, stats.MinValue, stats.MaxValue)
	case hasSignedOrder(b.stored.element) && stats.Min != nil && stats.Max != nil:
		known = f.rangeOf(b, stats.Min, stats.Max)
	}
	known.Exact = known.HasRange && f.isExact(b.stored.element, stats)
	if stats.NullCount != nil {
		f.addNulls(&known, b, *stats.NullCount, group.NumRows)
	}
	return known
}

// isExact reports whether a chunk's bounds are its least and greatest values. Every conversion keeps their order.
func (f *file) isExact(e *format.SchemaElement, stats *format.Statistics) bool {
	isFalse := func(flag *bool) bool { return flag != nil && !*flag }
	switch {
	case !f.writer.exact || isFalse(stats.IsMinValueExact) || isFalse(stats.IsMaxValueExact):
		return false
	case e.GetType() == format.Float || e.GetType() == format.Double || isFloat16(e):
		if stats.NaNCount != nil {
			return *stats.NaNCount == 0
		}
		return f.writer.boundsNaN
	case e.GetType() == format.ByteArray || e.GetType() == format.FixedLenByteArray && logicalType(e).DECIMAL == nil:
		saidExact := stats.IsMinValueExact != nil && stats.IsMaxValueExact != nil
		return saidExact && !f.writer.overstatesStrings || f.writer.wholeStrings
	default:
		return true
	}
}

// addNulls adds what a count of NULLs tells. For a struct's field, writers differ on whether it has those of the struct.
func (f *file) addNulls(known *source.Bounds, b *binding, nulls, rows int64) {
	if f.writer.miscountsNulls || b.isField {
		return
	}
	known.NoNulls, known.OnlyNulls = nulls == 0, nulls == rows && !known.HasRange
	if f.writer.exact && nulls >= 0 && (nulls < rows || known.OnlyNulls) {
		known.Counted, known.Nulls = true, nulls
	}
}

// hasSignedOrder reports whether the deprecated statistics, which compare everything as signed, order a type rightly.
func hasSignedOrder(e *format.SchemaElement) bool {
	return e.GetType() != format.ByteArray && e.GetType() != format.FixedLenByteArray && !isUnsigned(e)
}

// hasTypeOrder reports whether the newer statistics of a primitive follow the order of its type.
func (f *file) hasTypeOrder(leaf *field) bool {
	if leaf.index >= len(f.meta.ColumnOrders) {
		return hasSignedOrder(leaf.element)
	}
	// Before it became part of Arrow 4, parquet-cpp compared the bytes of decimals wrongly.
	if logicalType(leaf.element).DECIMAL != nil && strings.HasPrefix(format.OrZero(f.meta.CreatedBy), "parquet-cpp version") {
		return hasSignedOrder(leaf.element)
	}
	return f.meta.ColumnOrders[leaf.index].TypeOrder != nil
}

// rangeOf returns the bounds that a stored minimum and maximum give, which are none if there is any doubt.
func (f *file) rangeOf(b *binding, storedMin, storedMax []byte) source.Bounds {
	e := b.stored.element
	unknownType := e.LogicalType != nil && *e.LogicalType == *noLogicalType && !isFloat16(e)
	if b.rebased || unknownType || e.GetType() == format.Int96 || b.want.Kind == types.CalendarKind {
		return source.Bounds{}
	}
	low, lowOK := b.decodeBound(storedMin)
	high, highOK := b.decodeBound(storedMax)
	return source.Bounds{HasRange: lowOK && highOK && value.Compare(low, high, b.want) <= 0, Min: low, Max: high}
}

func (b *binding) decodeBound(stored []byte) (value.Packed, bool) {
	if b.convert == nil {
		return value.Packed(stored), true
	}
	if len(stored) != storedSize(b.stored.element) || b.isVariableDecimal() {
		return "", false
	}
	converted := make([]byte, b.want.Layout().Width())
	fits := b.convert(converted, stored)
	bound := value.Packed(value.View(converted))
	return bound, fits && (!b.want.IsFloating() || !math.IsNaN(bound.Float64()))
}
