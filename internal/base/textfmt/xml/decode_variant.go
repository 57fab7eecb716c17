package xml

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (d *Decoder) variantOf(cx *fn.Context, element int32) (value.Cell, error) {
	d.builder.Reset()
	if err := d.addNode(element); err != nil {
		return value.Null, err
	}
	return d.builtVariant(cx)
}

func (d *Decoder) builtVariant(cx *fn.Context) (value.Cell, error) {
	packed, err := d.builder.AppendTo(cx.Buffer())
	if err != nil {
		return value.Null, err
	}
	return value.Some(cx.Keep(packed)), nil
}

func (d *Decoder) addNode(node int32) error {
	if n := &d.tree.Nodes[node]; n.Kind != Element {
		d.addScalar(n.Text)
		return nil
	}
	switch text, isText := d.tree.onlyText(node); {
	case !isText || len(d.attributes(node)) > 0:
		return d.addObject(node)
	case strings.Trim(text, Space) == "":
		d.builder.Null()
	default:
		d.addScalar(text)
	}
	return nil
}

// addObject makes an array of the members that have one name, in any case.
func (d *Decoder) addObject(element int32) error {
	var names []string
	groups := map[string][]int32{}
	for name, member := range d.members(element) {
		key := strings.ToLower(name)
		if groups[key] == nil {
			names = append(names, name)
		}
		groups[key] = append(groups[key], member)
	}
	object := d.builder.Open()
	for _, name := range names {
		d.builder.Field(name)
		if err := d.addGroup(groups[strings.ToLower(name)]); err != nil {
			return err
		}
	}
	return d.builder.CloseObject(object)
}

func (d *Decoder) addGroup(members []int32) error {
	if len(members) == 1 {
		return d.addNode(members[0])
	}
	array := d.builder.Open()
	for _, member := range members {
		d.builder.Element()
		if err := d.addNode(member); err != nil {
			return err
		}
	}
	d.builder.CloseArray(array)
	return nil
}

func (d *Decoder) addScalar(text string) {
	text = d.trimmed(text)
	if d.isNull(text) {
		d.builder.Null()
	} else if truth, ok := textfmt.ParseBool(text); ok {
		d.builder.Bool(truth)
	} else if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		d.builder.Int(n)
	} else if exact, err := decimal.Parse(withoutCommas(text)); err == nil {
		d.builder.Decimal(exact.Unscaled(), exact.Scale())
	} else {
		d.builder.String(text)
	}
}
