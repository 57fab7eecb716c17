package sparktype

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

// maxDepth is how deep types may lie within each other. Each level reads its text again.
const maxDepth = 1000

// typeJSON is the object of a type that has members, each of which is an M. Spark wants all the keys of its kind, and no others.
type typeJSON[M any] struct {
	Kind              string         `json:"type"`
	ElementType       M              `json:"elementType,omitzero"`
	ContainsNull      *bool          `json:"containsNull,omitzero"`
	KeyType           M              `json:"keyType,omitzero"`
	ValueType         M              `json:"valueType,omitzero"`
	ValueContainsNull *bool          `json:"valueContainsNull,omitzero"`
	Fields            []fieldJSON[M] `json:"fields,omitzero"`
}

type fieldJSON[M any] struct {
	Name     string   `json:"name"`
	Type     M        `json:"type"`
	Nullable *bool    `json:"nullable"`
	Metadata Metadata `json:"metadata"`
}

// Parse reads a type as Spark's DataType.json writes it. A member that does not say whether it may be NULL may be.
func Parse(text string) (*Type, error) { return parse([]byte(text), 0) }

func parse(text json.RawMessage, depth int) (*Type, error) {
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("types nest more than %d deep", maxDepth)
	case len(text) == 0, string(text) == "null":
		return nil, errors.New("a type is missing")
	case text[0] == '"':
		t := &Type{}
		err := json.Unmarshal(text, &t.Name)
		return t, err
	}
	var object typeJSON[json.RawMessage]
	if err := json.Unmarshal(text, &object); err != nil {
		return nil, err
	}
	return parseMembers(object, depth+1)
}

func parseMembers(object typeJSON[json.RawMessage], depth int) (_ *Type, err error) {
	t := &Type{Kind: object.Kind}
	switch t.Kind {
	case Array:
		t.ContainsNull = trueIfAbsent(object.ContainsNull)
		t.ElementType, err = parse(object.ElementType, depth)
	case Map:
		t.ValueContainsNull = trueIfAbsent(object.ValueContainsNull)
		t.KeyType, err = parse(object.KeyType, depth)
		if err != nil {
			return nil, err
		}
		t.ValueType, err = parse(object.ValueType, depth)
	case Struct:
		for _, f := range object.Fields {
			member, err := parse(f.Type, depth)
			if err != nil {
				return nil, err
			}
			field, err := Field{Name: f.Name, Type: member, Nullable: trueIfAbsent(f.Nullable), Metadata: f.Metadata}.withCollationsInTypes()
			if err != nil {
				return nil, err
			}
			t.Fields = append(t.Fields, field)
		}
	case "":
		err = errors.New(`an object has no "type"`)
	}
	return t, err
}

func trueIfAbsent(flag *bool) bool { return flag == nil || *flag }

// MarshalJSON is the inverse of [Parse].
func (t *Type) MarshalJSON() ([]byte, error) {
	object := typeJSON[*Type]{Kind: t.Kind, ElementType: t.ElementType, KeyType: t.KeyType, ValueType: t.ValueType}
	switch t.Kind {
	case "":
		return json.Marshal(t.Name)
	case Array:
		object.ContainsNull = &t.ContainsNull
	case Map:
		object.ValueContainsNull = &t.ValueContainsNull
	case Struct:
		object.Fields = make([]fieldJSON[*Type], len(t.Fields))
		for i, field := range t.Fields {
			f, err := field.withCollationsInMetadata()
			if err != nil {
				return nil, err
			}
			object.Fields[i] = fieldJSON[*Type]{Name: f.Name, Type: f.Type, Nullable: &f.Nullable, Metadata: f.Metadata}
		}
	default:
		return nil, Unsupported(t.Kind)
	}
	return json.Marshal(object)
}

// note is a key of the metadata that has a field of its own.
type note struct {
	key  string
	text *string
}

func (m *Metadata) notes() []note {
	return []note{
		{"comment", &m.Comment},
		{"CURRENT_DEFAULT", &m.Default},
		{"EXISTS_DEFAULT", &m.Missing},
		{"__CHAR_VARCHAR_TYPE_STRING", &m.WithLengths},
	}
}

// UnmarshalJSON keeps every key.
func (m *Metadata) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, &m.Other); err != nil {
		return err
	}
	for _, n := range m.notes() {
		value, present := m.Other[n.key]
		if !present {
			continue
		}
		if err := json.Unmarshal(value, n.text); err != nil {
			return fmt.Errorf("the metadata %s: %w", n.key, err)
		}
		delete(m.Other, n.key)
	}
	return nil
}

// MarshalJSON leaves out the notes that are empty.
func (m Metadata) MarshalJSON() ([]byte, error) {
	all := map[string]json.RawMessage{}
	maps.Copy(all, m.Other)
	for _, n := range m.notes() {
		if *n.text == "" {
			continue
		}
		value, err := json.Marshal(n.text)
		if err != nil {
			return nil, err
		}
		all[n.key] = value
	}
	return json.Marshal(all)
}
