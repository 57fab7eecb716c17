package parser

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// JSONSchema parses a type in the form that Spark's DataType.json writes. Every member comes out nullable.
func JSONSchema(text string) (*types.Type, error) {
	t, err := typeOfJSON([]byte(text), 0)
	if err != nil {
		return nil, sqlerr.Wrap(err, syntaxError, "in the schema '%s'", excerpt(text))
	}
	return t, nil
}

type nestedJSONType struct {
	Type                            string
	ElementType, KeyType, ValueType json.RawMessage
	Fields                          []struct {
		Name string
		Type json.RawMessage
	}
}

func typeOfJSON(text json.RawMessage, depth int) (*types.Type, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("types nest more than %d deep", maxNesting)
	}
	if bytes.HasPrefix(text, []byte(`"`)) {
		return Type(string(bytes.Trim(text, `"`)))
	}
	var nested nestedJSONType
	err := json.Unmarshal(text, &nested)
	member := func(text json.RawMessage) (t *types.Type) {
		if err == nil {
			t, err = typeOfJSON(text, depth+1)
		}
		return t
	}
	var t *types.Type
	switch {
	case nested.Type == "array":
		t = types.Array(member(nested.ElementType), true)
	case nested.Type == "map":
		t = types.Map(member(nested.KeyType), member(nested.ValueType), true)
	case nested.Type == "struct":
		t = types.Struct()
		for _, f := range nested.Fields {
			t.Fields = append(t.Fields, types.Field{Name: f.Name, Type: member(f.Type), Nullable: true})
		}
	case err == nil:
		err = fmt.Errorf("%q is not array, map or struct", nested.Type)
	}
	return t, err
}
