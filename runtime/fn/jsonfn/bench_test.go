package jsonfn

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func BenchmarkFunctions(b *testing.B) {
	const text = `{"id":4711,"user":{"name":"Ada Lovelace","age":36},"tags":["red","green"],"price":12.5,"ok":true}`
	record := types.Struct(types.Field{Name: "id", Type: types.BigInt}, types.Field{Name: "price", Type: types.Double},
		types.Field{Name: "tags", Type: types.Array(types.String, true)})
	three := value.ListOf(value.Some("$.id"), value.Some("$.user.name"), value.Some("$.tags[1]"))
	two := value.ListOf(value.Some("id"), value.Some("price"))
	row, _, _ := From(new(fn.Context), record, text, "")
	for name, call := range map[string]func(cx *fn.Context){
		"get":      func(cx *fn.Context) { Get(cx, text, "$.user.name") },
		"wildcard": func(cx *fn.Context) { Get(cx, text, "$.tags[*]") },
		"three":    func(cx *fn.Context) { GetAll(cx, text, three) },
		"tuple":    func(cx *fn.Context) { Members(cx, text, two) },
		"from":     func(cx *fn.Context) { _, _, _ = From(cx, record, text, "") },
		"to":       func(cx *fn.Context) { _, _ = To(cx, row, record, "") },
		"tree":     func(cx *fn.Context) { parse(cx, text) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for cx := new(fn.Context); b.Loop(); cx.Reset() {
				call(cx)
			}
		})
	}
}
