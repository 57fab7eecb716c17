package jsonfn

import (
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Get returns what path matches in json, or NULL if either is malformed or nothing matches.
// A path is $ and then steps: .name, ['name'], [0] or [*].
//
//sql:func $get_json_object(json string, path string) string
func Get(cx *fn.Context, text, pathText string) (string, bool) {
	path, _ := paths.Get(cx, pathText)
	if path.Find(text) {
		return path.Found(&cx.Arena, 0, func() *json.Parser { return parser(cx) })
	}
	return path.Match(&cx.Arena, 0, parse(cx, text))
}

// GetAll returns a struct of what each of the paths, none of which is NULL, matches in json.
//
//sql:func $get_json_objects(json string, paths any) ?
func GetAll(cx *fn.Context, text string, pathTexts value.List) value.List {
	set, _ := pathSets.Get(cx, string(pathTexts))
	if set.Find(text) {
		return allFound(cx, set)
	}
	root, row := parse(cx, text), cx.NewList()
	for i := range set.Len() {
		row.Add(cell(set.Match(&cx.Arena, i, root)))
	}
	return cx.KeepList(&row)
}

func allFound(cx *fn.Context, set *json.PathSet) value.List {
	var few [8]value.Cell
	cells := few[:0]
	for i := range set.Len() {
		cells = append(cells, cell(set.Found(&cx.Arena, i, func() *json.Parser { return parser(cx) })))
	}
	return cx.ListOf(cells)
}

func cell(text string, found bool) value.Cell { return value.Cell{V: value.Packed(text), Null: !found} }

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

// Members is json_tuple for an array of names, none of which is NULL or empty. If json is an array, every field is NULL.
//
//sql:func $json_members(json string, names any) ?
func Members(cx *fn.Context, text string, names value.List) (value.List, bool) {
	set, _ := memberSets.Get(cx, string(names))
	if set.Find(text) {
		return allFound(cx, set), true
	}
	var few [8]value.Opt[string]
	wanted := few[:0]
	for _, name := range names.All() {
		wanted = append(wanted, value.Opt[string]{V: string(name.V)})
	}
	return Tuple(cx, text, wanted...)
}

// ArrayLength returns the number of elements of a JSON array, or NULL if json is not one.
//
//sql:func $json_array_length(json string) int
func ArrayLength(cx *fn.Context, text string) (length int32, ok bool) {
	if json.EachElement(text, func(string) { length++ }) {
		return length, true
	}
	return lengthOf(parse(cx, text))
}

func lengthOf(root json.Node) (length int32, ok bool) {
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
	keys := cx.NewList()
	isPlain := json.EachMember(text, func(name, _ string) { keys.Add(value.Some(name)) })
	if plainKeys := cx.KeepList(&keys); isPlain {
		return plainKeys, true
	}
	return keysOf(cx, parse(cx, text))
}

func keysOf(cx *fn.Context, root json.Node) (value.List, bool) {
	if root == nil || root.Kind() != json.Object {
		return "", false
	}
	keys := cx.NewList()
	for name := range root.Members() {
		keys.Add(value.Some(name))
	}
	return cx.KeepList(&keys), true
}

// paths prepares one path, pathSets a packed array of them, and memberSets one of names.
var (
	paths      = fn.Cache[*json.PathSet]{Prepare: func(text string) (*json.PathSet, error) { return json.NewPathSet(text), nil }}
	pathSets   = byTexts(json.NewPathSet)
	memberSets = byTexts(json.NewMemberSet)
)

func byTexts(prepare func(...string) *json.PathSet) *fn.Cache[*json.PathSet] {
	return &fn.Cache[*json.PathSet]{Prepare: func(packed string) (*json.PathSet, error) {
		var texts []string
		for _, c := range value.List(packed).All() {
			texts = append(texts, string(c.V))
		}
		return prepare(texts...), nil
	}}
}

// parsers holds each worker's parser, which allows what Hive's JSON functions did.
var parsers = fn.Cache[*json.Parser]{Prepare: func(string) (*json.Parser, error) {
	return &json.Parser{Syntax: json.Syntax{SingleQuotes: true, ControlChars: true}}, nil
}}

func parser(cx *fn.Context) *json.Parser {
	p, _ := parsers.Get(cx, "")
	p.Limits = &cx.Arena
	return p
}

// parse returns nil if text is not JSON, which these functions answer with NULL.
func parse(cx *fn.Context, text string) json.Node {
	root, _ := parser(cx).Parse(text)
	return root
}
