package sparktype

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Spark's JSON calls a collated string in a field just "string", so that older readers can take it. The field's metadata has
// the collation under the path to the string, as in {"tags.element": "icu.UNICODE"}. A [Type] has it in its Name.

// CollationsKey is their key in the metadata.
const CollationsKey = "__COLLATIONS"

const collatedPrefix = "string collate "

// collatedNamed returns the string type with that name, or nil.
func collatedNamed(name string) *types.Type {
	collation, isCollated := strings.CutPrefix(name, collatedPrefix)
	spec, err := collations.Parse(collation)
	if !isCollated || err != nil {
		return nil
	}
	return types.Collated(spec.Collation())
}

// renamed returns t with rename applied to each name in it that is not within a field of its own.
func (t *Type) renamed(path string, rename func(path, name string) string) *Type {
	if t == nil {
		return nil
	}
	changed := *t
	changed.ElementType = t.ElementType.renamed(path+".element", rename)
	changed.KeyType = t.KeyType.renamed(path+".key", rename)
	changed.ValueType = t.ValueType.renamed(path+".value", rename)
	if t.Kind == "" {
		changed.Name = rename(path, t.Name)
	}
	return &changed
}

// withCollationsInTypes moves them from the metadata of a field that has been read.
func (f Field) withCollationsInTypes() (Field, error) {
	noted := f.Metadata.Other[CollationsKey]
	if noted == nil {
		return f, nil
	}
	var byPath map[string]string
	if err := json.Unmarshal(noted, &byPath); err != nil {
		return f, fmt.Errorf("the metadata %s: %w", CollationsKey, err)
	}
	delete(f.Metadata.Other, CollationsKey)
	f.Type = f.Type.renamed(f.Name, func(path, name string) string {
		if _, collation, ok := strings.Cut(byPath[path], "."); ok && name == "string" {
			return collatedPrefix + collation
		}
		return name
	})
	return f, nil
}

// withCollationsInMetadata is the inverse, for a field that is to be written.
func (f Field) withCollationsInMetadata() (Field, error) {
	byPath := map[string]string{}
	f.Type = f.Type.renamed(f.Name, func(path, name string) string {
		collation, isCollated := strings.CutPrefix(name, collatedPrefix)
		switch {
		case !isCollated:
			return name
		case strings.HasPrefix(collation, "UTF8_"):
			byPath[path] = "spark." + collation
		default:
			byPath[path] = "icu." + collation
		}
		return "string"
	})
	if len(byPath) == 0 {
		return f, nil
	}
	noted, err := json.Marshal(byPath)
	other := map[string]json.RawMessage{CollationsKey: noted}
	maps.Copy(other, f.Metadata.Other)
	f.Metadata.Other = other
	return f, err
}
