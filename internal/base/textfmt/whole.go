package textfmt

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// WholeOption names the one column, of type VARIANT, that takes all of each record.
const WholeOption = "singleVariantColumn"

// WholeColumn is the value of [WholeOption], or "" if that is not set.
type WholeColumn string

// NewWholeColumn reads the option.
func NewWholeColumn(o *Options) WholeColumn {
	name, isSet := o.Lookup(WholeOption)
	if isSet && name == "" {
		o.Reject(WholeOption, "the name of a column")
	}
	return WholeColumn(name)
}

// Field returns the column.
func (w WholeColumn) Field() types.Field {
	return types.Field{Name: string(w), Type: types.Variant, Nullable: true}
}

// Check fails if the option is set, and there are other fields than its column and that for malformed records.
func (w WholeColumn) Check(fields []types.Field, r Recovery) error {
	others := slices.DeleteFunc(slices.Clone(fields), func(f types.Field) bool { return f.Name == r.CorruptColumn })
	if w == "" || len(others) == 1 && others[0].Name == string(w) && others[0].Type.Kind == types.VariantKind {
		return nil
	}
	return sqlerr.New("INVALID_SINGLE_VARIANT_COLUMN", "with the option %s, the schema can only be %s VARIANT, and a column for malformed records",
		WholeOption, types.QuoteName(string(w)))
}

// Row returns the struct of type t that has a record in the column.
func (w WholeColumn) Row(cx *fn.Context, t *types.Type, record value.Cell) value.Cell {
	row := cx.NewList()
	for _, f := range t.Fields {
		if f.Name == string(w) {
			row.Add(record)
		} else {
			row.Add(value.Null)
		}
	}
	return value.Some(cx.KeepList(&row))
}
