package parquet

import (
	"errors"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errLevels = errors.New("its levels are damaged")

// nestedColumn reads arrays, maps and structs from the levels and values of their primitives, as in Dremel
// (Melnik et al., 2010). It makes a batch's child columns, a level of the type at a time.
type nestedColumn struct {
	root     *assembler
	position int64 // the next row of the group
	// The runs of the last batch and their values serve each form in which the column is requested.
	runs  []run
	lists vector.Lists
	spans [vector.Size]vector.Span
}

// run is rows of a batch that are read together, whether or not all are selected.
type run struct{ start, end vector.Row }

// cheapGap is the most rows that are quicker to read than to skip.
const cheapGap = 8

func newNestedColumn(b *binding, in *input) *nestedColumn {
	return &nestedColumn{root: newAssembler(b, in, place{})}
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

// read returns the values of some rows of a batch. A later call for that batch must ask for no others.
func (c *nestedColumn) read(start int64, rows []vector.Row) (_ vector.Lists, err error) {
	if c.position <= start {
		taken := c.findRuns(rows)
		for _, cursor := range c.root.cursors {
			if err := c.take(cursor, start); err != nil {
				return c.lists, err
			}
		}
		c.position = start + int64(rows[len(rows)-1]) + 1
		if c.lists, err = c.root.lists(taken); err != nil {
			return c.lists, err
		}
	}
	if len(c.lists.Spans) == len(rows) {
		return c.lists, nil
	}
	return vector.Lists{Spans: c.selected(rows), Children: c.lists.Children}, nil
}

// findRuns returns how many rows the runs have.
func (c *nestedColumn) findRuns(rows []vector.Row) (taken int) {
	c.runs = append(c.runs[:0], run{rows[0], rows[0] + 1})
	if vector.IsDense(rows) {
		c.runs[0].end = vector.Row(len(rows))
		return len(rows)
	}
	for _, i := range rows[1:] {
		if last := &c.runs[len(c.runs)-1]; i-last.end <= cheapGap {
			last.end = i + 1
		} else {
			c.runs = append(c.runs, run{i, i + 1})
		}
	}
	for _, r := range c.runs {
		taken += int(r.end - r.start)
	}
	return taken
}

// take has a cursor keep the entries of the runs.
func (c *nestedColumn) take(cursor *cursor, start int64) error {
	cursor.forget()
	position := c.position
	for _, r := range c.runs {
		if err := cursor.pass(start+int64(r.start)-position, false); err != nil {
			return err
		}
		if err := cursor.pass(int64(r.end-r.start), true); err != nil {
			return err
		}
		position = start + int64(r.end)
	}
	return nil
}

// selected returns the spans of the given rows.
func (c *nestedColumn) selected(rows []vector.Row) []vector.Span {
	runs, before := c.runs, 0
	for n, i := range rows {
		for i >= runs[0].end {
			before += int(runs[0].end - runs[0].start)
			runs = runs[1:]
		}
		c.spans[n&vector.Mask] = c.lists.Spans[before+int(i-runs[0].start)]
	}
	return c.spans[:len(rows)]
}

// place says which entries of a primitive start a value of some field above it, NULL or not.
type place struct {
	repeated byte // those that repeat no deeper than this
	defined  byte // and are defined at least so far
}

// assembler makes the values of one binding.
type assembler struct {
	*binding
	place   place
	members []*assembler
	cursors []*cursor // of all the primitives below; any of them tells where this value is NULL, empty or at its end

	assembled vector.Lists
	packer    vector.Packer
	absent    *vector.Column
	variants  *variantPacker
}

func newAssembler(b *binding, in *input, at place) *assembler {
	a := &assembler{binding: b, place: at}
	a.packer.Limits.Warden = in.warden
	if b.stored == nil {
		a.absent = vector.NewColumn(b.want)
		return a
	}
	if b.isFlat() {
		a.cursors = []*cursor{newCursor(b, in, at)}
		return a
	}
	if b.variant != nil {
		a.variants = &variantPacker{packed: vector.NewColumn(b.want)}
		a.variants.arena.Warden = in.warden
	}
	inner := place{repeated: byte(b.stored.repeated), defined: byte(b.stored.defined) + 1}
	if b.stored.shape == structure {
		inner = place{repeated: at.repeated, defined: byte(b.stored.defined)}
	}
	if !b.levelsOnly {
		for _, member := range b.members {
			child := newAssembler(member, in, inner)
			a.members, a.cursors = append(a.members, child), append(a.cursors, child.cursors...)
		}
	}
	if len(a.cursors) == 0 { // none is requested, so one is read for its levels alone
		a.cursors = []*cursor{newCursor(&binding{stored: b.stored.firstLeaf()}, in, inner)}
	}
	return a
}

// column returns the values in what the cursors have kept, which must be count. They are valid until the next call.
func (a *assembler) column(count int) (*vector.Column, error) {
	switch {
	case a.stored == nil:
		a.absent.Reset()
		for range count {
			a.absent.AppendCell(value.Null)
		}
		return a.absent, nil
	case a.isFlat() && a.cursors[0].kept.Len() != count:
		return nil, errLevels
	case a.isFlat():
		return a.cursors[0].kept, nil
	}
	lists, err := a.lists(count)
	if err != nil {
		return nil, err
	}
	if a.variant != nil {
		return a.variants.pack(a.variant.shredding, lists)
	}
	return a.packer.Pack(lists), nil
}

// lists is column for a nested binding, before its values are packed.
func (a *assembler) lists(count int) (vector.Lists, error) {
	measure := a.measure
	if a.stored.shape != structure && a.cursors[0].stored.repeated == 1 && a.place == (place{}) {
		measure = a.measureRows
	}
	positions, err := measure()
	switch {
	case err != nil:
		return vector.Lists{}, err
	case len(a.assembled.Spans) != count:
		return vector.Lists{}, errLevels
	case !a.nullable && slices.Contains(a.assembled.Spans, vector.NullSpan):
		return vector.Lists{}, errNull
	}
	a.assembled.Children = a.assembled.Children[:0]
	for _, member := range a.members {
		child, err := member.column(positions)
		if err != nil {
			return vector.Lists{}, err
		}
		a.assembled.Children = append(a.assembled.Children, child)
	}
	return a.assembled, nil
}

// measure finds the span of each value from the levels of one primitive, and returns how many positions they have.
func (a *assembler) measure() (int, error) {
	levels, defined, repeated := a.cursors[0], byte(a.stored.defined), byte(a.stored.repeated)
	isStruct, spans, end := a.stored.shape == structure, a.assembled.Spans[:0], int32(0)
	for i, definition := range levels.keptDefinitions {
		repetition := levels.keptRepetitions[i]
		starts := repetition <= a.place.repeated && definition >= a.place.defined
		switch {
		case starts && definition < defined:
			spans = append(spans, vector.NullSpan)
		case starts:
			length := int32(vector.Count(isStruct || definition > defined))
			spans = append(spans, vector.Span{Start: end, End: end + length})
			end += length
		case !isStruct && repetition == repeated:
			if len(spans) == 0 || spans[len(spans)-1].Len() == 0 || definition <= defined {
				return 0, errLevels
			}
			end++
			spans[len(spans)-1].End = end
		}
	}
	a.assembled.Spans = spans
	return int(end), nil
}

// measureRows is measure for a list or map that is a row's, and has no other within it. It does not branch on the levels.
func (a *assembler) measureRows() (int, error) {
	repetitions, definitions := a.cursors[0].keptRepetitions, a.cursors[0].keptDefinitions
	var starts [2 * vector.Size]int32
	rows := 0
	for i, repetition := range repetitions {
		starts[rows&(len(starts)-1)] = int32(i)
		rows += vector.Count(repetition == 0)
	}
	if rows > vector.Size {
		return 0, errLevels
	}
	starts[rows] = int32(len(repetitions))
	spans, defined, end, empty := slices.Grow(a.assembled.Spans[:0], rows)[:rows], byte(a.stored.defined), int32(0), 0
	for row := range spans {
		first := definitions[starts[row]]
		hasMembers := vector.Count(first > defined)
		length := (starts[row+1] - starts[row]) * int32(hasMembers)
		spans[row] = vector.Span{Start: end, End: end + length}
		if first < defined {
			spans[row] = vector.NullSpan
		}
		end += length
		empty += 1 - hasMembers
	}
	if int(end)+empty != len(repetitions) {
		return 0, errLevels
	}
	a.assembled.Spans = spans
	return int(end), nil
}
