package xpath

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
)

// function is one of XPath's core library. If its only argument may be left out, that is the focus's node.
type function struct {
	least, most int
	takesNodes  bool
	call        func(args []Expr) Expr
}

var library = sync.OnceValue(func() map[string]function {
	return map[string]function{
		"last":          ofFocus(Expr{number: func(f Focus) float64 { return float64(f.size) }}),
		"position":      ofFocus(Expr{number: func(f Focus) float64 { return float64(f.position) }}),
		"count":         {1, 1, true, numeric(func(f Focus, args []Expr) float64 { return float64(len(args[0].nodes(f))) })},
		"name":          ofFirstNode(func(n *xml.Node) string { return n.Name }),
		"local-name":    ofFirstNode((*xml.Node).LocalName),
		"namespace-uri": ofFirstNode(func(*xml.Node) string { return "" }),

		"string":           {0, 1, false, textual(func(f Focus, args []Expr) string { return args[0].String(f) })},
		"concat":           {2, math.MaxInt, false, textual(concat)},
		"starts-with":      testOfStrings(strings.HasPrefix),
		"contains":         testOfStrings(strings.Contains),
		"substring-before": {2, 2, false, textual(substringBefore)},
		"substring-after":  {2, 2, false, textual(substringAfter)},
		"substring":        {2, 3, false, textual(substring)},
		"string-length":    {0, 1, false, numeric(func(f Focus, args []Expr) float64 { return float64(len(units(args[0].String(f)))) })},
		"normalize-space":  {0, 1, false, textual(normalizeSpace)},
		"translate":        {3, 3, false, textual(translate)},

		"boolean": {1, 1, false, logical(func(f Focus, args []Expr) bool { return args[0].Boolean(f) })},
		"not":     {1, 1, false, logical(func(f Focus, args []Expr) bool { return !args[0].Boolean(f) })},
		"true":    ofFocus(Expr{boolean: func(Focus) bool { return true }}),
		"false":   ofFocus(Expr{boolean: func(Focus) bool { return false }}),

		"number":  {0, 1, false, numeric(func(f Focus, args []Expr) float64 { return args[0].Number(f) })},
		"sum":     {1, 1, true, numeric(sum)},
		"floor":   ofNumber(math.Floor),
		"ceiling": ofNumber(math.Ceil),
		"round":   ofNumber(round),
	}
})

func numeric(compute func(Focus, []Expr) float64) func([]Expr) Expr {
	return func(args []Expr) Expr { return Expr{number: func(f Focus) float64 { return compute(f, args) }} }
}

func textual(compute func(Focus, []Expr) string) func([]Expr) Expr {
	return func(args []Expr) Expr { return Expr{text: func(f Focus) string { return compute(f, args) }} }
}

func logical(compute func(Focus, []Expr) bool) func([]Expr) Expr {
	return func(args []Expr) Expr { return Expr{boolean: func(f Focus) bool { return compute(f, args) }} }
}

func ofFocus(e Expr) function { return function{call: func([]Expr) Expr { return e }} }

func ofFirstNode(name func(*xml.Node) string) function {
	return function{0, 1, true, textual(func(f Focus, args []Expr) string {
		if nodes := args[0].nodes(f); len(nodes) > 0 {
			return name(&f.Nodes[nodes[0]])
		}
		return ""
	})}
}

func testOfStrings(test func(a, b string) bool) function {
	return function{2, 2, false, logical(func(f Focus, args []Expr) bool { return test(args[0].String(f), args[1].String(f)) })}
}

func ofNumber(compute func(float64) float64) function {
	return function{1, 1, false, numeric(func(f Focus, args []Expr) float64 { return compute(args[0].Number(f)) })}
}

func concat(f Focus, args []Expr) string {
	var joined strings.Builder
	for _, arg := range args {
		joined.WriteString(arg.String(f))
		f.cx.Fit(joined.Len())
	}
	return joined.String()
}

func substringBefore(f Focus, args []Expr) string {
	if before, _, found := strings.Cut(args[0].String(f), args[1].String(f)); found {
		return before
	}
	return ""
}

func substringAfter(f Focus, args []Expr) string {
	_, after, _ := strings.Cut(args[0].String(f), args[1].String(f))
	return after
}

// units returns the text as Java counts it.
func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func substring(f Focus, args []Expr) string {
	text := units(args[0].String(f))
	first, end := round(args[1].Number(f)), math.Inf(1)
	if len(args) > 2 {
		end = first + round(args[2].Number(f))
	}
	first, end = max(first, 1), min(end, float64(len(text)+1))
	if !(first < end) { // either may be NaN
		return ""
	}
	return string(utf16.Decode(text[int(first)-1 : int(end)-1]))
}

func normalizeSpace(f Focus, args []Expr) string {
	isSpace := func(r rune) bool { return strings.ContainsRune(xml.Space, r) }
	return strings.Join(strings.FieldsFunc(args[0].String(f), isSpace), " ")
}

func translate(f Focus, args []Expr) string {
	from, to := []rune(args[1].String(f)), []rune(args[2].String(f))
	return strings.Map(func(r rune) rune {
		f.visit()
		switch i := slices.Index(from, r); {
		case i < 0:
			return r
		case i < len(to):
			return to[i]
		default:
			return -1
		}
	}, args[0].String(f))
}

func sum(f Focus, args []Expr) (total float64) {
	for _, n := range args[0].numbers(f) {
		total += n
	}
	return total
}

// round takes a half up, whatever its sign.
func round(n float64) float64 { return math.Copysign(math.Floor(n+0.5), n) }
