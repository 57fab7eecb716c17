package json

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// shape is what has been seen at one place in the records. Unlike a type it changes in place, so a record allocates nothing.
type shape struct {
	numbers textfile.Numbers
	scalars textfile.Scalars  // strings and booleans
	element *shape            // of arrays, or nil
	fields  map[string]*shape // of objects, or nil
	// sightings has the last of each member, by its name in lower case if names are folded.
	sightings map[string]*sighting
	// last is the last object that had this member, in any spelling if names are folded. By it a repeat within one is noticed.
	last *sighting
	name string
	// label is its own as a member, and firstLabel that of the first member of the last object. Either may be nil.
	label, firstLabel *label
}

// sighting is the number of an object, and how it spelled a member's name.
type sighting struct {
	object int
	name   string
}

func (s *shape) asArray() *shape {
	if s.element == nil {
		s.element = new(shape)
	}
	return s.element
}

func (s *shape) asObject() {
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
}

func (s *shape) field(name string) *shape {
	f := s.fields[name]
	if f == nil {
		s.asObject()
		f = new(shape)
		s.fields[strings.Clone(name)] = f
	}
	return f
}

func (s *shape) merge(other *shape) {
	s.numbers.Merge(other.numbers)
	s.scalars.Merge(other.scalars)
	if other.element != nil {
		s.asArray().merge(other.element)
	}
	if other.fields != nil {
		s.asObject()
	}
	for name, f := range other.fields {
		s.field(name).merge(f)
	}
}

// fold makes one member, at any depth, of those whose names differ only in case. It has the spelling that sorts first.
func (s *shape) fold() {
	if s.element != nil {
		s.element.fold()
	}
	kept := map[string]*shape{}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		key := strings.ToLower(name)
		if kept[key] == nil {
			kept[key] = s.fields[name]
			continue
		}
		kept[key].merge(s.fields[name])
		delete(s.fields, name)
	}
	for _, f := range s.fields {
		f.fold()
	}
}

// typeOf returns the most specific type that holds all that s has seen, with the NULL type for what it has not.
func (t *table) typeOf(s *shape) *types.Type {
	found := s.scalars.Widen(s.numbers.Type(types.BigInt, t.preferDecimal))
	if s.scalars.Type != nil && found.IsFloating() {
		found = types.String // a number in quotes is read as a decimal, never as a DOUBLE
	}
	if s.element != nil {
		found = textfmt.Widen(found, types.Array(t.typeOf(s.element), true))
	}
	if s.fields != nil {
		var fields []types.Field
		for _, name := range slices.Sorted(maps.Keys(s.fields)) {
			fields = append(fields, types.Field{Name: name, Type: t.typeOf(s.fields[name]), Nullable: true})
		}
		found = textfmt.Widen(found, types.Struct(fields...))
	}
	return found
}

// Schema infers the columns from every record, so that no value can fail to fit later.
func (t *table) Schema(ctx context.Context, listed []files.File) ([]types.Field, error) {
	found, err := t.known.Get(ctx, listed, t.sniff)
	if err == nil {
		err = t.survey(ctx, found)
	}
	if err != nil {
		return nil, err
	}
	var all shape
	for _, f := range found {
		all.merge(f.shape)
	}
	return t.schemaOf(&all, listed[0].Name)
}

// schemaOf returns the columns of records, of which some are in the named file.
func (t *table) schemaOf(records *shape, file string) ([]types.Field, error) {
	if t.foldsNames {
		records.fold()
	}
	record := t.newInferrer().Settle(t.typeOf(records))
	if record == nil || record.Kind != types.StructKind {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s has no object with members to take columns from", file)
	}
	return record.Fields, checkNames(record.Fields, file)
}

// checkNames refuses members that differ only in case, as Spark does at any depth.
func checkNames(columns []types.Field, file string) error {
	clash, found := errors.AsType[*sqlerr.Error](names.Check(columns, "the members of "+file))
	if !found {
		return nil
	}
	return clash.Suggest("declare the table's columns: a MAP keeps the keys of an object apart, and the option `ignoreCase` reads both as one")
}

func (t *table) newInferrer() *jsonfmt.Inferrer {
	inferrer, _ := jsonfmt.NewInferrer(textfile.OptionsOf(t.options)) // newTable has checked the options
	return inferrer
}

// survey finds the shapes of the files that have not been surveyed.
func (t *table) survey(ctx context.Context, found []*file) error {
	t.surveying.Lock()
	defer t.surveying.Unlock()
	found = slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.shape != nil })
	totals := make([]shape, len(found))
	newWorker := func() func(*file, textfile.Block) (*shape, error) { return t.newSurveyor(ctx).block }
	merge := func(file int, records *shape) { totals[file].merge(records) }
	if err := textfile.Survey(ctx, found, newWorker, merge); err != nil {
		return err
	}
	for i, f := range found {
		f.shape = &totals[i]
	}
	return nil
}

