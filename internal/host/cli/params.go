package cli

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Parameters are the values of --param.
type Parameters struct {
	texts map[string][]string
}

// Parameters returns what --param was given.
func (f *Flags) Parameters() (*Parameters, error) {
	p := &Parameters{texts: map[string][]string{}}
	for _, argument := range f.Params {
		name, text, err := cutPair("--param", "NAME=VALUE", argument)
		if err != nil {
			return nil, err
		}
		p.texts[name] = append(p.texts[name], text)
	}
	return p, nil
}

// RefuseUnknown fails if a value was given for none of the parameters that the SQL has.
func (p *Parameters) RefuseUnknown(known []string) error {
	for _, name := range slices.Sorted(maps.Keys(p.texts)) {
		if !slices.Contains(known, name) {
			return Usagef("--param gives %q, which is no parameter of the SQL", name)
		}
	}
	return nil
}

// IsOptional reports whether a command line may leave a parameter out.
func IsOptional(param program.Param) bool {
	return param.Nullable || param.MayBeEmpty || len(param.Choices) > 0
}

// Value returns the value of a parameter. An array has an element for each time that its name was given.
func (p *Parameters) Value(param program.Param, settings fn.Settings) (value.Cell, error) {
	texts, t := p.texts[param.Name], param.Type
	isArray := t.Kind == types.ArrayKind
	if isArray {
		t = t.Elem
	}
	switch {
	case len(texts) == 0:
		return p.absent(param)
	case t.IsNested() || t.Kind == types.NullKind:
		return value.Null, sqlerr.New("INVALID_SQL_ARG", "parameter :%s is %s, which --param cannot give", param.Name, param.Type.SQL())
	case len(texts) > 1 && !isArray:
		return value.Null, Usagef("--param gives %q twice", param.Name)
	}
	var cells []value.Cell
	for _, text := range texts {
		v, ok := parseValue(text, t, settings)
		if !ok {
			return value.Null, param.Unfit(sqlerr.New("CAST_INVALID_INPUT", "parameter :%s must be %s, which '%s' is not", param.Name, t.SQL(), text))
		}
		cells = append(cells, value.Some(v))
	}
	if isArray {
		return value.Some(value.ListOf(cells...)), nil
	}
	return param.Accept(cells[0])
}

// absent returns the value of a parameter that was left out.
func (p *Parameters) absent(param program.Param) (value.Cell, error) {
	if !IsOptional(param) {
		return value.Null, sqlerr.New("UNBOUND_SQL_PARAMETER", "parameter :%s has no value", param.Name).
			Suggest("add --param %s=VALUE", param.Name)
	}
	switch {
	case param.Nullable:
		return value.Null, nil
	case param.MayBeEmpty:
		return value.Some(value.ListOf()), nil
	default:
		return value.Some(param.Choices[0]), nil
	}
}

// parseValue converts text as a cast would, but without rounding. A duration may also be written as in '90 minutes'.
// A VARIANT is JSON, as results print it.
func parseValue(text string, t *types.Type, settings fn.Settings) (value.Packed, bool) {
	if t.Kind == types.VariantKind {
		packed, err := json.ParseVariant(text)
		return value.Packed(packed), err == nil
	}
	parse := func(t *types.Type) (value.Packed, bool) {
		v, ok, err := cast.Value(&fn.Context{Settings: settings}, t, value.Packed(text), types.String)
		return v, ok && err == nil
	}
	v, ok := parse(t)
	switch {
	case ok && t.Kind == types.DecimalKind:
		return v, isExactly(text, v, t)
	case !ok && t.Equal(types.DayTime):
		interval, ok := parse(types.Calendar)
		if !ok {
			return "", false
		}
		micros, err := datetime.DurationMicros(text, value.Opt[decimal.Int128]{V: interval.Int128()})
		return value.Pack(micros), err == nil
	default:
		return v, ok
	}
}

func isExactly(text string, v value.Packed, t *types.Type) bool {
	written, ok := new(big.Rat).SetString(strings.TrimSpace(text))
	return ok && written.Cmp(new(big.Rat).SetFrac(v.Int128().Big(), decimal.Pow10(t.Scale).Big())) == 0
}
