package cast

import (
	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// StringToTime reads a time of day. As in Spark, it keeps six digits after the point whatever the precision of to.
func StringToTime(to *types.Type, text string) (int64, error) {
	time, ok := datetime.ParseTime(text)
	if !ok {
		return 0, errMalformed(text, to)
	}
	return time, nil
}

// fromTime drops the digits that another TIME lacks, or counts the seconds since midnight.
func (c caster) fromTime(to *types.Type, time int64, from *types.Type) (value.Cell, error) {
	switch {
	case to.Kind == types.TimeKind:
		return pack[int64](c)(civil.CutTime(time, to.Precision), nil)
	case to.IsExact():
		return c.fromExact(to, decimal.New(time, civil.NanoDigits), from)
	default:
		return value.Null, errNoCast(from, to)
	}
}
