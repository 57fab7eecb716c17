package xml

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Decoder reads records for one worker.
type Decoder struct {
	textfmt.Recovery
	dialect
	times textfmt.TimeReader
	// wildcard names the field that takes the elements which no other does.
	wildcard                            string
	trims, skipsAttributes, dropsPrefix bool
	infersTypes, prefersDecimal         bool

	tree    Tree
	fields  map[*types.Type]map[string]int
	builder variant.Builder
}

// NewDecoder reads the options of from_xml and schema_of_xml.
func NewDecoder(o *textfmt.Options) (*Decoder, error) {
	o.Set("dateFormat", o.Text("dateFormat", "yyyy-MM-dd")) // unlike in JSON and CSV, a date is not read as by a cast
	d := &Decoder{
		Recovery: textfmt.NewRecovery(o), dialect: dialectOf(o), times: textfmt.NewTimeReader(o),
		wildcard:        o.Text("wildcardColName", "xs_any"),
		trims:           o.Flag("ignoreSurroundingSpaces", true),
		skipsAttributes: o.Flag("excludeAttribute", false),
		dropsPrefix:     o.Flag("ignoreNamespace", false),
		infersTypes:     o.Flag("inferSchema", true),
		prefersDecimal:  o.Flag("prefersDecimal", false),
		fields:          map[*types.Type]map[string]int{},
	}
	return d, o.Err()
}

// CheckReadable fails if XML cannot be read as type t.
func CheckReadable(t *types.Type) error {
	switch {
	case t.Contains(func(t *types.Type) bool { return t.Kind == types.MapKind && t.Key.Kind != types.StringKind }):
		return sqlerr.New("DATATYPE_MISMATCH.INVALID_XML_MAP_KEY_TYPE", "the keys of a map that is read from XML must be STRING: %s", t.SQL())
	case t.Contains(func(t *types.Type) bool { return t.Kind == types.TimeKind }):
		return sqlerr.New("UNSUPPORTED_TIME_TYPE", "XML cannot be read as TIME").Suggest("read a STRING, and cast it")
	default:
		return nil
	}
}

// Decode reads the outermost element of text as a struct or a variant. As in Spark, a value that does not fit its type
// ends the reading: the result has the fields before it.
func (d *Decoder) Decode(cx *fn.Context, text string, t *types.Type) (value.Cell, error) {
	if err := d.tree.ParseRecord(cx, text); err != nil {
		return value.Null, err
	}
	if t.Kind == types.VariantKind {
		return d.variantOf(cx, recordRoot)
	}
	row := make([]slot, len(t.Fields))
	fault := d.readAttributes(cx, recordRoot, t, row)
	if fault != nil {
		return value.Null, fault
	}
	fault = d.readChildren(cx, recordRoot, t, row)
	if corrupt := d.CorruptField(t); corrupt >= 0 {
		row[corrupt] = slot{}
	}
	return structOf(cx, row), fault
}

// slot is a field that is being read.
type slot struct {
	cell     value.Cell
	isSet    bool
	elements []value.Cell // of an array
}

func structOf(cx *fn.Context, row []slot) value.Cell {
	for i, s := range row { // before the list of fields is begun
		if s.elements != nil {
			row[i].cell = value.Some(cx.ListOf(s.elements))
		} else if !s.isSet {
			row[i].cell = value.Null
		}
	}
	fields := cx.NewList()
	for _, s := range row {
		fields.Add(s.cell)
	}
	return value.Some(cx.KeepList(&fields))
}

// fieldNamed returns the index of the field that has the name, in the same case if one does, or -1.
func (d *Decoder) fieldNamed(t *types.Type, name string) int {
	indexes := d.fields[t]
	if indexes == nil {
		indexes = map[string]int{}
		for i, f := range slices.Backward(t.Fields) {
			indexes[strings.ToLower(f.Name)] = i
		}
		for i, f := range slices.Backward(t.Fields) {
			indexes[f.Name] = i
		}
		d.fields[t] = indexes
	}
	if i, ok := indexes[name]; ok {
		return i
	}
	if i, ok := indexes[strings.ToLower(name)]; ok {
		return i
	}
	return -1
}

// nameOf returns the name of the field that a node is for.
func (d *Decoder) nameOf(n *Node) string {
	name := n.Name
	if d.dropsPrefix {
		name = n.LocalName()
	}
	switch n.Kind {
	case Text:
		return d.valueTag
	case Attribute:
		return d.attributePrefix + name
	default:
		return name
	}
}

func (d *Decoder) attributes(element int32) []Node {
	if d.skipsAttributes {
		return nil
	}
	return d.tree.attributes(element)
}

// members yields the attributes, the elements and the text of an element, each with the name of its field.
func (d *Decoder) members(element int32) iter.Seq2[string, int32] {
	return func(yield func(string, int32) bool) {
		attributes := d.attributes(element)
		for i := range attributes {
			if !yield(d.nameOf(&attributes[i]), element+1+int32(i)) {
				return
			}
		}
		for index, child := range d.tree.children(element) {
			if !child.isBlank() && !yield(d.nameOf(child), index) {
				return
			}
		}
	}
}

