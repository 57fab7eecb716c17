package typed

import (
	"fmt"
	gotypes "go/types"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// origin is what is known of where a value comes from.
type origin struct {
	// shape is its type in the Go struct or function that it comes straight from.
	shape *gotype.Shape
	// override is that of the columns among whose values it is.
	override *Override
	// table has it at index, in the row that the row it is part of was made from.
	table *table
	index int
	// isHidden says that it may be a value of a column that JSON leaves out, in whatever type.
	isHidden bool
	// parts are those of an array's element, a map's key and value, or a struct's fields. It is nil if none says anything.
	parts []origin
}

// The positions among the parts of an array and of a map.
const (
	elementPart = 0
	keyPart     = 0
	valuePart   = 1
)

func partTypes(t *types.Type) (parts []*types.Type) {
	if t.Kind == types.MapKind {
		parts = append(parts, t.Key)
	}
	if t.Kind == types.MapKind || t.Kind == types.ArrayKind {
		parts = append(parts, t.Elem)
	}
	for _, field := range t.Fields {
		parts = append(parts, field.Type)
	}
	return parts
}

// withOverride is the origin of a value of type t with an override, which may be nil. That of a slice gives its elements one.
func withOverride(override *Override, t *types.Type) (from origin) {
	if override == nil {
		return from
	}
	if slice, ok := override.Go.(*gotypes.Slice); ok && t.Kind == types.ArrayKind {
		from = nested(withOverride(&Override{Span: override.Span, Go: slice.Elem()}, t.Elem))
	}
	from.override = override
	return from
}

// nested is the origin of an array, a map or a struct that is made of the parts. If all are hidden, so is the whole.
func nested(parts ...origin) (whole origin) {
	whole.isHidden = len(parts) > 0 && !slices.ContainsFunc(parts, func(part origin) bool { return !part.isHidden })
	for _, part := range parts {
		part.isHidden = part.isHidden && !whole.isHidden
		whole.parts = append(whole.parts, part.picked())
	}
	if !slices.ContainsFunc(whole.parts, func(part origin) bool { return part.hasOverride() || part.hides() }) {
		whole.parts = nil
	}
	return whole
}

// part is the origin of what is taken out of a nested value.
func (o origin) part(position int) (part origin) {
	if position < len(o.parts) {
		part = o.parts[position]
	}
	part.isHidden = part.isHidden || o.isHidden
	return part
}

// hasOverride and hides report on the value and on all of its parts.
func (o origin) hasOverride() bool {
	return o.override != nil || slices.ContainsFunc(o.parts, origin.hasOverride)
}
func (o origin) hides() bool { return o.isHidden || slices.ContainsFunc(o.parts, origin.hides) }

// indirect is the origin of the same value after a CTE, a set operation or a cast to its own type.
func (o origin) indirect() origin {
	o.shape = nil
	return o
}

// picked is the origin of one value of many, such as the least.
func (o origin) picked() origin {
	return origin{override: o.override, isHidden: o.isHidden, parts: o.parts}
}

// cast is the origin of the value in another type. An override holds only for the parts that keep theirs.
func (o origin) cast(from, to *types.Type) origin {
	if from.Equal(to) {
		return o.indirect()
	}
	if from.Kind != to.Kind || !to.IsNested() {
		return origin{isHidden: o.hides()}
	}
	froms, tos := partTypes(from), partTypes(to)
	parts := make([]origin, len(o.parts))
	for i, part := range o.parts {
		parts[i] = part.cast(froms[i], tos[i])
	}
	whole := nested(parts...)
	whole.isHidden = whole.isHidden || o.isHidden
	return whole
}

// either is the origin of a value that has one of two.
func either(a, b origin) origin {
	parts := make([]origin, max(len(a.parts), len(b.parts)))
	for i := range parts {
		parts[i] = either(a.part(i), b.part(i))
	}
	both := nested(parts...)
	both.isHidden = both.isHidden || a.isHidden || b.isHidden
	if a.override.agrees(b.override) {
		both.override = a.override
	}
	if a.table == b.table && a.index == b.index {
		both.table, both.index = a.table, a.index
	}
	return both
}

// key is the same for two origins that give a value the same Go type and hide the same parts of it.
func (o origin) key() string {
	key := fmt.Sprint(o.isHidden)
	if o.override != nil {
		key += " " + o.override.Go.String()
	}
	for _, part := range o.parts {
		key += " (" + part.key() + ")"
	}
	return key
}

// jsonName returns what the user has chosen to call a column of this origin and name, or nothing.
func (o origin) jsonName(column string) string {
	if o.table != nil && strings.EqualFold(column, o.table.Schema[o.index].Name) {
		return o.table.JSONNames[o.index]
	}
	return ""
}
