package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// requestOf returns the part of a scan's request that the program and its arguments give.
func requestOf(p *program.Program, scan program.Scan, args []value.Cell, settings fn.Settings) source.Request {
	request := source.Request{Columns: scan.Columns, Defaults: scan.Defaults}
	for _, declared := range scan.Members {
		member := source.Member{Column: declared.Column, Path: declared.Path, Form: declared.Form}
		for _, arg := range declared.Sought {
			member.Sought = args[arg]
		}
		request.Members = append(request.Members, member)
	}
	var room [4]value.Cell
	for _, declared := range scan.Filters {
		filter := source.Filter{Column: declared.Column, Op: declared.Op}
		cells := appendValues(room[:0], p, args, declared.Values)
		for _, cell := range cells {
			if declared.CastFrom != nil && !cell.Null {
				cell = toTimestamp(cell.V, declared.CastFrom, settings)
			}
			if !cell.Null {
				filter.Values = append(filter.Values, cell.V)
			}
		}
		if len(filter.Values) == len(cells) {
			request.AddFilter(filter)
		}
	}
	for _, cell := range appendValues(room[:0], p, args, scan.Top) {
		n := cell.V.Int64()
		request.Limit += n
		if cell.Null || n < 0 || request.Limit < 0 || len(request.Filters) < len(scan.Filters) {
			request.Limit = 0
			break
		}
	}
	return request
}

// toTimestamp gives NULL where the cast fails, which leaves the error to the step that tests the rows.
func toTimestamp(v value.Packed, from *types.Type, settings fn.Settings) value.Cell {
	var micros int64
	var err error
	parsed := true
	switch from.Kind {
	case types.DateKind:
		micros, err = datetime.DateToTimestamp(value.Unpack[int32](v), settings.Zone)
	case types.TimestampNTZKind:
		micros, err = datetime.NTZToTimestamp(v.Int64(), settings.Zone)
	default:
		micros, parsed = datetime.ParseTimestamp(string(v), settings.Zone, settings.Now)
	}
	return value.Cell{V: value.Pack(micros), Null: err != nil || !parsed}
}
