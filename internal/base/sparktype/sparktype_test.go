package sparktype

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestASchemaIsWrittenAsItWasRead(t *testing.T) {
	const text = `{"type":"struct","fields":[` +
		`{"name":"id","type":"long","nullable":false,"metadata":{"comment":"the key","delta.columnMapping.id":7}},` +
		`{"name":"tags","type":{"type":"map","keyType":"string","valueType":` +
		`{"type":"array","elementType":"decimal(12,2)","containsNull":false},"valueContainsNull":true},"nullable":true,"metadata":{}},` +
		`{"name":"none","type":{"type":"struct","fields":[]},"nullable":true,"metadata":{}}]}`
	schema, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	id := schema.Fields[0]
	if id.Nullable || id.Metadata.Comment != "the key" || string(id.Metadata.Other["delta.columnMapping.id"]) != "7" {
		t.Errorf("the first field is %+v", id)
	}
	if again, err := json.Marshal(schema); err != nil || string(again) != text {
		t.Errorf("it was written as %s: %v", again, err)
	}
	const want = "struct<id:bigint,tags:map<string,array<decimal(12,2)>>,none:struct<>>"
	if resolved, err := schema.Resolve(); err != nil || resolved.String() != want {
		t.Errorf("it resolves to %v: %v", resolved, err)
	}
}

func TestWhatCannotBeHeldIsRefused(t *testing.T) {
	const collated = `{"type":"struct","fields":[{"name":"s","type":"string","metadata":{"__COLLATIONS":{"s":"icu.klingon"}}}]}`
	tooDeep := strings.Repeat(`{"type":"array","elementType":`, maxDepth+1) + `"long"` + strings.Repeat("}", maxDepth+1)
	for text, want := range map[string]string{
		`"geometry"`:       "the type geometry is not supported",
		`{"type":"udt"}`:   "the type udt is not supported",
		`{"type":"array"}`: "a type is missing",
		`{}`:               `an object has no "type"`,
		collated:           "the type string collate klingon is not supported",
		tooDeep:            "types nest more than 1000 deep",
	} {
		schema, err := Parse(text)
		if err == nil {
			_, err = schema.Resolve()
		}
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
