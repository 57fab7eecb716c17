// Package jsonfn is the SQL functions on JSON text.
package jsonfn

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	decoders  = textfmt.ByOptions(json.NewDecoder)
	encoders  = textfmt.ByOptions(newAppenders)
	inferrers = textfmt.ByOptions(json.NewInferrer)
)

// From reads text as a value of the result's type.
//
//sql:func $from_json(text string, options any) ? +stable
func From(cx *fn.Context, t *types.Type, text string, options value.List) (value.Packed, bool, error) {
	decoder, err := decoders.Get(cx, string(options))
	if err != nil {
		return "", false, err
	}
	c, fault := decoder.Decode(cx, text, t)
	if fault != nil {
		c, err = decoder.Recover(cx, t, text, c, fault)
	}
	return c.V, !c.Null, err
}

// To returns value as JSON.
//
//sql:func $to_json(value any, options any) string +stable
func To(cx *fn.Context, v value.Packed, t *types.Type, options value.List) (string, error) {
	appenders, err := encoders.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	return cx.Keep(appenders.of(t)(cx, cx.Buffer(), v)), nil
}

// appenders has an encoder prepared for each type that a query writes with its options.
type appenders struct {
	encoder  *json.Encoder
	types    []*types.Type
	prepared []json.Appender
}

func newAppenders(o *textfmt.Options) (*appenders, error) {
	encoder, err := json.NewEncoder(o)
	return &appenders{encoder: encoder}, err
}

func (a *appenders) of(t *types.Type) json.Appender {
	i := slices.Index(a.types, t)
	if i < 0 {
		i = len(a.types)
		a.types = append(a.types, t)
		a.prepared = append(a.prepared, a.encoder.Prepare(t))
	}
	return a.prepared[i]
}

// SchemaOf returns the type of text, in DDL.
//
//sql:func $schema_of_json(text string, options any) string +stable
func SchemaOf(cx *fn.Context, text string, options value.List) (string, error) {
	inferrer, err := inferrers.Get(cx, string(options))
	if err != nil {
		return "", err
	}
	t, err := inferrer.Infer(cx, text)
	if err != nil {
		return "", sqlerr.Wrap(err, textfmt.Malformed, "%s is not JSON", textfmt.Excerpt(text))
	}
	// A record keeps its shape even if nothing in it has a type.
	empty := types.String
	if t.Kind == types.StructKind {
		empty = types.Struct()
	} else if t.Kind == types.ArrayKind && t.Elem.Kind == types.StructKind {
		empty = types.Array(types.Struct(), true)
	}
	return cmp.Or(inferrer.Settle(t), empty).SQL(), nil
}
