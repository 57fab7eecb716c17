package typed

import (
	gotypes "go/types"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const invalidAnnotation sqlerr.Class = "INVALID_QUERY_ANNOTATION"

// Override is a Go type that the user has chosen.
type Override struct {
	ir.Span
	Go gotypes.Type
	// IsForAnyTable makes it give way to one that names the column's table.
	IsForAnyTable bool
}

// agrees reports whether two overrides, either of which may be nil, come to the same.
func (o *Override) agrees(other *Override) bool {
	if o == nil || other == nil {
		return o == other
	}
	return gotypes.Identical(o.Go, other.Go)
}

// shapeFor returns how the type holds t.
func (o *Override) shapeFor(t *types.Type) (*gotype.Shape, error) {
	shape, err := gotype.DescribeAs(godecl.Checked(o.Go), t)
	if err != nil {
		return nil, sqlerr.New(gotype.Mismatch, "%v", err).At(o.Span)
	}
	return shape, nil
}

func (o *Override) conflict(earlier *Override) error {
	return sqlerr.New(invalidAnnotation, "the override at %s gives this another type", earlier.Span).At(o.Span)
}

// overrides are those of some columns or parameters, by their positions.
type overrides map[int]*Override

func (all *overrides) add(index int, t *types.Type, o *Override) error {
	switch earlier := (*all)[index]; {
	case earlier == nil, earlier.IsForAnyTable && !o.IsForAnyTable:
	case earlier.agrees(o), o.IsForAnyTable && !earlier.IsForAnyTable:
		return nil
	default:
		return o.conflict(earlier)
	}
	if _, err := o.shapeFor(t); err != nil {
		return err
	}
	if *all == nil {
		*all = overrides{}
	}
	(*all)[index] = o
	return nil
}

// Override chooses the Go type of a column.
func (t *Table) Override(index int, o *Override) error {
	return t.overrides.add(index, t.Schema[index].Type, o)
}

// OverrideColumn chooses the Go type of a column of the result.
func (q *Query) OverrideColumn(index int, o *Override) error {
	if q.Returns != nil {
		return sqlerr.New(invalidAnnotation, "the fields of %s say which types the columns have", q.Returns.Go).At(o.Span)
	}
	return q.columnOverrides.add(index, q.Lowered.Program.Output[index].Type, o)
}

// OverrideParam chooses the Go type of a parameter.
func (q *Query) OverrideParam(index int, o *Override) error {
	param := q.Lowered.Program.Params[index]
	if param.Choices != nil {
		return sqlerr.New(invalidAnnotation, "parameter %s chooses an order, so its type is generated", param.Name).At(o.Span)
	}
	return q.paramOverrides.add(index, param.Type, o)
}

// TypeOverride is for all values of a SQL type.
type TypeOverride struct {
	*Override
	SQL *types.Type
	// AnyDigits makes one of a DECIMAL hold for every precision and scale.
	AnyDigits bool
}

func (o TypeOverride) matches(t *types.Type) bool {
	if o.AnyDigits || o.SQL.IsInterval() {
		return t.Kind == o.SQL.Kind
	}
	return types.WithoutCollations(t).Equal(o.SQL)
}

// TypeOverrides are in the order in which they are tried.
type TypeOverrides []TypeOverride

// Add puts o before any that are less specific.
func (all *TypeOverrides) Add(o TypeOverride) error {
	for _, earlier := range *all {
		if earlier.AnyDigits == o.AnyDigits && earlier.matches(o.SQL) && !earlier.agrees(o.Override) {
			return o.conflict(earlier.Override)
		}
	}
	if _, err := o.shapeFor(o.SQL); err != nil {
		return err
	}
	if o.AnyDigits {
		*all = append(*all, o)
	} else {
		*all = slices.Insert(*all, 0, o)
	}
	return nil
}

// find returns the override for t, or nil.
func (all TypeOverrides) find(t *types.Type) *Override {
	for _, o := range all {
		if o.matches(t) {
			return o.Override
		}
	}
	return nil
}

// touches reports whether any is for t or for a part of it.
func (all TypeOverrides) touches(t *types.Type) bool {
	return t.Contains(func(part *types.Type) bool { return all.find(part) != nil })
}

// overridden returns the Go type of a value under an override. One that wraps a NULL, as sql.NullString does, is used only
// where there may be one.
func (p *packageScope) overridden(o *Override, t *types.Type, nullable bool) goType {
	shape, err := o.shapeFor(t)
	if err != nil {
		p.failOnce(o.Span, err)
		return scalarTypes[types.StringKind]
	}
	if bare := stripNull(shape); !nullable && p.pkg.CanName(bare) {
		shape = bare
	}
	return ofShape(shape).orNull(nullable && !shape.Nullable())
}
