package parquet

import (
	"errors"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errLevels = errors.New("its levels are damaged")

// nestedColumn assembles arrays, maps and structs from the levels and values of their primitives, as in Dremel
// (Melnik et al., 2010). It takes many rows of each primitive at once, and then packs one level of the type at a time.
type nestedColumn struct {
	root     *assembler
	position int64 // the next row of the group
	arena    value.Arena
	// piece is how many rows to assemble at once. It starts at one, and follows what the last ones took.
	piece int
}

const (
	pieceBytes  = 128 << 10 // which stay in the cache
	pieceGrowth = 32
)

func newNestedColumn(b *binding, in *input) *nestedColumn {
	return &nestedColumn{root: newAssembler(b, in, place{}), arena: value.Arena{Warden: in.warden}, piece: 1}
}

func (c *nestedColumn) open(group *format.RowGroup) {
	c.position = 0
	for _, cursor := range c.root.cursors {
		cursor.open(group)
	}
}

func (c *nestedColumn) release() {
	for _, cursor := range c.root.cursors {
		cursor.release()
	}
}

func (c *nestedColumn) load(start int64, rows []vector.Row, into *vector.Vector) error {
	c.arena.Reset()
	for len(rows) > 0 {
		piece := rows[:min(c.piece, len(rows))]
		rows = rows[len(piece):]
		if err := c.take(start, piece); err != nil {
			return err
		}
		cells, err := c.root.assemble(len(piece))
		if err != nil {
			return err
		}
		all, values := c.arena.Copy(cells.Bytes()), vector.Values[string](into)
		for n, i := range piece {
			from, to, null := cells.Span(n)
			values[i&vector.Mask] = all[from:to]
			if null {
				into.WriteNulls()[i&vector.Mask] = true
			}
		}
		c.piece = min(pieceBytes/(cells.Size()/len(piece))+1, c.piece*pieceGrowth, vector.Size)
	}
	return nil
}

// take has each cursor keep the entries of the rows, a run of neighbours at a time.
func (c *nestedColumn) take(start int64, rows []vector.Row) error {
	for _, cursor := range c.root.cursors {
		cursor.forget()
		position := c.position
		for rest := rows; len(rest) > 0; {
			run := 1
			for run < len(rest) && rest[run] == rest[run-1]+1 {
				run++
			}
			first := start + int64(rest[0])
			if err := cursor.pass(first-position, false); err != nil {
				return err
			}
			if err := cursor.pass(int64(run), true); err != nil {
				return err
			}
			position, rest = first+int64(run), rest[run:]
		}
	}
	c.position = start + int64(rows[len(rows)-1]) + 1
	return nil
}

// place says which entries of a primitive start a value of some field above it, NULL or not.
type place struct {
	repeated uint32 // those that repeat no deeper than this
	defined  uint32 // and are defined at least so far
}

// assembler makes the values of one binding.
type assembler struct {
	*binding
	place   place
	members []*assembler
	cursors []*cursor // of all the primitives below; any of them tells where this value is NULL, empty or at its end
	limits  value.Arena

	cells   value.Cells
	lengths []int32        // of its values, in positions of its members, or -1 for NULL
	columns []*value.Cells // of its members
}

func newAssembler(b *binding, in *input, at place) *assembler {
	a := &assembler{binding: b, place: at, limits: value.Arena{Warden: in.warden}}
	if b.stored == nil {
		return a
	}
	if b.isFlat() {
		a.cursors = []*cursor{newCursor(b, in, at)}
		return a
	}
	inner := place{repeated: uint32(b.stored.repeated), defined: uint32(b.stored.defined) + 1}
	if b.stored.shape == structure {
		inner = place{repeated: at.repeated, defined: uint32(b.stored.defined)}
	}
	for _, member := range b.members {
		child := newAssembler(member, in, inner)
		a.members, a.cursors = append(a.members, child), append(a.cursors, child.cursors...)
	}
	if len(a.cursors) == 0 { // none is requested, so one is read for its levels alone
		a.cursors = []*cursor{newCursor(&binding{stored: b.stored.firstLeaf()}, in, inner)}
	}
	return a
}

// assemble returns the values in what the cursors have kept, which must be count. They are valid until the next call.
func (a *assembler) assemble(count int) (*value.Cells, error) {
	cells := &a.cells
	cells.Reset()
	switch {
	case a.stored == nil:
		for range count {
			cells.AddNull()
		}
	case a.isFlat():
		cells = &a.cursors[0].kept
	default:
		if err := a.pack(); err != nil {
			return nil, err
		}
	}
	if cells.Len() != count {
		return nil, errLevels
	}
	return cells, nil
}

func (a *assembler) pack() error {
	positions, err := a.measure()
	if err != nil {
		return err
	}
	size := 4 * len(a.lengths)
	a.columns = a.columns[:0]
	for _, member := range a.members {
		column, err := member.assemble(positions)
		if err != nil {
			return err
		}
		a.columns, size = append(a.columns, column), size+column.Size()
	}
	if err := a.limits.Admit(size); err != nil {
		return err
	}
	first := 0
	for _, length := range a.lengths {
		switch end := first + int(length); {
		case length < 0 && !a.nullable:
			return errNull
		case length < 0:
			a.cells.AddNull()
		case a.stored.shape == list:
			a.cells.AddList(a.columns[0], first, end)
			first = end
		default:
			a.cells.AddRows(a.columns, first, end)
			first = end
		}
	}
	return nil
}

// measure finds the length of each value from the levels of one primitive, and returns their sum.
func (a *assembler) measure() (positions int, _ error) {
	levels, defined, repeated := a.cursors[0], uint32(a.stored.defined), uint32(a.stored.repeated)
	isStruct, lengths := a.stored.shape == structure, a.lengths[:0]
	for i, definition := range levels.keptDefinitions {
		switch repetition := levels.keptRepetitions[i]; {
		case repetition <= a.place.repeated && definition >= a.place.defined:
			length := vector.Count(isStruct || definition > defined)
			if definition < defined {
				length = -1
			}
			lengths, positions = append(lengths, int32(length)), positions+max(length, 0)
		case !isStruct && repetition == repeated:
			if len(lengths) == 0 || lengths[len(lengths)-1] < 1 || definition <= defined {
				return 0, errLevels
			}
			lengths[len(lengths)-1]++
			positions++
		}
	}
	a.lengths = lengths
	return positions, nil
}
