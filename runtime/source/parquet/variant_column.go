package parquet

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// sharedColumn is loaded at most once for a batch, however many parts of a variant are read from it.
type sharedColumn struct {
	column
	values *vector.Vector
	start  int64 // of the batch that values has, or -1
}

// sharedColumns has those of one reader, by their bindings.
type sharedColumns map[*binding]*sharedColumn

// of returns nil for a column that the file lacks.
func (shared sharedColumns) of(b *binding, in *input) *sharedColumn {
	if b.stored == nil || shared[b] != nil {
		return shared[b]
	}
	c := &sharedColumn{values: vector.New(b.want)}
	if b.isFlat() {
		c.column = &flatColumn{leaf: newLeaf(b, in)}
	} else {
		c.column = shapedColumn{newNestedColumn(b, in), source.NewShaper(source.Member{}, in.warden)}
	}
	shared[b] = c
	return c
}

// fetch returns the values of some rows of a batch. A later call for that batch must ask for no others.
func (c *sharedColumn) fetch(start int64, rows []vector.Row) (*vector.Vector, error) {
	if c.start == start {
		return c.values, nil
	}
	c.start = start
	c.values.Reset()
	return c.values, c.load(start, rows, c.values)
}

// variantColumn reads a variant that is in no list or map, or its part at a path. It loads no column that the batch can do without.
type variantColumn struct {
	rebuilder
	binding  *variantBinding
	nullable bool
	rest     variant.Path

	metadata, encoded, typed *sharedColumn
	// What the statistics of the open row group say: whether encoded has any value, and whether it or one within typed has.
	hasValue, hasEncoded bool
}

func newVariantColumn(b *binding, in *input, shared sharedColumns) *variantColumn {
	v := b.variant
	c := &variantColumn{binding: v, nullable: b.nullable, rest: slices.Clone(v.rest)}
	c.arena.Warden = in.warden
	c.metadata, c.encoded, c.typed = shared.of(v.metadata, in), shared.of(v.value, in), shared.of(v.typed, in)
	return c
}

func (c *variantColumn) open(group *format.RowGroup) {
	c.hasValue = mayHaveValues(c.binding.value.stored, c.binding.writer, group)
	c.hasEncoded = c.binding.hasEncoded(c.binding.writer, group)
	for _, shared := range [...]*sharedColumn{c.metadata, c.encoded, c.typed} {
		if shared != nil {
			shared.start = -1
			shared.open(group)
		}
	}
}

func (c *variantColumn) release() {
	for _, shared := range [...]*sharedColumn{c.metadata, c.encoded, c.typed} {
		if shared != nil {
			shared.release()
		}
	}
}

// variantBatch is the columns that some rows need. Each other one is nil.
type variantBatch struct{ metadata, encoded, typed *vector.Vector }

func cellOf(v *vector.Vector, i vector.Row) value.Cell {
	if v == nil {
		return value.Null
	}
	return v.Cell(i)
}

func (c *variantColumn) fetch(start int64, rows []vector.Row) (batch variantBatch, err error) {
	if c.typed != nil {
		if batch.typed, err = c.typed.fetch(start, rows); err != nil {
			return batch, err
		}
	}
	isScalarPart := c.binding.isPart && len(c.binding.members) == 0
	if c.hasValue && (!isScalarPart || batch.typed == nil || batch.typed.HasNulls) {
		if batch.encoded, err = c.encoded.fetch(start, rows); err != nil {
			return batch, err
		}
	}
	// Metadata says whether a whole is NULL. A part needs it only for the names in what is encoded.
	if !c.binding.isPart || c.hasEncoded && (!isScalarPart || hasContainer(batch.encoded, rows)) {
		batch.metadata, err = c.metadata.fetch(start, rows)
	}
	return batch, err
}

func hasContainer(encoded *vector.Vector, rows []vector.Row) bool {
	return encoded != nil && slices.ContainsFunc(rows, func(i vector.Row) bool {
		cell := encoded.Cell(i)
		return !cell.Null && variant.At(variant.NoNames, string(cell.V)).IsContainer()
	})
}

func (c *variantColumn) load(start int64, rows []vector.Row, into *vector.Vector) error {
	batch, err := c.fetch(start, rows)
	if err != nil {
		return err
	}
	c.arena.Reset()
	values := vector.Values[string](into)
	for _, i := range rows {
		var cell value.Cell
		if c.binding.isPart {
			cell, err = c.readPart(&batch, i)
		} else {
			cell, err = c.readWhole(&batch, i)
		}
		if err != nil {
			return err
		}
		values[i&vector.Mask] = string(cell.V)
		if cell.Null {
			into.WriteNulls()[i&vector.Mask] = true
		}
		c.arena.Hold(c.arena.Made())
	}
	return nil
}

func (c *variantColumn) readWhole(batch *variantBatch, i vector.Row) (value.Cell, error) {
	metadata, encoded, typed := batch.metadata.Cell(i), cellOf(batch.encoded, i), cellOf(batch.typed, i)
	switch {
	case !metadata.Null:
		whole, err := c.whole(c.binding.shredding, variant.MetadataOf(string(metadata.V)), encoded, typed)
		return value.Some(whole), err
	case !encoded.Null || !typed.Null:
		return value.Null, variant.ErrDamaged
	case !c.nullable:
		return value.Null, errNull
	default:
		return value.Null, nil
	}
}

func (c *variantColumn) readPart(batch *variantBatch, i vector.Row) (value.Cell, error) {
	encoded, typed := cellOf(batch.encoded, i), cellOf(batch.typed, i)
	if encoded.Null && typed.Null {
		return value.Null, nil
	}
	metadata := variant.Metadata(variant.NoNames)
	if batch.metadata != nil {
		metadata = variant.MetadataOf(string(batch.metadata.Cell(i).V))
	}
	if typed.Null {
		return c.builder.Extract(&c.arena, c.rest, metadata, string(encoded.V))
	}
	rebuilt, err := c.rebuild(c.binding.shredding, metadata, encoded, typed)
	if err != nil || len(c.rest) == 0 {
		return value.Some(rebuilt), err
	}
	return c.builder.ExtractFrom(&c.arena, c.rest, rebuilt)
}
