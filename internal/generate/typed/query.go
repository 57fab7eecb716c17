package typed

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Kind is how a method returns a query's rows. It is the name of the function of package prepared that does so.
type Kind string

// The kinds.
const (
	One  Kind = "One"
	Many Kind = "Many"
	Iter Kind = "Iter"
	Exec Kind = "Exec"
)

// Query is a query that gets a method.
type Query struct {
	ir.Span // of its name
	Name    string
	Kind    Kind
	Doc     []string // the lines of its comment
	SQL     string
	// Returns, if set, is the user's struct for its rows, named at ReturnsAt.
	Returns   *gotype.Shape
	ReturnsAt ir.Span

	Analysed ir.Plan
	Lowered  *pipeline.Query
	// Target is the table that a query of the kind Exec writes, as Insert says.
	Target string
	Insert assign.Insert
}

// As in sqlc, a lone parameter and a lone column need no struct.
func (q Query) hasParamsStruct() bool { return len(q.Lowered.Program.Params) > 1 }
func (q Query) mayHaveRowStruct() bool {
	return len(q.Lowered.Program.Output) != 1 && q.Returns == nil && q.Kind != Exec
}

var summaries = map[Kind]string{
	One: " returns the first row of this query, or [prepared.ErrNoRows]:", Many: " returns the rows of this query:",
	Iter: " streams the rows of this query:", Exec: " runs this statement, which writes all of its rows or none:",
}

func (q Query) comment() []string {
	lines := []string{"// " + q.Name + summaries[q.Kind], "//"}
	for line := range strings.Lines(q.SQL) {
		line = sqlerr.Printable(strings.ReplaceAll(strings.TrimRight(line, " \t\n"), "\t", "    "))
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = strings.Replace(line, "+", "+ ", 1) // gofmt would make it a build constraint
		}
		lines = append(lines, "//\t"+line)
	}
	if len(q.Doc) > 0 {
		lines = append(lines, "//")
	}
	for _, line := range q.Doc {
		lines = append(lines, gosyntax.CommentLines(line)...)
	}
	return lines
}