// surveyor finds the shapes of blocks for one worker.
type surveyor struct {
	*table
	inferrer *jsonfmt.Inferrer
	parser   jsonfmt.Parser
	batch    textfile.Batch
	objects  int
	// repeated is a name that some object has twice, or nil.
	repeated *names.Clash
}

func (t *table) newSurveyor(ctx context.Context) *surveyor {
	s := &surveyor{table: t, inferrer: t.newInferrer(), parser: jsonfmt.Parser{Syntax: t.syntax}}
	s.parser.Limits = &s.batch.Arena
	s.batch.Warden = memory.WardenOf(ctx)
	s.batch.Lenient = t.Mode != textfmt.FailFast
	s.batch.Begin(fn.Settings{Zone: time.UTC})
	return s
}

// member notes that the object with that number, which has the shape parent, has a member, and returns the member's shape.
func (s *surveyor) member(parent *shape, object int, name string, of *shape) *shape {
	if of.last == nil {
		of.name = strings.Clone(name)
		of.last = parent.sightingOf(of.name, s.foldsNames)
	}
	if of.last.object == object {
		s.repeated = &names.Clash{First: of.last.name, Second: of.name}
	}
	*of.last = sighting{object, of.name}
	return of
}

func (s *shape) sightingOf(name string, foldsNames bool) *sighting {
	if foldsNames {
		name = strings.ToLower(name)
	}
	if s.sightings == nil {
		s.sightings = map[string]*sighting{}
	}
	if s.sightings[name] == nil {
		s.sightings[name] = new(sighting)
	}
	return s.sightings[name]
}

func (s *surveyor) block(f *file, block textfile.Block) (*shape, error) {
	records, columns := new(shape), []*shape(nil)
	w := s.newWalker(&s.batch.Arena, func(name string) int {
		columns = append(columns, new(shape))
		return len(columns) - 1
	})
	w.surveyor = s
	w.begin(f, block)
	s.batch.Block = block
	for found, fault := w.next(); found; found, fault = w.next() {
		if fault != nil {
			if err := w.reject(&s.batch, 0, fault); err != nil {
				return records, err
			}
			if s.Mode == textfmt.Permissive {
				records.field(s.CorruptColumn).scalars.Add(types.String)
			}
		}
		s.objects++
		record := s.objects
		for _, m := range w.members {
			// A key may have been seen only in a record that then proved malformed, so it joins the rest only now.
			if column := columns[m.key.column]; column.isNew() {
				records.asObject()
				records.fields[m.key.name] = column
			}
			w.observe(s.member(records, record, m.key.name, columns[m.key.column]), m)
		}
		if s.repeated != nil {
			return records, s.repeated.In("the record at " + block.Place(int(w.record.Start)))
		}
	}
	return records, nil
}

func (s *shape) isNew() bool {
	return s.scalars.Type == nil && !s.numbers.Seen() && s.element == nil && s.fields == nil
}

func (s *surveyor) observe(into *shape, text string) { s.observeAt(into, text, 0) }

// shallow is the depth to which plain JSON is walked with no tree. Each level passes over the text once more.
const shallow = 4

func (s *surveyor) observeAt(into *shape, text string, depth int) {
	if into.scalars.Type == types.String || into.numbers.Covers(text, true) || text == "null" {
		return
	}
	if depth < shallow && s.observeMembers(into, text, depth) {
		return
	}
	if !s.scalarsAsStrings && into.numbers.Add(text) {
		return
	}
	n, _ := s.parser.Parse(text) // the walker has checked it
	s.observeNode(into, n)
}

// observeMembers is false unless text is an array or an object in plain JSON. To observe a member twice does no harm.
func (s *surveyor) observeMembers(into *shape, text string, depth int) bool {
	switch text[0] {
	case '[':
		element := into.asArray()
		return jsonfmt.EachElement(text, func(e string) { s.observeAt(element, e, depth+1) })
	case '{':
		into.asObject()
		s.objects++
		object := s.objects
		return jsonfmt.EachMember(text, func(name, member string) {
			s.observeAt(s.member(into, object, name, into.field(name)), member, depth+1)
		})
	default:
		return false
	}
}

func (s *surveyor) observeNode(into *shape, n jsonfmt.Node) {
	switch kind := n.Kind(); {
	case kind == jsonfmt.Null, into.scalars.Type == types.String:
	case kind == jsonfmt.Array:
		element := into.asArray()
		for e := range n.Elements() {
			s.observeNode(element, e)
		}
	case kind == jsonfmt.Object:
		into.asObject()
		s.objects++
		object := s.objects
		for name, member := range n.Members() {
			s.observeNode(s.member(into, object, name, into.field(name)), member)
		}
	case kind == jsonfmt.String && n.Text() != "":
		s.batch.Reset()
		into.scalars.Add(s.inferrer.TypeOfString(&s.batch.Context, n.Text()))
	case kind == jsonfmt.String, s.scalarsAsStrings: // Spark passes over "", and then cannot read it as a number
		into.scalars.Add(types.String)
	case kind == jsonfmt.Bool:
		into.scalars.Add(types.Boolean)
	case !into.numbers.Add(n.Text()):
		into.numbers.AddNonFinite()
	}
}
