package parquet

import (
	"errors"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errLevels = errors.New("its levels are damaged")

// nestedColumn assembles arrays, maps and structs from the levels and values of their primitives, as in Dremel
// (Melnik et al., 2010).
type nestedColumn struct {
	root     *assembler
	position int64 // the next row of the group
	arena    value.Arena
}

func newNestedColumn(b *binding, in *input) *nestedColumn {
	return &nestedColumn{root: newAssembler(b, in), arena: value.Arena{Warden: in.warden}}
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
	for _, i := range rows {
		row := start + int64(i)
		for _, cursor := range c.root.cursors {
			if err := cursor.skipRows(row - c.position); err != nil {
				return err
			}
		}
		cell, err := c.root.next()
		if err != nil {
			return err
		}
		cell.V, c.position = value.Packed(c.arena.Copy(string(cell.V))), row+1
		into.SetCell(i, cell)
	}
	return nil
}

// assembler makes the values of one binding.
type assembler struct {
	*binding
	members []*assembler
	cursors []*cursor // of all the primitives below; any of them tells where this value is NULL, empty or at its end
	guide   *cursor   // stands in for them when none is requested
	list    value.ListBuilder
	packed  []byte
	limits  value.Arena
}

func newAssembler(b *binding, in *input) *assembler {
	a := &assembler{binding: b, limits: value.Arena{Warden: in.warden}}
	if b.isFlat() {
		a.cursors = []*cursor{newCursor(b, in)}
	}
	for _, member := range b.members {
		child := newAssembler(member, in)
		a.members, a.cursors = append(a.members, child), append(a.cursors, child.cursors...)
	}
	if b.stored != nil && len(a.cursors) == 0 {
		a.guide = newCursor(&binding{stored: b.stored.firstLeaf()}, in)
		a.cursors = []*cursor{a.guide}
	}
	return a
}

// next returns the next value, which is valid until the next call.
func (a *assembler) next() (value.Cell, error) {
	if a.stored == nil {
		return a.null()
	}
	first := a.cursors[0]
	level, err := first.definition()
	switch {
	case err != nil:
		return value.Null, err
	case level < a.stored.defined:
		if err := a.skipEntry(a.stored.defined); err != nil {
			return value.Null, err
		}
		return a.null()
	case a.stored.shape == primitive:
		return first.take(), nil
	case a.stored.shape != structure && level == a.stored.defined:
		return value.Some(""), a.skipEntry(level + 1)
	}
	a.list.Reset()
	for more := true; more; {
		if err := a.addMembers(); err != nil {
			return value.Null, err
		}
		if more = a.stored.shape != structure; more {
			level, err := first.repetition()
			if err != nil {
				return value.Null, err
			}
			more = level == a.stored.repeated
		}
	}
	a.packed = a.list.AppendTo(a.packed[:0])
	return value.Some(value.View(a.packed)), nil
}

func (a *assembler) null() (value.Cell, error) {
	if !a.nullable {
		return value.Null, errNull
	}
	return value.Null, nil
}

// addMembers adds a struct's fields, a list's next element, or a map's next key and value.
func (a *assembler) addMembers() error {
	for _, member := range a.members {
		cell, err := member.next()
		if err != nil {
			return err
		}
		if err := a.limits.Admit(a.list.Size() + len(cell.V) + 4); err != nil {
			return err
		}
		a.list.Add(cell)
	}
	if a.guide != nil {
		return a.guide.skipValue(a.stored.repeated)
	}
	return nil
}

// skipEntry passes over the one entry that each primitive has for a NULL or empty value. Its level must be below limit.
func (a *assembler) skipEntry(limit int) error {
	for _, c := range a.cursors {
		level, err := c.definition()
		if err != nil {
			return err
		}
		if level >= limit {
			return errLevels
		}
		c.advance()
	}
	return nil
}
