package gotype

import (
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// variantText makes the codec between a VARIANT and its JSON, in a string or in bytes.
func (c *Codec) variantText() {
	if c.shape.Form == String {
		c.Encode = func(_ *fn.Context, from unsafe.Pointer) (value.Cell, error) { return variantOf(*(*string)(from)) }
		c.set = setTo(func(cx *fn.Context, v value.Packed) (string, error) {
			text, err := jsonOf(cx, v)
			return value.View(text), err
		})
		return
	}
	c.Encode = func(_ *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		return variantOf(string(*(*[]byte)(from)))
	}
	c.set = setTo(jsonOf)
}

func variantOf(text string) (value.Cell, error) {
	if variant.Linked.ParseJSON == nil {
		return value.Null, errVariantNotLinked()
	}
	packed, err := variant.Linked.ParseJSON(text)
	if err != nil {
		return value.Null, sqlerr.Wrap(err, Mismatch, "a VARIANT cannot be made of %.60q", text)
	}
	return value.Some(packed), nil
}

// jsonOf returns bytes that are the caller's.
func jsonOf(cx *fn.Context, v value.Packed) ([]byte, error) {
	if variant.Linked.AppendJSON == nil {
		return nil, errVariantNotLinked()
	}
	return variant.Linked.AppendJSON(nil, string(v), cx.Zone)
}

func errVariantNotLinked() error {
	return sqlerr.New("UNSUPPORTED_FEATURE", "this program cannot convert a VARIANT").Suggest(`import _ "%sfn/jsonfn"`, runtimePath)
}
