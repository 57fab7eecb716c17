package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// FrameColumn is a column of one frame, whatever it is called in those made from that.
type FrameColumn struct {
	*syntax.Name
	frame  *Frame
	column *ir.Column
}

// Col returns the frame's column of that name, or a field of it.
func (f *Frame) Col(name *syntax.Name) (found ir.Expr, err error) {
	err = attempt(func() {
		names := f.relation()
		field, rest := names.find(name, f.Dialect)
		if field.column == nil && len(f.metadata) > 0 && isMetadataName(name.Parts[0]) {
			check(sqlerr.New("UNSUPPORTED_FEATURE", "a DataFrame's Col does not find hidden columns").At(name.Span).
				Suggest("use sqlcgo.Col, with the name that As has given if there is a join"))
		}
		if field.column == nil {
			check(errUnresolvedColumn(name, names))
		}
		found = &FrameColumn{name, f, field.column}
		for _, member := range rest {
			found = &syntax.Field{Span: name.Span, Input: found, Name: member}
		}
	})
	return found, err
}

// Star returns all of the frame's columns.
func (f *Frame) Star(at ir.Span) []ir.Expr {
	return mapSlice(f.fields, func(field field) ir.Expr {
		return &FrameColumn{&syntax.Name{Span: at, Parts: []string{field.name}}, f, field.column}
	})
}

// Find returns the column of f that a name or a FrameColumn means, or nil if there is none.
func (f *Frame) Find(ref ir.Expr) (found *ir.Column, err error) {
	err = attempt(func() {
		switch ref := ref.(type) {
		case *FrameColumn:
			found = (&Frame{inputs: []frameInput{{Frame: f}}}).locate(ref)
		case *Invalid:
			check(ref.Err)
		case *syntax.Name:
			if field, rest := f.relation().find(ref, f.Dialect); len(rest) == 0 {
				found = field.column
			}
		}
	})
	return found, err
}

// bindColumn replaces a FrameColumn by the column that stands for it among the inputs of f.
func (f *Frame) bindColumn(e ir.Expr) ir.Expr {
	ref, ok := e.(*FrameColumn)
	if !ok {
		return e
	}
	column := f.locate(ref)
	if column == nil {
		fail(ref.Span, "CANNOT_RESOLVE_DATAFRAME_COLUMN",
			"this column `%s` belongs to a DataFrame that is not an input here", ref.column.Name)
	}
	return column
}

func (f *Frame) locate(ref *FrameColumn) *ir.Column {
	found := distinctColumns(f.candidates(ref))
	if len(found) > 1 {
		fail(ref.Span, "AMBIGUOUS_COLUMN_REFERENCE", "column `%s` comes from both sides of a join; name each side with As, "+
			"and take the column from the side that is meant", ref.column.Name)
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// candidates returns what ref has become in each input. A side of a join that is ref's very frame hides the other.
func (f *Frame) candidates(ref *FrameColumn) (found []*ir.Column) {
	direct := slices.ContainsFunc(f.inputs, func(input frameInput) bool { return input.Frame == ref.frame })
	for _, input := range f.inputs {
		var columns []*ir.Column
		if input.Frame == ref.frame {
			columns = []*ir.Column{ref.column}
		} else if !direct {
			columns = input.candidates(ref)
		}
		for _, c := range columns {
			if input.renamed != nil {
				c = input.renamed[c]
			}
			if c != nil && (len(f.inputs) == 1 || input.renamed != nil || slices.Contains(input.Output(), c)) {
				found = append(found, c)
			}
		}
	}
	return found
}

// Invalid is an expression that could not be built. Analysis fails with Err.
type Invalid struct {
	*syntax.Name
	Err error
}

// NewInvalid returns the expression that fails with err.
func NewInvalid(err error) *Invalid { return &Invalid{&syntax.Name{Parts: []string{"invalid"}}, err} }

func refuseInvalid(_ *scope, node *Invalid) ir.Expr {
	check(node.Err)
	return nil
}
