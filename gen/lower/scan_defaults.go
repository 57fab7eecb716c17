package lower

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// scanDefaults returns the table's defaults, those of the columns that a scan reads in the types that it asks for.
func scanDefaults(n *ir.Scan) (defaults []source.Default) {
	for _, d := range n.Table.Defaults {
		if read := source.FindColumn(n.Fields, d.Column); read >= 0 && !d.Unknown && !d.Null {
			declared := n.Table.Schema[source.FindColumn(n.Table.Schema, d.Column)]
			d.Value = withFieldsOf(n.Fields[read].Type, value.Some(d.Value), declared.Type).V
		}
		defaults = append(defaults, d)
	}
	return defaults
}

// withFieldsOf drops from a value the fields of structs that pruning has dropped from its type.
func withFieldsOf(pruned *types.Type, c value.Cell, whole *types.Type) value.Cell {
	if c.Null || !whole.IsNested() || pruned.Equal(whole) {
		return c
	}
	members := value.List(c.V)
	var kept []value.Cell
	if whole.Kind == types.StructKind {
		for _, field := range pruned.Fields {
			at := source.FindColumn(whole.Fields, field.Name)
			kept = append(kept, withFieldsOf(field.Type, members.At(at), whole.Fields[at].Type))
		}
	} else {
		for i, member := range members.All() {
			kept = append(kept, withFieldsOf(pruned.Member(i), member, whole.Member(i)))
		}
	}
	return value.Some(value.ListOf(kept...))
}
