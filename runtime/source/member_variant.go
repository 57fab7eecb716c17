package source

import (
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// variantPart returns the member of a VARIANT. It parses the path each time, so it is not for many rows.
func (m Member) variantPart(arena *value.Arena, whole value.Packed) value.Cell {
	path, err := variant.ParsePath(string(m.Sought.V))
	if err != nil {
		panic(err) // a request has only paths that the compiler has checked
	}
	part, err := new(variant.Builder).ExtractFrom(arena, path, whole)
	if err != nil {
		panic(err)
	}
	return part
}

// loadVariantParts gives rows the member that has that number, from the column that holds its VARIANT.
func (r *memberReader) loadVariantParts(number int, whole *vector.Vector, rows []vector.Row, into *vector.Vector) (err error) {
	m := r.request.Members[number]
	if r.paths[number] == nil {
		if r.paths[number], err = variant.ParsePath(string(m.Sought.V)); err != nil {
			return err
		}
	}
	for _, i := range rows {
		cell, _, _ := descend(whole.Cell(i), whole.Type, m.Path)
		if !cell.Null {
			if cell, err = r.variants.ExtractFrom(&r.arena, r.paths[number], cell.V); err != nil {
				return err
			}
		}
		into.SetCell(i, cell)
	}
	return nil
}
