package jdbc

import (
	"math/bits"
	"strconv"

	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxRanges bounds the statements of one scan.
const maxRanges = 10_000

// keyRange is the rows whose partition column is at least from and less than to. An end that is nil is open,
// and the range with no start has the NULLs too. So the bounds that the user gave divide rows, and drop none.
type keyRange struct {
	column   column
	from, to any
}

func (r keyRange) conditions(b *binder) (conditions []string) {
	name := b.quote(r.column.name)
	if r.from != nil {
		conditions = append(conditions, name+" >= "+b.bind(r.column.bind, r.from))
	}
	switch {
	case r.to == nil:
	case r.from == nil:
		conditions = append(conditions, "("+name+" < "+b.bind(r.column.bind, r.to)+" OR "+name+" IS NULL)")
	default:
		conditions = append(conditions, name+" < "+b.bind(r.column.bind, r.to))
	}
	return conditions
}

// ranges divides the table as its options say.
func (s *session) ranges(all []column) ([]keyRange, error) {
	name := s.table.partitionColumn
	if name == "" {
		return []keyRange{{}}, nil
	}
	if parts := parseName(name); wholeName.MatchString(name) && len(parts) == 1 {
		name = parts[0].text
	}
	found, err := s.table.find(all, []types.Field{{Name: name}})
	if err != nil {
		return nil, err
	}
	c, t := found[0], found[0].stored
	switch {
	case t.IsNumeric():
		t = types.BigInt
	case !t.IsDatetime() || c.timeOfDay:
		return nil, badOption("the `partitionColumn` must be a number, a date or a timestamp, and %s is not", types.QuoteName(name))
	}
	lower, okLower := parseBound(s.table.lowerBound, t)
	upper, okUpper := parseBound(s.table.upperBound, t)
	if !okLower || !okUpper || lower > upper {
		return nil, badOption("`lowerBound` and `upperBound` must be values of %s, the lesser first", t.SQL())
	}
	ranges := []keyRange{{column: c}}
	for _, cut := range cuts(lower, upper, min(s.table.partitions, maxRanges)) {
		arg, err := s.encode(value.Pack(cut)[:t.Layout().Width()], t)
		if err != nil {
			return nil, s.table.badValue(c, err)
		}
		ranges[len(ranges)-1].to = arg
		ranges = append(ranges, keyRange{column: c, from: arg})
	}
	return ranges, nil
}

func parseBound(text string, t *types.Type) (int64, bool) {
	switch t.Kind {
	case types.BigIntKind:
		n, err := strconv.ParseInt(text, 10, 64)
		return n, err == nil
	case types.DateKind:
		days, ok := datetime.ParseDate(text)
		return int64(days), ok
	default:
		return datetime.ParseTimestampNTZ(text)
	}
}

// cuts returns the ascending points that divide lower to upper into at most that many even parts.
func cuts(lower, upper int64, parts int) (points []int64) {
	width := uint64(upper - lower)
	n := min(uint64(parts), width)
	for i := uint64(1); i < n; i++ {
		high, low := bits.Mul64(width, i)
		offset, _ := bits.Div64(high, low, n)
		points = append(points, lower+int64(offset))
	}
	return points
}
