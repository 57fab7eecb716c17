package json

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// readVariant keeps JSON's null as a value. An object that has a name twice is a mismatch.
func (d *Decoder) readVariant(cx *fn.Context, n Node) (value.Cell, bool) {
	packed, err := n.AppendVariant(cx.Buffer(), &d.variants)
	if err != nil {
		d.mismatch(n, types.Variant)
	}
	return value.Some(cx.Keep(packed)), err == nil
}

// plainVariant reads a value that a [Skipper] has taken.
func (d *Decoder) plainVariant(cx *fn.Context, plain string) (value.Cell, bool) {
	d.parser.Limits = &cx.Arena
	n, _ := d.parser.Parse(plain)
	if n == nil {
		return value.Null, false
	}
	return d.readVariant(cx, n)
}

// decodeWhole reads all of a record into the field of t that the option singleVariantColumn names.
func (d *Decoder) decodeWhole(cx *fn.Context, record string, t *types.Type) (partial value.Cell, fault error) {
	whole, fault := d.Member(cx, record, types.Variant)
	if whole.Null {
		return value.Null, fault
	}
	return d.Whole.Row(cx, t, whole), nil
}
