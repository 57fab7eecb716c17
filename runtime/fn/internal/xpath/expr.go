// Package xpath evaluates XPath 1.0 as Spark does, which resolves no namespaces: the step b finds <n:b>, and n:b finds nothing.
//
// It is not antchfx/xpath because that leaves the nodes inside an expression out of the document's order, and so gives
// wrong answers for such paths as (//*/text())[2].
package xpath

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// Document is a tree that paths are asked of.
type Document struct {
	xml.Tree
	cx     *fn.Context
	visits int
}

// Root returns the focus of a whole path.
func (d *Document) Root(cx *fn.Context) Focus {
	d.cx = cx
	return Focus{Document: d, position: 1, size: 1}
}

// visit lets a query stop, since a path may come to each node many times.
func (d *Document) visit() {
	d.visits++
	d.cx.Progress(d.visits)
}

// stringValue returns a node's text, which for an element is all that it holds.
func (d *Document) stringValue(index int32) string {
	d.visit()
	node := &d.Nodes[index]
	if node.Kind != xml.Element && node.Kind != xml.Document {
		return node.Text
	}
	content := d.Nodes[d.FirstChild(index):node.End]
	if len(content) == 1 && content[0].Kind == xml.Text {
		return content[0].Text
	}
	var joined strings.Builder
	for i := range content {
		d.visit()
		if content[i].Kind == xml.Text {
			joined.WriteString(content[i].Text)
		}
	}
	return joined.String()
}

// Focus is the node at which an expression is evaluated, and its place, from 1, among those that a predicate tests.
type Focus struct {
	*Document
	node           int32
	position, size int
}

// Expr is a compiled expression. Without variables its type is known, so just one of its functions is set.
type Expr struct {
	nodes   func(Focus) []int32 // in the order of the document, and the caller's to change
	boolean func(Focus) bool
	number  func(Focus) float64
	text    func(Focus) string
}

// Nodes returns the indexes of the nodes that e finds, or false if it is of another type.
func (e Expr) Nodes(f Focus) ([]int32, bool) {
	if e.nodes == nil {
		return nil, false
	}
	return e.nodes(f), true
}

// Boolean is XPath's boolean().
func (e Expr) Boolean(f Focus) bool {
	switch {
	case e.boolean != nil:
		return e.boolean(f)
	case e.nodes != nil:
		return len(e.nodes(f)) > 0
	case e.text != nil:
		return e.text(f) != ""
	}
	n := e.number(f)
	return n != 0 && !math.IsNaN(n)
}

// Number is XPath's number().
func (e Expr) Number(f Focus) float64 {
	switch {
	case e.number != nil:
		return e.number(f)
	case e.boolean != nil:
		return countOf(e.boolean(f))
	default:
		return parseNumber(e.String(f))
	}
}

// String is XPath's string().
func (e Expr) String(f Focus) string {
	switch {
	case e.text != nil:
		return e.text(f)
	case e.boolean != nil:
		return strconv.FormatBool(e.boolean(f))
	case e.number != nil:
		return spellNumber(e.number(f))
	}
	if nodes := e.nodes(f); len(nodes) > 0 {
		return f.stringValue(nodes[0])
	}
	return ""
}

func countOf(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// parseNumber takes neither a plus nor an exponent.
func parseNumber(text string) float64 {
	text = strings.Trim(text, xml.Space)
	if strings.Trim(text, "-.0123456789") != "" {
		return math.NaN()
	}
	n, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return math.NaN()
	}
	return n
}

func spellNumber(n float64) string {
	switch {
	case n == 0:
		return "0"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	default:
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
}
