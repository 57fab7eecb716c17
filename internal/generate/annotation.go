package generate

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const invalidAnnotation sqlerr.Class = "INVALID_QUERY_ANNOTATION"

// statement is a statement with what the comments before it say. Without a name, it is part of the schema.
type statement struct {
	text ir.Span // in a source of its own, which the generated code quotes in errors

	name, returns ir.Span
	kind          typed.Kind
	doc           []string
	// settings are those after its name, which are for it alone.
	settings []setting
}

var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*(?:--|/\*)[ \t]*(.*?)[ \t]*(?:\*/)?[ \t]*$`)
	commentMark = regexp.MustCompile(`/\*|\*/|--`)
	nameLine    = regexp.MustCompile(`^name:\s*(\S+)\s+(:\S+)$`)
	returnsLine = regexp.MustCompile(`^returns:\s*(\S+)$`)
	// attemptedName also matches a name line with a mistake in it, but not prose such as "name: what she is called".
	attemptedName = regexp.MustCompile(`^name:\s*\S*(\s*:.*)?$`)

	kinds = map[string]typed.Kind{
		":one": typed.One, ":many": typed.Many, ":iter": typed.Iter, ":exec": typed.Exec, ":execrows": typed.ExecRows,
	}
)

// add takes the statements and the settings of a file. It leaves out a statement whose annotations are wrong.
func (in *inputs) add(script *sqlerr.Source) {
	in.scripts = append(in.scripts, script)
	start := 0
	for text := range parser.Split(script) {
		s := statement{text: isolate(text)}
		err := in.annotate(&s, ir.Span{Source: script, Start: start, End: text.Start})
		for _, line := range commentsWithin(text) {
			if !in.takeSetting(&s, line) && s.name.Source != nil {
				in.ok(strayReturns(line))
			}
		}
		switch {
		case !in.ok(err):
		case s.name.Source == nil:
			in.schema = append(in.schema, s)
		default:
			in.named = append(in.named, s)
		}
		start = text.End
	}
	var none statement
	if in.ok(in.annotate(&none, ir.Span{Source: script, Start: start, End: len(script.Text)})) && none.name.Source != nil {
		in.fail(sqlerr.New(invalidAnnotation, "no query follows this name").At(none.name))
	}
}

// isolate returns a statement in a source that holds nothing else, at the same line and column.
func isolate(text ir.Span) ir.Span {
	line, column := text.Position()
	source := &sqlerr.Source{Name: text.Source.Name, Text: strings.Repeat(" ", column-1) + text.Text(), LinesBefore: line - 1}
	return ir.Span{Source: source, Start: column - 1, End: len(source.Text)}
}

// comments returns the text of each comment that starts a line of a gap between tokens, unless a /* */ has it commented out.
func comments(gap ir.Span) (lines []ir.Span) {
	line, depth := ir.Span{Source: gap.Source, End: gap.Start}, 0
	for text := range strings.Lines(gap.Text()) {
		line.Start = line.End
		line.End += len(text)
		if match := commentLine.FindStringSubmatchIndex(text); match != nil && depth == 0 {
			lines = append(lines, group(line, match, 1))
		}
		depth = depthAfter(text, depth)
	}
	return lines
}

// depthAfter returns how many block comments are open at the end of a line, given how many were at its start.
func depthAfter(line string, depth int) int {
	for _, mark := range commentMark.FindAllString(line, -1) {
		switch {
		case mark == "/*":
			depth++
		case mark == "*/":
			depth--
		case depth == 0:
			return 0
		}
	}
	return depth
}

// commentsWithin returns those between the tokens of a statement, and so nothing that is part of a string.
func commentsWithin(text ir.Span) (lines []ir.Span) {
	start := text.Start
	for token := range parser.Tokens(text.Text()) {
		lines = append(lines, comments(ir.Span{Source: text.Source, Start: start, End: text.Start + token.Start})...)
		start = text.Start + token.End()
	}
	return lines
}

func group(within ir.Span, match []int, n int) ir.Span {
	return ir.Span{Source: within.Source, Start: within.Start + match[2*n], End: within.Start + match[2*n+1]}
}

// annotate reads the comments in the gap before a statement. Those after its name are its documentation.
func (in *inputs) annotate(s *statement, gap ir.Span) error {
	var stray error
	for _, line := range comments(gap) {
		returns := returnsLine.FindStringSubmatchIndex(line.Text())
		switch isName := attemptedName.MatchString(line.Text()); {
		case isName && s.name.Source != nil:
			return sqlerr.New(invalidAnnotation, "no query follows this name").At(s.name)
		case isName:
			if err := s.readName(line); err != nil {
				return err
			}
		case in.takeSetting(s, line):
		case s.name.Source == nil:
			stray = cmp.Or(stray, strayReturns(line))
		case returns != nil:
			s.returns = group(line, returns, 1)
		default:
			stray = cmp.Or(stray, strayReturns(line))
			s.doc = append(s.doc, line.Text())
		}
	}
	if s.name.Source == nil { // it may tell what a function returns
		return nil
	}
	return stray
}

func (s *statement) readName(line ir.Span) error {
	match := nameLine.FindStringSubmatchIndex(line.Text())
	if match == nil {
		return sqlerr.New(invalidAnnotation, "this is not a name and a kind").At(line).Suggest("write -- name: ListOrders :many")
	}
	kind := group(line, match, 2)
	s.name, s.kind = group(line, match, 1), kinds[kind.Text()]
	if s.kind == "" {
		return sqlerr.New("UNSUPPORTED_FEATURE", "a query of the kind %s is not supported", kind.Text()).At(kind).
			Suggest("write :one, :many, :iter, :exec or :execrows")
	}
	return nil
}

// missingSemicolon returns the error of a statement that runs on into the next query, or else err.
func (s *statement) missingSemicolon(err error) error {
	for _, line := range commentsWithin(s.text) {
		if nameLine.MatchString(line.Text()) {
			return sqlerr.New("PARSE_SYNTAX_ERROR", "the statement before this name has no semicolon at its end").At(line)
		}
	}
	return err
}
