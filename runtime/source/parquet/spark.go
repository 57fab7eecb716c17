package parquet

import (
	"encoding/json"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/write"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// sparkType is a type in the JSON schema that Spark leaves in the footer: a name, or else a description of its members.
type sparkType struct {
	name    string
	members struct {
		ElementType, KeyType, ValueType *sparkType
		Fields                          []struct {
			Name string
			Type *sparkType
		}
	}
}

func (t *sparkType) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &t.name) == nil {
		return nil
	}
	return json.Unmarshal(text, &t.members)
}

// markIntervals finds the integers that hold intervals. Parquet has no annotation for them, so only Spark's schema tells.
func (f *file) markIntervals() error {
	text, _ := f.property(write.SparkSchemaKey)
	if !strings.Contains(text, `"interval `) {
		return nil
	}
	var schema sparkType
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return err
	}
	schema.mark(f.root)
	return nil
}

func (t *sparkType) mark(f *field) {
	if t == nil || f == nil {
		return
	}
	switch f.shape {
	case primitive:
		if interval := intervalNamed(t.name); interval != nil && f.own != nil && f.own.IsIntegral() && f.own.Layout() == interval.Layout() {
			f.own = interval
		}
	case list:
		t.members.ElementType.mark(f.children[0])
	case mapping:
		t.members.KeyType.mark(f.children[0])
		t.members.ValueType.mark(f.children[1])
	default:
		for _, member := range t.members.Fields {
			member.Type.mark(f.member(member.Name))
		}
	}
}

func intervalNamed(name string) *types.Type {
	for from := types.Year; from <= types.Second; from++ {
		for to := from; to <= types.Second && (to <= types.Month || from > types.Month); to++ {
			if t := types.Interval(from, to); t.String() == name {
				return t
			}
		}
	}
	return nil
}
