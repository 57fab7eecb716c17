package vector

import "github.com/sqlc-go/sqlc-go/runtime/value"

// Cells is a vector that is prepared for a loop over rows, which would otherwise look at its type for each value.
type Cells struct {
	nulls *[Size]bool
	texts *[Size]string // or else bytes, and width
	bytes string
	width int
}

// AppendCells appends the Cells of each vector, of which the given rows can be read for as long as it does not change.
func AppendCells(all []Cells, vectors []*Vector, rows []Row) []Cells {
	for _, v := range vectors {
		c := Cells{nulls: v.Nulls(), width: v.Type.Layout().Width()}
		if c.width == 0 {
			v.Decode(rows)
			c.texts = Values[string](v)
		} else {
			c.bytes = value.View(v.Bytes())
		}
		all = append(all, c)
	}
	return all
}

// At is [Vector.Cell].
func (c *Cells) At(i Row) value.Cell {
	switch {
	case c.nulls[i&Mask]:
		return value.Null
	case c.texts != nil:
		return value.Cell{V: value.Packed(c.texts[i&Mask])}
	default:
		return value.Cell{V: value.Packed(c.bytes[int(i)*c.width:][:c.width])}
	}
}