func (d *Decoder) readAttributes(cx *fn.Context, element int32, t *types.Type, row []slot) error {
	attributes := d.attributes(element)
	for i := range attributes {
		field := d.fieldNamed(t, d.nameOf(&attributes[i]))
		if field < 0 {
			continue
		}
		cell, fault := d.scalar(cx, attributes[i].Text, t.Fields[field].Type)
		if fault != nil {
			return inField(t.Fields[field], fault)
		}
		row[field] = slot{cell: cell, isSet: true}
	}
	return nil
}

func inField(f types.Field, fault error) error {
	return fmt.Errorf("in %s, %w", types.QuoteName(f.Name), fault)
}

func (d *Decoder) readChildren(cx *fn.Context, element int32, t *types.Type, row []slot) error {
	for index, child := range d.tree.children(element) {
		if child.isBlank() {
			continue
		}
		field := d.fieldNamed(t, d.nameOf(child))
		if field < 0 && child.Kind == Element {
			field = d.fieldNamed(t, d.wildcard)
		}
		if field < 0 {
			continue
		}
		if fault := d.readInto(cx, index, t.Fields[field].Type, &row[field]); fault != nil {
			return inField(t.Fields[field], fault)
		}
	}
	return nil
}

// readInto adds a child to an array, or lets it replace any earlier value of another type.
func (d *Decoder) readInto(cx *fn.Context, child int32, t *types.Type, into *slot) (fault error) {
	isRepeated := t.Kind == types.ArrayKind
	if isRepeated {
		t = t.Elem
	}
	var cell value.Cell
	if t.Kind == types.StructKind && d.tree.Nodes[child].Kind == Element {
		cell, fault = d.object(cx, child, t)
	} else {
		cell, fault = d.value(cx, child, t, !isRepeated)
	}
	switch {
	case fault != nil:
	case isRepeated:
		into.elements = append(into.elements, cell)
	default:
		*into = slot{cell: cell, isSet: true}
	}
	return fault
}

// object reads an element as a struct. An attribute overrules a child of the same name.
func (d *Decoder) object(cx *fn.Context, element int32, t *types.Type) (value.Cell, error) {
	row := make([]slot, len(t.Fields))
	if fault := d.readChildren(cx, element, t, row); fault != nil {
		return value.Null, fault
	}
	if fault := d.readAttributes(cx, element, t, row); fault != nil {
		return value.Null, fault
	}
	return structOf(cx, row), nil
}

// value reads any node. Spark gives a map its attributes only where it is directly a field, and a struct within a map none.
func (d *Decoder) value(cx *fn.Context, node int32, t *types.Type, isField bool) (value.Cell, error) {
	if n := &d.tree.Nodes[node]; n.Kind != Element {
		return d.scalar(cx, n.Text, t)
	}
	text, isText := d.tree.onlyText(node)
	switch {
	case t.Kind == types.VariantKind:
		return d.variantOf(cx, node)
	case t.Kind == types.StringKind && !isText:
		return d.scalar(cx, cx.Keep(d.tree.appendContent(cx.Buffer(), node)), t)
	case t.Kind == types.StringKind:
		return d.scalar(cx, text, t)
	case t.Kind == types.StructKind && (!isText || text != ""):
		row := make([]slot, len(t.Fields))
		fault := d.readChildren(cx, node, t, row)
		return structOf(cx, row), fault
	case isText && strings.Trim(text, Space) == "":
		return value.Null, nil
	case isText:
		return d.scalar(cx, text, t)
	case t.Kind == types.MapKind && d.startsWithElement(node):
		return d.entries(cx, node, t, isField)
	default:
		return value.Null, &textfmt.Mismatch{Text: string(d.tree.appendContent(nil, node)), Type: t}
	}
}

func (d *Decoder) startsWithElement(element int32) bool {
	first := &d.tree.Nodes[d.tree.FirstChild(element)]
	return first.Kind == Element || first.isBlank()
}

// entries reads an element as a map, in which the last value of a key counts.
func (d *Decoder) entries(cx *fn.Context, element int32, t *types.Type, withAttributes bool) (value.Cell, error) {
	var cells []value.Cell
	places := map[string]int{}
	for key, member := range d.members(element) {
		if !withAttributes && d.tree.Nodes[member].Kind == Attribute {
			continue
		}
		cell, fault := d.value(cx, member, t.Elem, false)
		if fault != nil {
			return value.Null, fault
		}
		if place, isRepeat := places[key]; isRepeat {
			cells[place] = cell
			continue
		}
		cells = append(cells, value.Some(key), cell)
		places[key] = len(cells) - 1
	}
	return value.Some(cx.ListOf(cells)), nil
}
