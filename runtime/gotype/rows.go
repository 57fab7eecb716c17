package gotype

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// rowType is what is known of a Go type whose values are rows.
type rowType struct {
	goType reflect.Type
	fields []Field
	err    error

	mutex   sync.RWMutex
	members map[string][]*member // by the column's name
}

var rowTypes sync.Map // of reflect.Type to *rowType

func rowTypeOf(t reflect.Type) *rowType {
	known, ok := rowTypes.Load(t)
	if !ok {
		fields, err := DescribeRow(Reflect(t))
		if err != nil {
			err = Explain(err, "%s", t)
		}
		known, _ = rowTypes.LoadOrStore(t, &rowType{goType: t, fields: fields, err: err, members: map[string][]*member{}})
	}
	return known.(*rowType)
}

// Schema returns the columns that rows of type T have; see [DescribeRow].
func Schema[T any]() ([]types.Field, error) {
	r := rowTypeOf(reflect.TypeFor[T]())
	return Columns(r.fields), r.err
}

// isScalar reports whether a row is a single value, which holds a column of any name.
func (r *rowType) isScalar() bool { return len(r.fields) == 1 && r.fields[0].Path == nil }

// member returns the field that holds a column. It is worked out once for each name and type.
func (r *rowType) member(column types.Field) (*member, error) {
	r.mutex.RLock()
	known := r.members[column.Name]
	r.mutex.RUnlock()
	for _, m := range known {
		if m.Nullable == column.Nullable && (m.Type == column.Type || reflect.DeepEqual(m.Type, column.Type)) {
			return m, nil
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	i := FindField(r.fields, column.Name)
	if r.isScalar() {
		i = 0
	}
	if i < 0 {
		return nil, sqlerr.New(Mismatch, "%s has no field for column %s", r.goType, types.QuoteName(column.Name))
	}
	if !r.fields[i].Holds(column.Type) {
		return nil, Explain(errCannotHold(r.fields[i].Shape, column.Type), "column %s of %s", types.QuoteName(column.Name), r.goType)
	}
	m := memberOf(r.goType, r.fields[i], column)
	if r.isScalar() && column.Name != r.fields[0].Name {
		return &m, nil // such names have no bound
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.members[column.Name] = append(r.members[column.Name], &m)
	return &m, nil
}

// Binding ties columns to the fields of T that hold them. It is safe for concurrent use.
type Binding[T any] struct{ members []*member }

// Bind finds each column's field, as [FindField] does.
func Bind[T any](columns []types.Field) (Binding[T], error) { return bind[T](nil, columns) }

// Room is the memory for a binding of a few columns.
type Room struct{ members [8]*member }

// BindIn is Bind for a caller that has room for the binding.
func BindIn[T any](room *Room, columns []types.Field) (Binding[T], error) {
	return bind[T](room.members[:0], columns)
}

func bind[T any](members []*member, columns []types.Field) (Binding[T], error) {
	r := rowTypeOf(reflect.TypeFor[T]())
	members = slices.Grow(members, len(columns))
	for _, column := range columns {
		m, err := r.member(column)
		if err != nil {
			return Binding[T]{}, err
		}
		members = append(members, m)
	}
	return Binding[T]{members}, r.err
}

// NewWriter is Bind for results: it also refuses two columns that one field would hold.
func NewWriter[T any](columns []types.Field) (Binding[T], error) {
	b, err := Bind[T](columns)
	if err != nil && len(columns) == 1 {
		if whole := wholeMember(reflect.TypeFor[T](), columns[0]); whole != nil {
			return Binding[T]{[]*member{whole}}, nil
		}
	}
	for i, m := range b.members {
		same := func(other *member) bool { return other.shape == m.shape }
		if first := slices.IndexFunc(b.members, same); first < i {
			return b, sqlerr.New(Mismatch, "columns %s and %s would go to the same field of %s",
				types.QuoteName(columns[first].Name), types.QuoteName(columns[i].Name), reflect.TypeFor[T]())
		}
	}
	return b, err
}

// wholeMember returns the member for a struct that holds one column through its methods, and not in a field, or nil.
func wholeMember(goType reflect.Type, column types.Field) *member {
	shape, err := Describe(Reflect(goType), "")
	if err != nil || column.Type.IsNested() || column.Type.Kind == types.NullKind || !shape.Holds(column.Type) {
		return nil
	}
	return new(memberOf(goType, Field{Shape: shape}, column))
}

// Append appends a T for each of the given rows of decoded vectors, one for each column. cx gives the time zone.
func (b Binding[T]) Append(cx *fn.Context, to []T, columns []*vector.Vector, rows []vector.Row) ([]T, error) {
	start := len(to)
	to = append(to, make([]T, len(rows))...)
	for column, m := range b.members {
		for n, i := range rows {
			if err := m.decode(cx, columns[column].Cell(i), unsafe.Pointer(&to[start+n])); err != nil {
				return to[:start], Explain(err, "column %s", types.QuoteName(m.Name))
			}
		}
	}
	return to, nil
}

// Load sets each of the given rows i of a reset vector to a column of from[start+i].
func (b Binding[T]) Load(from []T, column, start int, rows []vector.Row, into *vector.Vector) error {
	m, batch := b.members[column], strided{unsafe.Pointer(&from[start]), unsafe.Sizeof(from[0])}
	failed, err := m.load(batch, rows, into)
	if err != nil {
		return Explain(err, "column %s of %T at index %d", types.QuoteName(m.Name), from, start+int(failed))
	}
	return nil
}

// strided is the rows of one batch.
type strided struct {
	first  unsafe.Pointer
	stride uintptr
}

func (s strided) at(i vector.Row) unsafe.Pointer { return unsafe.Add(s.first, uintptr(i)*s.stride) }

func (m *member) load(batch strided, rows []vector.Row, into *vector.Vector) (failed vector.Row, err error) {
	layout := m.Type.Layout()
	isPlain := m.hops == nil && !m.shape.usesMethods(m.Type)
	if isPlain && m.Type.Kind != types.NullKind && m.shape.isLayout(m.Type) {
		copiers[layout](strided{unsafe.Add(batch.first, m.offset), batch.stride}, rows, into)
		return 0, nil
	}
	if isPlain && converters[layout] != nil {
		if get := m.shape.integerGetter(m.Type); get != nil {
			return converters[layout](strided{unsafe.Add(batch.first, m.offset), batch.stride}, get, rows, into)
		}
	}
	var cx fn.Context // its arena lasts as long as the vector points into it
	for _, i := range rows {
		cell, err := m.encode(&cx, batch.at(i))
		if err != nil {
			return i, err
		}
		into.SetCell(i, cell)
		if layout != types.StringLayout {
			cx.Reset()
		}
	}
	return 0, nil
}

var copiers = [...]func(strided, []vector.Row, *vector.Vector){
	types.BoolLayout: copyField[bool], types.Int8Layout: copyField[int8], types.Int16Layout: copyField[int16],
	types.Int32Layout: copyField[int32], types.Int64Layout: copyField[int64], types.Float32Layout: copyField[float32],
	types.Float64Layout: copyField[float64], types.StringLayout: copyField[string],
}

func copyField[V bool | int8 | int16 | int32 | int64 | float32 | float64 | string](
	field strided, rows []vector.Row, into *vector.Vector,
) {
	values := vector.Values[V](into)
	for _, i := range rows {
		values[i&vector.Mask] = *(*V)(field.at(i))
	}
}

var converters = [types.StringLayout + 1]func(strided, getter, []vector.Row, *vector.Vector) (vector.Row, error){
	types.Int32Layout: convertField[int32], types.Int64Layout: convertField[int64],
}

func convertField[V int32 | int64](field strided, get getter, rows []vector.Row, into *vector.Vector) (vector.Row, error) {
	values := vector.Values[V](into)
	for _, i := range rows {
		n, err := get(field.at(i))
		if err != nil {
			return i, err
		}
		values[i&vector.Mask] = V(n.Lo)
	}
	return 0, nil
}
