package parquet

import (
	"errors"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errShredded = errors.New("a VARIANT is damaged: it has both value and typed_value, but is no object")

// rebuilder makes valid variants of the values in their columns.
type rebuilder struct {
	arena   value.Arena
	builder variant.Builder
}

// whole returns a variant that is not NULL.
func (r *rebuilder) whole(s *shredding, metadata variant.Metadata, encoded, typed value.Cell) (value.Packed, error) {
	if !typed.Null || encoded.Null {
		return r.rebuild(s, metadata, encoded, typed)
	}
	v := variant.At(metadata, string(encoded.V))
	if err := v.Validate(); err != nil {
		return "", err
	}
	packed := r.arena.Make(len(metadata) + len(v.Encoded()))
	copy(packed, metadata)
	copy(packed[len(metadata):], v.Encoded())
	return value.Packed(value.View(packed)), nil
}

func (r *rebuilder) rebuild(s *shredding, metadata variant.Metadata, encoded, typed value.Cell) (value.Packed, error) {
	r.builder.Reset()
	if err := r.add(s, metadata, encoded, typed); err != nil {
		return "", err
	}
	return r.builder.Keep(&r.arena)
}

// add adds one value. Where one is needed and both columns lack it, that is null.
func (r *rebuilder) add(s *shredding, metadata variant.Metadata, encoded, typed value.Cell) error {
	switch {
	case typed.Null && encoded.Null:
		r.builder.Null()
		return nil
	case typed.Null:
		return r.builder.Value(variant.At(metadata, string(encoded.V)))
	case s.kind == variant.Object:
		return r.addObject(s, metadata, encoded, value.List(typed.V))
	case !encoded.Null:
		return errShredded
	case s.kind == variant.Array:
		return r.addArray(s.members[0], metadata, value.List(typed.V))
	default:
		return r.addScalar(s, typed)
	}
}

func (r *rebuilder) addScalar(s *shredding, typed value.Cell) error {
	const nanosPerMicro = 1000
	switch s.kind {
	case variant.UUID:
		r.builder.UUID([16]byte(value.Bytes(typed.V)))
	case variant.Time:
		r.builder.Temporal(s.kind, typed.V.Int64()/nanosPerMicro)
	case variant.TimestampNanos, variant.TimestampNTZNanos:
		r.builder.Temporal(s.kind, typed.V.Int64())
	default:
		return variant.AddCell(&r.builder, typed, s.typed.want)
	}
	return nil
}

// valueAndTyped returns the two columns of a group.
func valueAndTyped(group value.Cell) (encoded, typed value.Cell) {
	if group.Null {
		return value.Null, value.Null
	}
	return value.List(group.V).At(0), value.List(group.V).At(1)
}

func (r *rebuilder) addArray(element *shredding, metadata variant.Metadata, groups value.List) error {
	mark := r.builder.Open()
	for _, group := range groups.All() {
		r.builder.Element()
		encoded, typed := valueAndTyped(group)
		if err := r.add(element, metadata, encoded, typed); err != nil {
			return err
		}
	}
	r.builder.CloseArray(mark)
	return nil
}

// addObject joins the shredded fields with the others, which are an object of their own.
func (r *rebuilder) addObject(s *shredding, metadata variant.Metadata, others value.Cell, groups value.List) error {
	mark := r.builder.Open()
	for i, group := range groups.All() {
		encoded, typed := valueAndTyped(group)
		if encoded.Null && typed.Null {
			continue
		}
		r.builder.Field(s.members[i].name)
		if err := r.add(s.members[i], metadata, encoded, typed); err != nil {
			return err
		}
	}
	if !others.Null {
		if err := r.addFields(variant.At(metadata, string(others.V))); err != nil {
			return err
		}
	}
	return r.builder.CloseObject(mark)
}

func (r *rebuilder) addFields(object variant.Value) error {
	if object.Kind() != variant.Object {
		return errShredded
	}
	fields := object.Members()
	return fields.Each(0, func(name string, field variant.Value) error {
		r.builder.Field(name)
		return r.builder.Value(field)
	})
}

// variantPacker is to the variants within a nested column what a [vector.Packer] is to its structs.
type variantPacker struct {
	rebuilder
	packed *vector.Column
}

// pack returns the variants whose metadata, value and typed_value are the children of lists. They are valid until the next call.
func (p *variantPacker) pack(s *shredding, lists vector.Lists) (*vector.Column, error) {
	p.packed.Reset()
	for _, span := range lists.Spans {
		if span.Null() {
			p.packed.AppendCell(value.Null)
			continue
		}
		p.arena.Reset()
		at := int(span.Start)
		metadata := variant.MetadataOf(string(lists.Children[0].Cell(at).V))
		whole, err := p.whole(s, metadata, lists.Children[1].Cell(at), lists.Children[2].Cell(at))
		if err != nil {
			return nil, err
		}
		p.arena.Hold(p.packed.DataSize() + len(whole))
		p.packed.AppendCell(value.Some(whole))
	}
	return p.packed, nil
}
