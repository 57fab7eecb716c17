package write

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// striped is a leaf's values that are not NULL, and the levels that place them (Melnik et al., "Dremel", 2010).
// A flat column without NULLs needs no levels.
type striped struct {
	values                   *vector.Column
	definitions, repetitions []uint8
}

// entry is a node's place in a row. It has a value only if its definition level is the node's own.
type entry struct {
	v                      value.Packed
	definition, repetition uint8
}

// entriesAtOnce is how many entries a node hands to a child at a time, however long a list is.
const entriesAtOnce = vector.Size

// encode makes the pages of each leaf of a column.
func (n *node) encode(ctx context.Context, column *vector.Column, at position) error {
	if n.children == nil && !column.HasNulls() {
		return n.leaves[0].encode(ctx, striped{values: column}, at)
	}
	for _, l := range n.leaves {
		l.resetStripe()
	}
	if n.children == nil {
		n.leaves[0].stripeFlat(column)
	} else if err := n.stripeNested(ctx, column); err != nil {
		return err
	}
	for _, l := range n.leaves {
		if err := l.encode(ctx, l.stripe, at); err != nil {
			return err
		}
	}
	return nil
}

func (l *leaf) resetStripe() {
	if l.stripe.values == nil {
		l.stripe.values = vector.NewCodedColumn(l.t)
	}
	l.stripe.values.Restart()
	l.stripe.definitions = l.stripe.definitions[:0]
	l.stripe.repetitions = l.stripe.repetitions[:0]
}

// stripeFlat takes the NULLs out of a column that is not nested.
func (l *leaf) stripeFlat(column *vector.Column) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	definitions := resized(l.stripe.definitions, column.Len())
	present := resized(w.narrow, column.Len())
	count := 0
	for row := range definitions {
		isPresent := vector.Count(!column.IsNull(row))
		definitions[row] = uint8(isPresent)
		present[count] = int32(row)
		count += isPresent
	}
	l.stripe.definitions = definitions
	l.stripe.values.AppendRows(column, present[:count])
	w.narrow = present
}

func (n *node) stripeNested(ctx context.Context, column *vector.Column) error {
	for start := 0; start < column.Len(); start += entriesAtOnce {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		n.entries = resized(n.entries, min(entriesAtOnce, column.Len()-start))
		for i := range n.entries {
			n.entries[i] = n.entryOf(value.Packed(column.String(start+i)), column.IsNull(start+i), 0)
		}
		n.shred()
	}
	return nil
}

func (n *node) entryOf(v value.Packed, null bool, repetition uint8) entry {
	return entry{v, n.defined - uint8(vector.Count(null)), repetition}
}

// shred moves n's entries to the stripes of its leaves.
func (n *node) shred() {
	if n.splitter != nil {
		n.splitter.split(n.entries, n.defined)
	}
	switch {
	case n.children == nil:
		n.leaves[0].add(n.entries)
	case n.t.Kind == types.StructKind:
		for i, child := range n.children {
			n.shredField(i, child)
		}
	default:
		for i, child := range n.children {
			n.shredMembers(i, child)
		}
	}
	n.entries = n.entries[:0]
}

func (n *node) shredField(field int, child *node) {
	entries := resized(child.entries, len(n.entries))
	for i, e := range n.entries {
		if e.definition == n.defined {
			c := value.List(e.v).At(field)
			e = child.entryOf(c.V, c.Null, e.repetition)
		}
		entries[i] = e
	}
	child.entries = entries
	child.shred()
}

// shredMembers gives a child an array's elements or, counting from first, a map's keys or its values.
func (n *node) shredMembers(first int, child *node) {
	for _, e := range n.entries {
		if e.definition < n.defined || e.v == "" { // NULL or empty
			child.push(e)
			continue
		}
		data, ends := value.List(e.v).Split()
		repetition := e.repetition
		for i := first; i < ends.Len(); i += len(n.children) {
			start := 0
			if i > 0 {
				start, _ = ends.At(i - 1)
			}
			end, null := ends.At(i)
			child.push(child.entryOf(data[start:end], null, repetition))
			repetition = n.repeating
		}
	}
	child.shred()
}

func (n *node) push(e entry) {
	n.entries = append(n.entries, e)
	if len(n.entries) == entriesAtOnce {
		n.shred()
	}
}

// add appends entries, of which there are at most a batch, to the stripe.
func (l *leaf) add(entries []entry) {
	s := &l.stripe
	s.definitions = vector.Room(s.definitions, len(entries), nil)
	count := 0
	for _, e := range entries {
		s.definitions = append(s.definitions, e.definition)
		count += vector.Count(e.definition == l.defined)
	}
	if l.repeating > 0 {
		s.repetitions = vector.Room(s.repetitions, len(entries), nil)
		for _, e := range entries {
			s.repetitions = append(s.repetitions, e.repetition)
		}
	}
	switch l.t.Layout().Width() {
	case 0:
		l.addTexts(entries)
	case 1:
		unpack(vector.Extend[int8](s.values, count), entries, l.defined)
	case 2:
		unpack(vector.Extend[int16](s.values, count), entries, l.defined)
	case 4:
		unpack(vector.Extend[int32](s.values, count), entries, l.defined)
	case 8:
		unpack(vector.Extend[int64](s.values, count), entries, l.defined)
	default:
		unpack(vector.Extend[decimal.Int128](s.values, count), entries, l.defined)
	}
}

func unpack[T value.Fixed](into []T, entries []entry, defined uint8) {
	count := 0
	for _, e := range entries {
		if e.definition == defined {
			into[count] = value.Unpack[T](e.v)
			count++
		}
	}
}

func (l *leaf) addTexts(entries []entry) {
	if l.texts == nil {
		l.texts = vector.New(l.t)
	}
	texts := vector.Values[string](l.texts)
	count := 0
	for _, e := range entries {
		texts[count&vector.Mask] = string(e.v)
		count += vector.Count(e.definition == l.defined)
	}
	l.stripe.values.Append(l.texts, vector.First(count))
}
