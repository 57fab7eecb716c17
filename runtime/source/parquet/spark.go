package parquet

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/write"
)

// markIntervals finds the integers that hold intervals. Parquet has no annotation for them, so only Spark's schema tells.
func (f *file) markIntervals() error {
	text, _ := f.property(write.SparkSchemaKey)
	if !strings.Contains(text, `"interval `) {
		return nil
	}
	schema, err := sparktype.Parse(text)
	if err != nil {
		return err
	}
	markIntervalsIn(f.root, schema)
	return nil
}

func markIntervalsIn(f *field, t *sparktype.Type) {
	if t == nil || f == nil {
		return
	}
	switch f.shape {
	case primitive:
		interval := sparktype.Named(t.Name)
		if interval != nil && strings.HasPrefix(t.Name, "interval ") && f.own != nil && f.own.IsIntegral() && f.own.Layout() == interval.Layout() {
			f.own = interval
		}
	case list:
		markIntervalsIn(f.children[0], t.ElementType)
	case mapping:
		markIntervalsIn(f.children[0], t.KeyType)
		markIntervalsIn(f.children[1], t.ValueType)
	default:
		for _, member := range t.Fields {
			child, _ := f.member(member.Name) // two of one name cannot be read at all
			markIntervalsIn(child, member.Type)
		}
	}
}
