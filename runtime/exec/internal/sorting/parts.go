package sorting

import (
	"runtime"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// leastInParts is the bytes of rows from which a sort reads them where they are. Fewer are first made one table,
// which is faster to read at random, but holds them twice.
var leastInParts = 16 << 20

// sortedParts is rows in several tables, and their order.
type sortedParts struct {
	places  []int32 // see [order.SortParts]
	columns [][]*vector.Column
	// coded has each column of dictionary codes as one, so that a batch of it has one dictionary. starts is where each part is in it.
	coded  []*vector.Column
	starts []int32
}

func isWorthReadingInParts(tables []*vector.Table) bool {
	size := 0
	for _, table := range tables {
		size += table.Used()
	}
	return size >= leastInParts && len(tables) <= order.MaxParts &&
		!slices.ContainsFunc(tables, func(table *vector.Table) bool { return table.Len > order.MaxPartRows })
}

// readParts gives the rows of the tables in order.
func (s *Sorter) readParts(tables []*vector.Table) (run.Input, error) {
	p := &sortedParts{columns: make([][]*vector.Column, len(s.Types)), coded: make([]*vector.Column, len(s.Columns))}
	rows := 0
	for _, table := range tables {
		p.starts = append(p.starts, int32(rows))
		rows += table.Len
		for i, column := range table.Columns {
			p.columns[i] = append(p.columns[i], column)
		}
	}
	sorted, err := order.SortParts(p.columns[len(s.Columns)], s.Run.Tasks, s.Run.OnCheckpoint)
	if err != nil {
		return run.Input{}, err
	}
	p.places = sorted.Rows[:min(rows, max(s.top, 1))]
	err = s.Run.Tasks(len(p.coded), func(column int) error {
		if !slices.ContainsFunc(p.columns[column], func(part *vector.Column) bool { return part.Dictionary() == nil }) {
			p.coded[column] = vector.Concat(p.columns[column], s.Run.Checkpoint)
		}
		return nil
	})
	return run.InputOf(source.Indexed(len(p.places), p.load)), err
}

// load is a [source.Loader].
func (p *sortedParts) load(column, start int, rows []vector.Row, into *vector.Vector) error {
	places, parts := p.places[start:], p.columns[column]
	if whole := p.coded[column]; whole != nil {
		var from [vector.Size]int32
		for _, i := range rows {
			part, row := order.PartAndRow(places[i])
			from[i&vector.Mask] = p.starts[part] + int32(row)
		}
		whole.Gather(into, rows, &from, nil)
		return nil
	}
	if slices.ContainsFunc(parts, (*vector.Column).HasNulls) {
		nulls := into.WriteNulls()
		for _, i := range rows {
			part, row := order.PartAndRow(places[i])
			nulls[i&vector.Mask] = parts[part].IsNull(row)
		}
	}
	switch parts[0].Type.Layout() {
	case types.StringLayout:
		gatherStrings(vector.Values[string](into), rows, parts, places)
	case types.BoolLayout, types.Int8Layout:
		gather(vector.Values[int8](into), rows, parts, places)
	case types.Int16Layout:
		gather(vector.Values[int16](into), rows, parts, places)
	case types.Int32Layout, types.Float32Layout:
		gather(vector.Values[int32](into), rows, parts, places)
	case types.Int64Layout, types.Float64Layout:
		gather(vector.Values[int64](into), rows, parts, places)
	case types.Int128Layout:
		gather(vector.Values[decimal.Int128](into), rows, parts, places)
	}
	return nil
}

func gather[T value.Fixed](into *[vector.Size]T, rows []vector.Row, parts []*vector.Column, places []int32) {
	for _, i := range rows {
		part, row := order.PartAndRow(places[i])
		into[i&vector.Mask] = vector.Slice[T](parts[part])[row]
	}
}

// gatherStrings also brings the strings into the cache, by a loop so short that its misses overlap.
func gatherStrings(into *[vector.Size]string, rows []vector.Row, parts []*vector.Column, places []int32) {
	for _, i := range rows {
		part, row := order.PartAndRow(places[i])
		into[i&vector.Mask] = parts[part].String(row)
	}
	var sum byte
	for _, i := range rows {
		if text := into[i&vector.Mask]; text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	runtime.KeepAlive(sum)
}
