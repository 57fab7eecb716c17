package source

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Member is a part of a nested column, or of a VARIANT, that a query reads without the rest.
type Member struct {
	// Column is the place of the whole among the requested columns.
	Column int
	// Path has a step for each level of the type: the number of a struct's field, 0 for the elements of an array or
	// the keys of a map, and 1 for its values. Past an array or a map, the member is an array of what the rest leads to.
	// A path passes at most one of those.
	Path []int
	Form Form
	// Sought is the element or key of a form that searches. Values of its type are equal only if their bytes are.
	Sought value.Cell
}

// Form says what is wanted of a member.
type Form uint8

// The forms. Each is NULL where the member is.
const (
	// Values are as in any column.
	Values Form = iota
	// Lengths are INTs: the size of an array or a map, and any number for a struct.
	Lengths
	// Elements are arrays that may come as [vector.Vector.Elements].
	Elements
	// Contains is whether an array has the sought element, as array_contains says.
	Contains
	// Position is the BIGINT place at which an array first has the sought element, from 1, or else 0.
	Position
	// Lookup is a map's value for the sought key, or NULL.
	Lookup
	// Element is that of an array at the sought BIGINT, which counts from 0 or back from -1, or else NULL.
	Element
	// VariantPart is what variant_get finds in a VARIANT at the sought path, or else NULL.
	VariantPart
)

// Shredded is a Scan that may keep nested values as child columns.
type Shredded interface {
	// ServesMembers reports whether its readers load the request's Members, which are numbered after its Columns.
	ServesMembers() bool
}

// ServesMembers is [Shredded.ServesMembers] for any scan.
func ServesMembers(scan Scan) bool {
	shredded, ok := scan.(Shredded)
	return ok && shredded.ServesMembers()
}

// AddFilter adds a filter on a column or on a member.
func (r *Request) AddFilter(filter Filter) {
	if filter.Column < len(r.Columns) {
		r.Filters = append(r.Filters, filter)
	} else {
		r.MemberFilters = append(r.MemberFilters, filter)
	}
}

// AllMembers returns what each number loads: first the columns, each as its own member.
func (r Request) AllMembers() (members []Member) {
	for column := range r.Columns {
		members = append(members, Member{Column: column})
	}
	return append(members, r.Members...)
}

// AllFilters returns those on columns and on members.
func (r Request) AllFilters() []Filter { return slices.Concat(r.Filters, r.MemberFilters) }

// ColumnOf returns the requested column that has the given number, or whose member has.
func (r Request) ColumnOf(number int) types.Field {
	if number >= len(r.Columns) {
		number = r.Members[number-len(r.Columns)].Column
	}
	return r.Columns[number]
}

// Of returns the member of a value of type t.
func (m Member) Of(arena *value.Arena, whole value.Cell, t *types.Type) value.Cell {
	whole, t, rest := descend(whole, t, m.Path)
	if whole.Null {
		return value.Null
	}
	if m.Form == VariantPart {
		return m.variantPart(arena, whole.V)
	}
	list, stride := value.List(whole.V), 1
	if t.Kind == types.MapKind {
		stride = 2
	}
	switch {
	case m.Form == Lengths:
		return value.Some(value.PackIn(arena, int32(list.Len()/stride)))
	case m.Form == Lookup:
		return m.lookUp(list)
	case len(rest) > 1 || len(rest) == 1 && t.Kind == types.MapKind:
		plucked := arena.NewListWriter(list.Len(), len(list))
		for i := rest[0]; i < list.Len(); i += stride {
			element, _, _ := descend(list.At(i), t.Member(i), rest[1:])
			plucked.Add(element)
		}
		list = plucked.List()
	}
	switch m.Form {
	case Contains:
		return m.contains(list)
	case Position:
		return value.Cell{V: value.PackIn(arena, m.position(list)), Null: m.Sought.Null}
	case Element:
		if at, ok := elementAt(list.Len(), m.Sought.V.Int64()); ok {
			return list.At(at)
		}
		return value.Null
	default:
		return value.Some(list)
	}
}

// elementAt returns the place of an index among that many elements, if it has one.
func elementAt(length int, index int64) (at int, ok bool) {
	if index < 0 {
		index += int64(length)
	}
	return int(index), uint64(index) < uint64(length)
}

func (m Member) lookUp(entries value.List) value.Cell {
	for i, key := range entries.All() {
		if i%2 == 0 && !m.Sought.Null && key == m.Sought {
			return entries.At(i + 1)
		}
	}
	return value.Null
}

func (m Member) position(array value.List) int64 {
	for i, element := range array.All() {
		if element == m.Sought {
			return int64(i) + 1
		}
	}
	return 0
}

func (m Member) contains(array value.List) value.Cell {
	const no, yes = "\x00", "\x01"
	switch {
	case m.Sought.Null:
		return value.Null
	case m.position(array) > 0:
		return value.Some(yes)
	default:
		return value.Cell{V: no, Null: Member{Sought: value.Null}.position(array) > 0}
	}
}

// descend follows a path for as long as it leads through structs that are not NULL.
func descend(c value.Cell, t *types.Type, path []int) (_ value.Cell, _ *types.Type, rest []int) {
	for len(path) > 0 && !c.Null && t.Kind == types.StructKind {
		c, t, path = value.List(c.V).At(path[0]), t.Fields[path[0]].Type, path[1:]
	}
	return c, t, path
}

// WithMembers returns a scan that serves the request's Members. If the given one does not, they are taken from whole columns.
func WithMembers(scan Scan, request Request, warden value.Warden) Scan {
	if len(request.Members) == 0 || ServesMembers(scan) {
		return scan
	}
	return memberScan{scan, request, warden}
}

type memberScan struct {
	Scan
	request Request
	warden  value.Warden
}

func (s memberScan) NewReader() Reader {
	r := &memberReader{Reader: s.Scan.NewReader(), request: s.request, wholes: make([]wholeColumn, len(s.request.Columns))}
	r.arena.Warden = s.warden
	r.paths = make([]variant.Path, len(s.request.Members))
	for _, m := range s.request.Members {
		r.wholes[m.Column].Vector = vector.New(s.request.Columns[m.Column].Type)
	}
	return r
}

type memberReader struct {
	Reader
	request Request
	wholes  []wholeColumn
	arena   value.Arena

	paths    []variant.Path // of the members that are parts of variants
	variants variant.Builder
}

// wholeColumn is kept for the batch, since it can be loaded only once. Later rows are among the first.
type wholeColumn struct {
	*vector.Vector // nil for a column with no members
	loaded         bool
}

func (r *memberReader) Next() (int, error) {
	for i := range r.wholes {
		r.wholes[i].loaded = false
	}
	r.arena.Reset()
	return r.Reader.Next()
}

func (r *memberReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	member := Member{Column: column}
	if column >= len(r.wholes) {
		member = r.request.Members[column-len(r.wholes)]
	}
	whole := &r.wholes[member.Column]
	if whole.Vector == nil {
		return r.Reader.Load(column, rows, into)
	}
	if !whole.loaded {
		if err := r.Reader.Load(member.Column, rows, whole.Vector); err != nil {
			return err
		}
		whole.loaded = true
	}
	into.Reset()
	if member.Form == VariantPart {
		return r.loadVariantParts(column-len(r.wholes), whole.Vector, rows, into)
	}
	for _, i := range rows {
		into.SetCell(i, member.Of(&r.arena, whole.Cell(i), whole.Type))
	}
	return nil
}
