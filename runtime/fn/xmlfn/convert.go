// Package xmlfn is the SQL functions on XML text.
package xmlfn

import (
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	decoders = textfmt.ByOptions(xml.NewDecoder)
	encoders = textfmt.ByOptions(xml.NewEncoder)
)

// From reads text as a value of the result's type.
//
//sql:func $from_xml(text string, options any) ? +stable
func From(cx *fn.Context, t *types.Type, text string, options value.List) (value.Packed, bool, error) {
	decoder, err := decoders.Get(cx, string(options))
	if err != nil {
		return "", false, err
	}
	c, fault := decoder.Decode(cx, text, t)
	switch {
	case fault == nil:
	case t.Kind == types.VariantKind: // which has no place for a malformed record, in any mode
		err = errMalformed(text, fault)
	default:
		c, err = decoder.Recover(cx, t, text, c, fault)
	}
	return c.V, !c.Null, err
}

func errMalformed(text string, fault error) error {
	return sqlerr.Wrap(fault, textfmt.Malformed, "%s is not XML", textfmt.Excerpt(text))
}

// To returns value as XML.
//
//sql:func $to_xml(value any, options any) string +stable
func To(cx *fn.Context, v value.Packed, t *types.Type, options value.List) (string, error) {
	encoder, err := encoders.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	text, err := encoder.Append(cx, cx.Buffer(), v, t)
	if !encoder.IsIndented() { // as in Spark
		text = append(text, '\n')
	}
	return cx.Keep(text), err
}

// SchemaOf returns the type of text, in DDL.
//
//sql:func $schema_of_xml(text string, options any) string +stable
func SchemaOf(cx *fn.Context, text string, options value.List) (string, error) {
	decoder, err := decoders.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	t, fault := decoder.Infer(cx, text)
	if fault != nil && decoder.Mode == textfmt.FailFast {
		return "", errMalformed(text, fault)
	}
	if fault != nil {
		t = types.Struct(types.Field{Name: decoder.CorruptColumn, Type: types.String})
	}
	return t.SQL(), nil
}
