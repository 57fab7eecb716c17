package jsonfn

import (
	"errors"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	variantParsers = fn.Cache[*json.VariantParser]{Prepare: func(string) (*json.VariantParser, error) { return new(json.VariantParser), nil }}
	variantPaths   = fn.Cache[variant.Path]{Prepare: variant.ParsePath}
)

// ParseVariant returns the VARIANT that json spells.
//
//sql:func $parse_json(json string) variant
//sql:func $try_parse_json(json string) variant +try
func ParseVariant(cx *fn.Context, text string) (string, error) {
	p, _ := variantParsers.Get(cx, "")
	p.Parser.Limits = &cx.Arena
	packed, err := p.Append(cx.Buffer(), text)
	kept := cx.Keep(packed)
	if err == nil || errors.Is(err, variant.ErrTooLarge) {
		return kept, err
	}
	if classified, ok := errors.AsType[*sqlerr.Error](err); ok {
		err = errors.New(classified.Message)
	}
	return "", sqlerr.Wrap(err, textfmt.Malformed, "cannot read %s as JSON", textfmt.Excerpt(text)).
		About(text).Suggest("use try_parse_json to get NULL")
}

// CheckVariantPath returns path, and fails if it is not one.
//
//sql:func $variant_path(path string) string
func CheckVariantPath(cx *fn.Context, path string) (string, error) {
	_, err := variantPaths.Get(cx, path)
	return path, err
}

// VariantPart returns the part of v at a path that has been checked, or NULL if there is none.
//
//sql:func $variant_get(v variant, path string) variant
func VariantPart(cx *fn.Context, v, path string) (string, bool) {
	part, err := cast.VariantBuilder(cx).ExtractFrom(&cx.Arena, stepsOf(cx, path), value.Packed(v))
	mustBeSound(err)
	return string(part.V), !part.Null
}

func stepsOf(cx *fn.Context, path string) variant.Path {
	steps, err := variantPaths.Get(cx, path)
	mustBeSound(err)
	return steps
}

// mustBeSound stops the query for a variant or a path that has escaped its check. A function that returned
// the error would count as one that can fail, which the optimizer may not move.
func mustBeSound(err error) {
	if err != nil {
		panic(err)
	}
}

// CastVariantPart converts the part of v at a path that has been checked, where it lies.
// With try, what does not convert is NULL.
//
//sql:func $variant_get_as(v variant, path string, try boolean) ? +stable
func CastVariantPart(cx *fn.Context, to *types.Type, v, path string, try bool) (value.Packed, bool, error) {
	part, found, err := stepsOf(cx, path).Follow(variant.Split(v))
	if !found {
		return "", false, err
	}
	c, err := cast.FromVariant(cx, to, part, try)
	return c.V, !c.Null, err
}

// CastVariant converts v. With try, what does not convert is NULL.
//
//sql:func $variant_as(v variant, try boolean) ? +stable
func CastVariant(cx *fn.Context, to *types.Type, v string, try bool) (value.Packed, bool, error) {
	c, err := cast.FromVariant(cx, to, variant.Of(v), try)
	return c.V, !c.Null, err
}

// IsVariantNull returns whether v is JSON's null.
//
//sql:func $is_variant_null(v variant) boolean
func IsVariantNull(v value.Opt[string]) bool {
	return !v.Null && variant.Of(v.V).Kind() == variant.Null
}

// VariantMembers returns the fields of an object, or the elements of an array, which have no key. Any other value has none.
//
//sql:func $variant_members(v variant) array<struct<key:string,value:variant not null> not null>
func VariantMembers(cx *fn.Context, packed string) (value.List, error) {
	v := variant.Of(packed)
	if !v.IsContainer() {
		return "", v.Validate()
	}
	list, members, b := cx.NewList(), v.Members(), cast.VariantBuilder(cx)
	err := members.Each(0, func(name string, member variant.Value) error {
		detached, err := b.Detach(&cx.Arena, member)
		key := value.Cell{V: value.Packed(name), Null: v.Kind() == variant.Array}
		list.Add(value.Some(cx.ListOf([]value.Cell{key, value.Some(detached)})))
		return err
	})
	return cx.KeepList(&list), err
}
