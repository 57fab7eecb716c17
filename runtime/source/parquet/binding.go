package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// binding says how a requested column, or a member of one, is read from one file.
type binding struct {
	stored   *field // nil if the file has no values for it
	want     *types.Type
	nullable bool
	// filler is the default of a column that the file lacks, or nil.
	filler *value.Cell

	members []*binding // of a struct, in the request's order; the element of an array; the key and value of a map
	// variant is set for a VARIANT, whose members are the columns that it is made of.
	variant *variantBinding
	// levelsOnly is set if no more than the lengths of the values is wanted.
	levelsOnly bool
	// isField is set for a field that is read without its struct.
	isField bool

	convert converter // nil for strings, and for a primitive of which only the levels are read
	rebased bool
}

// mismatch is data that is sound but does not fit the request.
type mismatch struct{ error }

var errNull = mismatch{errors.New("it holds a NULL, but is declared NOT NULL")}

func errRange(want *types.Type) error {
	return mismatch{fmt.Errorf("it holds a value that does not fit %s", want.SQL())}
}

// columnError names the file and the column in which err arose.
func (f *file) columnError(column string, err error) error {
	place := fmt.Sprintf("column %s of %s", types.QuoteName(column), f.Name)
	if _, ok := errors.AsType[mismatch](err); ok {
		return sqlerr.Wrap(err, "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "cannot read %s", place)
	}
	return files.Error(place, err)
}

// bindColumn matches a requested column with the file's column of that name.
func (f *file) bindColumn(want types.Field, request source.Request) (*binding, error) {
	stored, err := f.root.member(want.Name)
	if err != nil {
		return nil, f.columnError(want.Name, err)
	}
	if stored == nil {
		filler, err := request.Default(want.Name, f.Name)
		if err != nil || !filler.Null {
			return &binding{want: want.Type, filler: &filler}, err
		}
	}
	b, err := f.bind(stored, want.Type, want.Nullable, cmp.Or(request.Zone, time.UTC))
	if err != nil {
		return nil, f.columnError(want.Name, err)
	}
	return b, nil
}

// bind matches a request with what the file stores under its name, which may be nothing.
func (f *file) bind(stored *field, want *types.Type, nullable bool, zone *time.Location) (*binding, error) {
	b := &binding{stored: stored, want: want, nullable: nullable}
	switch {
	case stored == nil && !nullable:
		return nil, mismatch{errors.New("the file lacks it, but it is declared NOT NULL")}
	case stored == nil, stored.firstLeaf() == nil, stored.own == types.Null:
		b.stored = nil
		return b, nil
	case want.Kind == types.VariantKind:
		return b, f.bindVariant(b)
	case stored.shape == primitive:
		return b, f.bindPrimitive(b, zone)
	}
	var wanted []types.Field
	children := stored.children
	switch {
	case stored.shape == structure && want.Kind == types.StructKind && !stored.hidesFields(want):
		wanted, children = want.Fields, nil
		for _, member := range wanted {
			child, err := stored.member(member.Name)
			if err != nil {
				return nil, err
			}
			children = append(children, child)
		}
	case stored.shape == list && want.Kind == types.ArrayKind:
		wanted = []types.Field{{Name: "element", Type: want.Elem, Nullable: want.ElemNullable}}
	case stored.shape == mapping && want.Kind == types.MapKind:
		wanted = []types.Field{{Name: "key", Type: want.Key}, {Name: "value", Type: want.Elem, Nullable: want.ElemNullable}}
	default:
		return nil, b.errType()
	}
	for i, w := range wanted {
		member, err := f.bind(children[i], w.Type, w.Nullable, zone)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", types.QuoteName(w.Name), err)
		}
		b.members = append(b.members, member)
	}
	return b, nil
}

func isText(t *types.Type) bool { return t.Kind == types.StringKind || t.Kind == types.BinaryKind }

func (f *file) bindPrimitive(b *binding, zone *time.Location) error {
	element, from := b.stored.element, b.stored.own
	if from == nil {
		return b.errType()
	}
	if isText(from) && isText(b.want) {
		return nil
	}
	rebase, err := f.rebaser(element, from, zone)
	if err != nil {
		return err
	}
	b.convert, b.rebased = newConverter(element, from, b.want, rebase), rebase != nil
	if b.convert == nil {
		return b.errType()
	}
	return nil
}

func (b *binding) errType() error {
	from, err := b.stored.sqlType()
	if err != nil {
		return mismatch{err}
	}
	return mismatch{fmt.Errorf("it is stored as %s, which cannot be read as %s", from.SQL(), b.want.SQL())}
}

// isFlat reports whether b is a primitive that the file stores.
func (b *binding) isFlat() bool { return b.stored != nil && b.stored.shape == primitive }

// isVariableDecimal reports whether the values are decimals of varying size.
func (b *binding) isVariableDecimal() bool {
	return b.convert != nil && b.stored.element.GetType() == format.ByteArray
}
