package golang

import (
	"path"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
)

// lineWidth is how wide a composite literal may be and still stand on one line, not counting its indentation.
const lineWidth = 110

// phrase is Go code that knows about how wide it is, since gofmt breaks no lines.
type phrase struct {
	code  jen.Code
	width int
}

func word(text string) phrase { return phrase{jen.Id(text), len(text)} }

func number(n int) phrase { return word(strconv.Itoa(n)) }

func quoted(text string) phrase { return word(strconv.Quote(text)) }

func qualified(importPath, name string) phrase {
	return phrase{jen.Qual(importPath, name), len(path.Base(importPath)) + 1 + len(name)}
}

// then returns p followed by next.
func (p phrase) then(next phrase) phrase {
	return phrase{jen.Add(p.code, next.code), p.width + next.width}
}

func keyed(key string, p phrase) phrase { return word(key + ":").then(p) }

// joined returns the items on one line, between commas.
func joined(items []phrase) phrase {
	codes := make([]jen.Code, len(items))
	width := 0
	for i, item := range items {
		codes[i] = item.code
		width += item.width + len(", ")
	}
	return phrase{jen.List(codes...), width}
}

// filled puts as many items on each line as fit.
func filled(items []phrase) (lines []phrase) {
	start, width := 0, 0
	for i, item := range items {
		if i > start && width+item.width > lineWidth {
			lines = append(lines, joined(items[start:i]))
			start = i
			width = 0
		}
		width += item.width + len(", ")
	}
	return append(lines, joined(items[start:]))
}

func (p phrase) call(args ...phrase) phrase {
	all := joined(args)
	if all.width <= lineWidth || len(args) == 1 {
		return p.then(phrase{jen.Call(all.code), all.width})
	}
	return p.then(phrase{jen.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, codesOf(filled(args))...), all.width})
}

// braces returns the composite literal whose type is p. If that needs several lines, it has those that are given.
func (p phrase) braces(items, lines []phrase) phrase {
	all := joined(items)
	if p.width+all.width <= lineWidth {
		return p.then(phrase{jen.Values(all.code), all.width})
	}
	return p.lines(lines)
}

// record returns the literal of a struct whose type is p. Fields that are each short share lines.
func (p phrase) record(fields []phrase) phrase {
	if p.width+joined(fields).width <= lineWidth || slices.ContainsFunc(fields, func(f phrase) bool { return f.width > lineWidth }) {
		return p.braces(fields, fields)
	}
	fields[0].width += p.width
	var lines []jen.Code
	for i, line := range filled(fields) {
		if i > 0 {
			line.code = jen.Line().Add(line.code)
		}
		lines = append(lines, line.code)
	}
	return phrase{jen.Add(p.code).Values(lines...), lineWidth + 1}
}

// lines returns the composite literal whose type is p, with an item on each line.
func (p phrase) lines(items []phrase) phrase {
	return phrase{jen.Add(p.code, gosyntax.Lines(codesOf(items)...)), lineWidth + 1}
}

func codesOf(phrases []phrase) []jen.Code {
	codes := make([]jen.Code, len(phrases))
	for i, p := range phrases {
		codes[i] = p.code
	}
	return codes
}
