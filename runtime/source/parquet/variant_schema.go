package parquet

import (
	"fmt"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// shredding is how one value of a variant is stored: encoded in the column value, or taken apart in typed_value, or, for an
// object, some fields in each. See VariantShredding.md in apache/parquet-format.
type shredding struct {
	name string // of an object's field
	// group has the other two as its members. Either of those may be absent.
	group, value, typed *binding

	// kind is that of the values in typed, or Null if it is absent.
	kind variant.Kind
	// members are the shredded fields of an Object, or the element of an Array.
	members []*shredding
}

// variantBinding says how a variant, or its part at a path, is read.
type variantBinding struct {
	metadata *binding
	writer   writer
	// shredding is that of the whole, or else of the last field on the path that has columns of its own.
	*shredding
	// rest leads on from there. A whole is NULL only if its group is, where a part may be missing.
	rest   variant.Path
	isPart bool
}

// child returns the member of a group that has just that name, or nil. The names in a variant differ by case.
func (f *field) child(name string) *field {
	for _, child := range f.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

// packedBinding reads a primitive as bytes, or a group as a packed list of these members.
func packedBinding(stored *field, members ...*binding) *binding {
	return &binding{stored: stored, want: types.Binary, nullable: true, isField: true, members: members}
}

func isBytes(f *field) bool { return f.shape == primitive && f.element.GetType() == format.ByteArray }

func (f *file) bindVariant(b *binding) error {
	metadata := b.stored.child(format.VariantMetadata)
	if b.stored.shape != structure || metadata == nil || !isBytes(metadata) {
		return b.errType()
	}
	if annotation := logicalType(b.stored.element).VARIANT; annotation != nil && format.OrZero(annotation.SpecificationVersion) > 1 {
		return fmt.Errorf("it is a VARIANT of version %d, and only version 1 is known", *annotation.SpecificationVersion)
	}
	root, err := f.bindShredding(b.stored, metadata)
	if err != nil {
		return mismatch{fmt.Errorf("it is no well-formed VARIANT: %w", err)}
	}
	b.setVariant(&variantBinding{metadata: packedBinding(metadata), writer: f.writer, shredding: root})
	return nil
}

func (b *binding) setVariant(v *variantBinding) {
	b.variant = v
	b.members = []*binding{v.metadata, v.value, v.typed}
}

// bindShredding binds a group of value and typed_value. Only the outermost has metadata too.
func (f *file) bindShredding(group, metadata *field) (*shredding, error) {
	encoded, typed := group.child(format.VariantValue), group.child(format.VariantTypedValue)
	if group.shape != structure || encoded == nil && typed == nil || encoded != nil && !isBytes(encoded) {
		return nil, fmt.Errorf("%s is not a group of value and typed_value", types.QuoteName(group.name))
	}
	for _, child := range group.children {
		if child != encoded && child != typed && child != metadata {
			return nil, fmt.Errorf("%s has the unknown member %s", types.QuoteName(group.name), types.QuoteName(child.name))
		}
	}
	s := &shredding{name: group.name, value: packedBinding(encoded), typed: packedBinding(typed), kind: variant.Null}
	s.group = packedBinding(group, s.value, s.typed)
	switch {
	case typed == nil:
		return s, nil
	case typed.shape == primitive:
		return s, f.bindShreddedScalar(s)
	case typed.shape == list:
		s.kind = variant.Array
	case typed.shape == structure && len(typed.children) > 0:
		s.kind = variant.Object
	default:
		return nil, fmt.Errorf("%s is shredded as a map or an empty group", types.QuoteName(group.name))
	}
	for _, child := range typed.children {
		member, err := f.bindShredding(child, nil)
		if err != nil {
			return nil, err
		}
		s.members = append(s.members, member)
		s.typed.members = append(s.typed.members, member.group)
	}
	return s, nil
}

var shreddedKinds = map[types.Kind]variant.Kind{
	types.BooleanKind: variant.Boolean, types.TinyIntKind: variant.Integer, types.SmallIntKind: variant.Integer,
	types.IntKind: variant.Integer, types.BigIntKind: variant.Integer, types.DecimalKind: variant.Decimal,
	types.FloatKind: variant.Float, types.DoubleKind: variant.Double, types.StringKind: variant.String,
	types.BinaryKind: variant.Binary, types.DateKind: variant.Date, types.TimeKind: variant.Time,
	types.TimestampKind: variant.Timestamp, types.TimestampNTZKind: variant.TimestampNTZ,
}

func (f *file) bindShreddedScalar(s *shredding) error {
	const uuidSize = 16
	own, element := s.typed.stored.own, s.typed.stored.element
	logical := logicalType(element)
	isFixedBytes := element.GetType() == format.FixedLenByteArray && logical.DECIMAL == nil
	switch {
	case isFixedBytes && logical.UUID != nil && storedSize(element) == uuidSize:
		s.kind = variant.UUID
		return nil
	case own == nil || isFixedBytes || isUnsigned(element) || shreddedKinds[own.Kind] == variant.Damaged:
		return fmt.Errorf("%s is shredded as a kind of %s that no variant holds", types.QuoteName(s.name), element.GetType())
	case logical.TIMESTAMP != nil && logical.TIMESTAMP.Unit.NANOS != nil && element.GetType() == format.Int64:
		s.kind = variant.TimestampNTZNanos
		if logical.TIMESTAMP.IsAdjustedToUTC {
			s.kind = variant.TimestampNanos
		}
		s.typed.want, s.typed.convert = types.BigInt, copyValues
		return nil
	}
	s.kind, s.typed.want = shreddedKinds[own.Kind], own
	return f.bindPrimitive(s.typed, time.UTC)
}

// partAt returns the binding of the part of a variant at a path.
func (b *binding) partAt(path variant.Path) *binding {
	part := &binding{stored: b.stored, want: types.Variant, nullable: true}
	if b.stored == nil {
		return part
	}
	if len(path) == 0 {
		part.setVariant(b.variant)
		return part
	}
	s := b.variant.shredding
	for len(path) > 0 && path[0].IsField() && s.memberAt(path[0]) != nil {
		s, path = s.memberAt(path[0]), path[1:]
	}
	narrowed := *b.variant
	narrowed.shredding, narrowed.rest, narrowed.isPart = s.pruned(path), path, true
	part.setVariant(&narrowed)
	return part
}

// memberAt returns the shredded field or element that a step leads to, or nil.
func (s *shredding) memberAt(step variant.Step) *shredding {
	for _, member := range s.members {
		if step.IsField() && s.kind == variant.Object && member.name == step.Name || !step.IsField() && s.kind == variant.Array {
			return member
		}
	}
	return nil
}

// pruned returns s with only the columns that can hold the part at a path.
// The format lets a reader assume that what typed_value has a place for is not in value.
func (s *shredding) pruned(path variant.Path) *shredding {
	if len(path) == 0 {
		return s
	}
	kept := &shredding{name: s.name, value: s.value, typed: packedBinding(nil), kind: variant.Null}
	if member := s.memberAt(path[0]); member != nil {
		member = member.pruned(path[1:])
		kept.kind, kept.members = s.kind, []*shredding{member}
		kept.value, kept.typed = packedBinding(nil), packedBinding(s.typed.stored, member.group)
	}
	kept.group = packedBinding(s.group.stored, kept.value, kept.typed)
	return kept
}

// hasEncoded reports whether a row group may have any value of s, at any depth, that is not shredded.
func (s *shredding) hasEncoded(w writer, group *format.RowGroup) bool {
	return mayHaveValues(s.value.stored, w, group) ||
		slices.ContainsFunc(s.members, func(member *shredding) bool { return member.hasEncoded(w, group) })
}

// mayHaveValues is false for a primitive that is absent, or whose statistics count every entry as NULL.
func mayHaveValues(leaf *field, w writer, group *format.RowGroup) bool {
	if leaf == nil {
		return false
	}
	stats := chunkStatistics(leaf, group)
	return stats == nil || stats.NullCount == nil || w.miscountsNulls || *stats.NullCount != group.Columns[leaf.index].MetaData.NumValues
}

// hidesFields reports whether f is a variant that a struct would take for one whose fields are all NULL.
// A struct of its own columns is a way to see how it is stored.
func (f *field) hidesFields(want *types.Type) bool {
	return f.own == types.Variant && slices.ContainsFunc(want.Fields, func(w types.Field) bool { return f.child(w.Name) == nil })
}
