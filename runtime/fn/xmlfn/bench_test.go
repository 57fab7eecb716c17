package xmlfn

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var orders = [...]string{
	`<order id="17"><customer>Ida Berg</customer><day>2026-03-01</day><item sku="a-1">2</item><item sku="b-7">5</item><total>19.90</total></order>`,
	`<order id="18"><customer>Ola Dahl</customer><day>2026-03-02</day><item sku="c-2">1</item><item sku="d-4">3</item><total>7.25</total></order>`,
}

func BenchmarkXML(b *testing.B) {
	order := types.Struct(types.Field{Name: "_id", Type: types.Int}, types.Field{Name: "customer", Type: types.String},
		types.Field{Name: "item", Type: types.Array(types.Int, true)}, types.Field{Name: "total", Type: types.Double})
	row, _, _ := From(new(fn.Context), order, orders[0], "")
	for name, call := range map[string]func(cx *fn.Context, text string) error{
		"xpath": func(cx *fn.Context, text string) error {
			_, _, err := String(cx, text, "order/item[@sku = 'b-7']")
			return err
		},
		"from": func(cx *fn.Context, text string) error {
			_, _, err := From(cx, order, text, "")
			return err
		},
		"to": func(cx *fn.Context, _ string) error {
			_, err := To(cx, row, order, "")
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			cx := new(fn.Context)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				cx.Reset()
				if err := call(cx, orders[i%len(orders)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
