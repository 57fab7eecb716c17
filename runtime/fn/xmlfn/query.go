package xmlfn

import (
	"cmp"
	"errors"
	"math"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/xpath"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// lastParsed is the text that a worker parsed last, since several paths are often asked of one.
type lastParsed struct {
	xpath.Document
	text []byte
}

var (
	paths  = fn.Cache[xpath.Expr]{Prepare: xpath.Compile}
	parsed = fn.Cache[*lastParsed]{Prepare: func(string) (*lastParsed, error) { return new(lastParsed), nil }}
)

func errPath(path string, cause error) error {
	return sqlerr.Wrap(cause, "FAILED_FUNCTION_CALL", "cannot use the XPath %s", textfmt.Excerpt(path))
}

// ask returns what answer makes of a path in a text. If either is empty, the result is NULL.
func ask[T any](cx *fn.Context, text, path string, answer func(xpath.Expr, xpath.Focus) T) (result T, ok bool, err error) {
	if text == "" || path == "" {
		return result, false, nil
	}
	compiled, err := paths.Get(cx, path)
	if err != nil {
		return result, false, errPath(path, err)
	}
	last, err := parsed.Get(cx, "")
	if err != nil {
		return result, false, err
	}
	if value.View(last.text) != text {
		last.text = last.text[:0]
		if fault := last.ParseDocument(cx, text); fault != nil {
			return result, false, errMalformed(text, fault)
		}
		last.text = append(last.text, text...)
	}
	return answer(compiled, last.Root(cx)), true, nil
}

// Nodes returns the text of each node that path finds. An element has none of its own.
//
//sql:func $xpath(xml string, path string) array<string>
func Nodes(cx *fn.Context, text, path string) (value.List, bool, error) {
	var fault error
	list, ok, err := ask(cx, text, path, func(compiled xpath.Expr, root xpath.Focus) value.List {
		found, isNodes := compiled.Nodes(root)
		if !isNodes {
			fault = errPath(path, errors.New("it gives a value rather than nodes, so use xpath_string or its kin"))
		}
		texts := cx.NewList()
		for _, index := range found {
			node := &root.Nodes[index]
			texts.Add(value.Cell{V: value.Packed(node.Text), Null: node.Kind == xml.Element || node.Kind == xml.Document})
		}
		return cx.KeepList(&texts)
	})
	return list, ok, cmp.Or(err, fault)
}

// String returns the value of path as a string.
//
//sql:func $xpath_string(xml string, path string) string
func String(cx *fn.Context, text, path string) (string, bool, error) {
	return ask(cx, text, path, xpath.Expr.String)
}

// Boolean returns the value of path as a boolean.
//
//sql:func $xpath_boolean(xml string, path string) boolean
func Boolean(cx *fn.Context, text, path string) (truth, ok bool, err error) {
	return ask(cx, text, path, xpath.Expr.Boolean)
}

// Double returns the value of path as a number.
//
//sql:func $xpath_double|$xpath_number(xml string, path string) double
func Double(cx *fn.Context, text, path string) (float64, bool, error) {
	return ask(cx, text, path, xpath.Expr.Number)
}

// Float is [Double] as a FLOAT.
//
//sql:func $xpath_float(xml string, path string) float
func Float(cx *fn.Context, text, path string) (float32, bool, error) {
	number, ok, err := Double(cx, text, path)
	return float32(number), ok, err
}

// Long is [Double] as Java casts it to a long.
//
//sql:func $xpath_long(xml string, path string) bigint
func Long(cx *fn.Context, text, path string) (int64, bool, error) {
	switch number, ok, err := Double(cx, text, path); {
	case math.IsNaN(number):
		return 0, ok, err
	case number >= math.MaxInt64:
		return math.MaxInt64, ok, err
	default:
		return int64(max(number, math.MinInt64)), ok, err
	}
}

// Int is [Double] as Java casts it to an int.
//
//sql:func $xpath_int(xml string, path string) int
func Int(cx *fn.Context, text, path string) (int32, bool, error) {
	n, ok, err := Long(cx, text, path)
	return int32(min(max(n, math.MinInt32), math.MaxInt32)), ok, err
}

// Short is the low bits of [Int], as in Java.
//
//sql:func $xpath_short(xml string, path string) smallint
func Short(cx *fn.Context, text, path string) (int16, bool, error) {
	n, ok, err := Int(cx, text, path)
	return int16(n), ok, err
}
