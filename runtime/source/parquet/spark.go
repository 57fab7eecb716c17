package parquet

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/write"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// refineTypes finds the integers that hold intervals, the precision of each TIME, collations, and the variants of Spark 4.0.
// Those have no annotation, so only Spark's schema tells.
func (f *file) refineTypes() error {
	text, _ := f.property(write.SparkSchemaKey)
	mentions := func(word string) bool { return strings.Contains(text, word) }
	if !slices.ContainsFunc([]string{`"interval `, `"time(`, `"variant"`, sparktype.CollationsKey}, mentions) {
		return nil
	}
	schema, err := sparktype.Parse(text)
	if err != nil {
		return err
	}
	refineTypesIn(f.root, schema)
	return nil
}

func refineTypesIn(f *field, t *sparktype.Type) {
	if t == nil || f == nil {
		return
	}
	switch f.shape {
	case primitive:
		if named := sparktype.Named(t.Name); named != nil && f.own != nil && refines(named, f.own) {
			f.own = named
		}
	case list:
		refineTypesIn(f.children[0], t.ElementType)
	case mapping:
		refineTypesIn(f.children[0], t.KeyType)
		refineTypesIn(f.children[1], t.ValueType)
	default:
		if t.Name == types.Variant.String() {
			f.own = types.Variant
		}
		for _, member := range t.Fields {
			child, _ := f.member(member.Name) // two of one name cannot be read at all
			refineTypesIn(child, member.Type)
		}
	}
}

// refines reports whether the type that Spark names says more of the same values than the one that Parquet gives them.
func refines(named, own *types.Type) bool {
	if named.IsCollated() {
		return own.Kind == types.StringKind
	}
	if named.IsInterval() {
		return own.IsIntegral() && own.Layout() == named.Layout()
	}
	return named.Kind == types.TimeKind && own.Kind == types.TimeKind
}
