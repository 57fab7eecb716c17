package jsonfn

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Get returns what path matches in json, or NULL if either is malformed or nothing matches.
// A path is $ and then steps: .name, ['name'], [0] or [*].
//
//sql:func $get_json_object(json string, path string) string
func Get(cx *fn.Context, text, pathText string) (string, bool) {
	path, _ := paths.Get(cx, pathText)
	root := parse(cx, text)
	if path == nil || root == nil {
		return "", false
	}
	matches, found := path.Append(cx.Buffer(), root)
	return cx.Keep(matches), found
}

// Tuple returns a struct of the named members of a JSON object, as strings.
//
//sql:func $json_tuple(json string, names ...string) ?
func Tuple(cx *fn.Context, text string, names ...value.Opt[string]) (value.List, bool) {
	root := parse(cx, text)
	if root == nil || root.Kind() != json.Object {
		return "", false
	}
	row := cx.NewList()
	for _, wanted := range names {
		c := value.Null
		for name, member := range root.Members() {
			if !wanted.Null && name == wanted.V && member.Kind() != json.Null {
				c = value.Some(member.AsString(&cx.Arena))
			}
		}
		row.Add(c)
	}
	return cx.KeepList(&row), true
}

// ArrayLength returns the number of elements of a JSON array, or NULL if json is not one.
//
//sql:func $json_array_length(json string) int
func ArrayLength(cx *fn.Context, text string) (length int32, ok bool) {
	root := parse(cx, text)
	if root == nil || root.Kind() != json.Array {
		return 0, false
	}
	for range root.Elements() {
		length++
	}
	return length, true
}

// ObjectKeys returns the names of the members of a JSON object, or NULL if json is not one.
//
//sql:func $json_object_keys(json string) array<string>
func ObjectKeys(cx *fn.Context, text string) (value.List, bool) {
	root := parse(cx, text)
	if root == nil || root.Kind() != json.Object {
		return "", false
	}
	keys := cx.NewList()
	for name := range root.Members() {
		keys.Add(value.Some(name))
	}
	return cx.KeepList(&keys), true
}

// paths holds nil for one that is malformed.
var paths = fn.Cache[*json.Path]{Prepare: func(text string) (*json.Path, error) {
	if path, ok := json.ParsePath(text); ok {
		return &path, nil
	}
	return nil, nil
}}

// parsers holds each worker's parser, which allows what Hive's JSON functions did.
var parsers = fn.Cache[*json.Parser]{Prepare: func(string) (*json.Parser, error) {
	return &json.Parser{Syntax: json.Syntax{SingleQuotes: true, ControlChars: true}}, nil
}}

// parse returns nil if text is not JSON, which these functions answer with NULL.
func parse(cx *fn.Context, text string) json.Node {
	parser, _ := parsers.Get(cx, "")
	parser.Limits = &cx.Arena
	root, _ := parser.Parse(text)
	return root
}
