package json

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// VariantParser makes variants of strict JSON, and reuses its memory. Its zero value is ready to use.
type VariantParser struct {
	Parser  Parser
	builder variant.Builder
}

// Append appends the first value in text as a SQL value of type VARIANT. Like Spark, it ignores what follows.
func (p *VariantParser) Append(buf []byte, text string) ([]byte, error) {
	root, err := p.Parser.Parse(text)
	if err != nil {
		return buf, err
	}
	if root == nil {
		return buf, &SyntaxError{len(text), "a value"}
	}
	return root.AppendVariant(buf, &p.builder)
}

// ParseVariant returns the SQL value of type VARIANT for text, all of which must be one value in strict JSON.
func ParseVariant(text string) (string, error) {
	var p VariantParser
	packed, err := p.Append(nil, text)
	if err != nil {
		return "", err
	}
	if p.Parser.peek(); p.Parser.pos < len(text) {
		return "", p.Parser.expected("the end of the text")
	}
	return string(packed), nil
}

// AppendVariant appends n as a SQL value of type VARIANT, which it makes with b. It fails if an object has a name twice.
func (n Node) AppendVariant(buf []byte, b *variant.Builder) ([]byte, error) {
	b.Reset()
	if err := n.addTo(b); err != nil {
		return buf, err
	}
	return b.AppendTo(buf)
}

func (n Node) addTo(b *variant.Builder) error {
	switch n.Kind() {
	case Null:
		b.Null()
	case Bool:
		b.Bool(n.Text() == "true")
	case Integer, Float:
		n.addNumberTo(b)
	case String:
		b.String(n.Text())
	case Array:
		return n.addElementsTo(b)
	case Object:
		return n.addMembersTo(b)
	}
	return nil
}

func (n Node) addElementsTo(b *variant.Builder) error {
	mark := b.Open()
	for element := range n.Elements() {
		b.Element()
		if err := element.addTo(b); err != nil {
			return err
		}
	}
	b.CloseArray(mark)
	return nil
}

func (n Node) addMembersTo(b *variant.Builder) error {
	mark := b.Open()
	for name, member := range n.Members() {
		b.Field(name)
		if err := member.addTo(b); err != nil {
			return err
		}
	}
	return b.CloseObject(mark)
}

// addNumberTo keeps a number exact, unless it has an exponent or more digits than a DECIMAL.
func (n Node) addNumberTo(b *variant.Builder) {
	text := n.Text()
	if n.Kind() == Integer {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			b.Int(whole)
			return
		}
	}
	if !strings.ContainsAny(text, "eE") {
		if exact, err := decimal.Parse(text); err == nil && exact.Scale() <= types.MaxPrecision {
			b.Decimal(exact.Unscaled(), exact.Scale())
			return
		}
	}
	b.Double(n.float(64))
}

// variant writes v as it is, on one line whatever the options say, as Spark does.
func (e *encoding) variant(v value.Packed) {
	printer := variant.Printer{Zone: e.zone, ForTerminal: true}
	if !e.printed {
		printer = variant.Printer{Zone: e.times.Zone(e.cx), Limits: &e.cx.Arena}
	}
	e.startValue()
	var err error
	if e.buf, err = printer.Append(e.buf, variant.Of(string(v))); err != nil {
		panic(err) // every VARIANT is checked where it enters a query, so its text is too large
	}
}
