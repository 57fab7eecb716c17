package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const incompatibleData sqlerr.Class = "INCOMPATIBLE_DATA_FOR_TABLE"

// namedByPosition returns t with the field names of model in the structs that go by position. One is outermost if it is
// in no array or map.
func namedByPosition(t, model *types.Type, outermost bool) *types.Type {
	if t == nil || t.Kind != model.Kind || !t.IsNested() || len(t.Fields) != len(model.Fields) {
		return t
	}
	for i, field := range t.Fields {
		if !outermost && field.Name != positionName(i) {
			return t
		}
	}
	renamed := *t
	renamed.Key = namedByPosition(t.Key, model.Key, false)
	renamed.Elem = namedByPosition(t.Elem, model.Elem, false)
	renamed.Fields = slices.Clone(t.Fields)
	for i, field := range model.Fields {
		renamed.Fields[i].Name = field.Name
		renamed.Fields[i].Type = namedByPosition(t.Fields[i].Type, field.Type, outermost)
	}
	return &renamed
}

// matchFields leaves a value of another kind than the column's for the check of what a column can store.
func (e env) matchFields(whole ir.Expr, to *types.Type, path string, at ir.Span) ir.Expr {
	switch from := whole.Type(); {
	case from.Kind != to.Kind, fieldsAlign(from, to):
		return whole
	case from.Kind != types.StructKind:
		return e.mapMembers(whole, func(member ir.Expr, position int) ir.Expr {
			return e.matchFields(member, to.Member(position), path, at)
		}, at)
	}
	return e.rebuildStruct(whole, at, func(members []value) (matched []value) {
		for _, field := range to.Fields {
			named := func(member value) bool { return e.Dialect.SameName(member.name, field.Name) }
			fieldPath := path + "." + field.Name
			i := slices.IndexFunc(members, named)
			if i < 0 {
				fail(at, incompatibleData+".CANNOT_FIND_DATA", "the query has no field for `%s`", fieldPath)
			}
			matched = append(matched, value{name: field.Name, expr: e.matchFields(members[i].expr, field.Type, fieldPath, at)})
			members = slices.Delete(members, i, i+1)
			if slices.ContainsFunc(members, named) {
				fail(at, incompatibleData+".AMBIGUOUS_COLUMN_NAME", "the query has more than one field for `%s`", fieldPath)
			}
		}
		if len(members) > 0 {
			fail(at, incompatibleData+".EXTRA_STRUCT_FIELDS", "`%s` has no field named `%s`", path, members[0].name)
		}
		return matched
	})
}

// fieldsAlign reports whether the structs in two types, at any depth, have fields of the same names in the same order.
func fieldsAlign(a, b *types.Type) bool {
	if a == nil || b == nil || a.Kind != b.Kind {
		return true
	}
	return fieldsAlign(a.Key, b.Key) && fieldsAlign(a.Elem, b.Elem) &&
		slices.EqualFunc(a.Fields, b.Fields, func(f, g types.Field) bool {
			return strings.EqualFold(f.Name, g.Name) && fieldsAlign(f.Type, g.Type)
		})
}
