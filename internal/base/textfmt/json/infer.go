package json

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Inferrer finds the type of JSON records: [Inferrer.Infer] each, [Merge] those, and [Inferrer.Settle] the result.
// Until it is settled, the NULL type stands for what is not known yet. One worker may use it at a time.
type Inferrer struct {
	parser Parser
	times  textfmt.TimeReader

	scalarsAsStrings, decimals, timestamps, dropUnknown bool
}

// NewInferrer returns an inferrer with Spark's options for reading JSON.
func NewInferrer(o *textfmt.Options) (*Inferrer, error) {
	return &Inferrer{
		parser:           Parser{Syntax: SyntaxOf(o)},
		times:            textfmt.NewTimeReader(o),
		scalarsAsStrings: o.Flag("primitivesAsString", false),
		decimals:         o.Flag("prefersDecimal", false),
		timestamps:       o.Flag("inferTimestamp", false),
		dropUnknown:      o.Flag("dropFieldIfAllNull", false),
	}, o.Err()
}

// Infer returns the type of one record.
func (in *Inferrer) Infer(cx *fn.Context, record string) (*types.Type, error) {
	in.parser.Limits = &cx.Arena
	root, err := in.parser.Parse(record)
	if root == nil {
		return types.Null, err
	}
	return in.typeOf(cx, root), nil
}

func (in *Inferrer) typeOf(cx *fn.Context, n Node) *types.Type {
	switch kind := n.Kind(); {
	case kind == Null:
		return types.Null
	case kind == String:
		return in.TypeOfString(cx, n.Text())
	case kind == Array:
		elem := types.Null
		for element := range n.Elements() {
			elem = Merge(elem, in.typeOf(cx, element))
		}
		return types.Array(elem, true)
	case kind == Object:
		var fields []types.Field
		for name, member := range n.Members() {
			fields = append(fields, types.Field{Name: strings.Clone(name), Type: in.typeOf(cx, member), Nullable: true})
		}
		slices.SortStableFunc(fields, byName)
		return types.Struct(fields...)
	case in.scalarsAsStrings:
		return types.String
	case kind == Bool:
		return types.Boolean
	default:
		return in.typeOfNumber(n)
	}
}

func (in *Inferrer) typeOfNumber(n Node) *types.Type {
	if n.Kind() == Integer {
		if _, err := strconv.ParseInt(n.Text(), 10, 64); err == nil {
			return types.BigInt
		}
	} else if !in.decimals {
		return types.Double
	}
	return cmp.Or(textfmt.DecimalTypeOf(n.Text()), types.Double)
}

// TypeOfString returns the type of a string, which the options may take for a decimal or a timestamp.
func (in *Inferrer) TypeOfString(cx *fn.Context, text string) *types.Type {
	if text == "" {
		return types.Null
	}
	if in.decimals {
		if t := textfmt.DecimalTypeOf(strings.ReplaceAll(text, ",", "")); t != nil {
			return t
		}
	}
	if in.timestamps {
		if _, ok := in.times.Read(cx, text, types.Timestamp); ok {
			return types.Timestamp
		}
	}
	return types.String
}

func byName(a, b types.Field) int { return strings.Compare(a.Name, b.Name) }

// Merge returns the type that holds values of two inferred types.
func Merge(a, b *types.Type) *types.Type {
	switch {
	case a.Kind != b.Kind || !a.IsNested():
		return textfmt.Widen(a, b)
	case a.Kind == types.ArrayKind:
		return types.Array(Merge(a.Elem, b.Elem), true)
	}
	var fields []types.Field
	for _, f := range slices.SortedStableFunc(slices.Values(slices.Concat(a.Fields, b.Fields)), byName) {
		if last := len(fields) - 1; last >= 0 && fields[last].Name == f.Name {
			fields[last].Type = Merge(fields[last].Type, f.Type)
		} else {
			fields = append(fields, f)
		}
	}
	return types.Struct(fields...)
}

// Settle returns t with STRING for what is still unknown, and without structs that have no fields.
// It returns nil if nothing is left.
func (in *Inferrer) Settle(t *types.Type) *types.Type {
	switch t.Kind {
	case types.NullKind:
		if in.dropUnknown {
			return nil
		}
		return types.String
	case types.ArrayKind:
		if elem := in.Settle(t.Elem); elem != nil {
			return types.Array(elem, true)
		}
		return nil
	case types.StructKind:
		var fields []types.Field
		for _, f := range t.Fields {
			if f.Type = in.Settle(f.Type); f.Type != nil {
				fields = append(fields, f)
			}
		}
		if fields == nil {
			return nil
		}
		return types.Struct(fields...)
	default:
		return t
	}
}
