package compile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Measurement is a lowered query, and what happened when it ran, if it has.
type Measurement struct {
	*pipeline.Query
	Profile *exec.Profile
	Took    time.Duration
}

func (m Measurement) root() ir.Plan { return m.Operators[len(m.Operators)-1].Plan }

func (m Measurement) number(plan ir.Plan) int {
	return slices.IndexFunc(m.Operators, func(o pipeline.Operator) bool { return o.Plan == plan })
}

// Milliseconds spells a time as plans show it.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func (m Measurement) pipelineTitle(id program.PipelineID) string {
	switch title := fmt.Sprint("pipeline ", id); {
	case m.Profile == nil:
		return title
	case slices.ContainsFunc(m.Program.Derived, func(d program.Derived) bool { return d.Pipeline == id }):
		return title + ", run once at the start"
	case m.testsPartitions(id):
		return title + ", run once for each partition"
	case m.Program.Pipelines[id].Source == nil:
		return title + ", timed with those that feed it"
	default:
		return title + ", " + Milliseconds(m.Profile.Times[id])
	}
}

func (m Measurement) testsPartitions(id program.PipelineID) bool {
	return slices.ContainsFunc(m.Program.Pipelines, func(p program.Pipeline) bool {
		scan, _ := p.Source.(program.Scan)
		return slices.ContainsFunc(scan.Conditions, func(c program.ScanCondition) bool { return c.Pipeline == id })
	})
}

// Text returns the physical plan with rows, estimates and times.
func (m Measurement) Text() string {
	estimated := optimize.EstimatedRows(m.root())
	text := ir.ExplainWith(m.root(), func(plan ir.Plan) string {
		n := m.number(plan)
		return fmt.Sprintf("  (rows %d, estimated %.0f, pipeline %d)", m.Profile.Rows[n].Load(), estimated(plan), m.Operators[n].Pipeline)
	}) + "\n"
	for id, comment := range m.Comments {
		text += sqlerr.Printable(m.pipelineTitle(program.PipelineID(id))+": "+comment) + "\n"
	}
	return text + "total " + Milliseconds(m.Took) + ir.If(m.Profile.Spilled > 0, ", "+memory.FormatSize(m.Profile.Spilled)+" spilled") + "\n"
}

// Chart returns the physical plan as a Mermaid flowchart, with a box around each pipeline.
func (m Measurement) Chart() string {
	var chart strings.Builder
	var printer ir.Printer
	chart.WriteString("flowchart BT\n")
	for id := range program.PipelineID(len(m.Program.Pipelines)) {
		box := ""
		for n, o := range m.Operators {
			if o.Pipeline == id {
				box += fmt.Sprintf("    n%d[\"%s\"]\n", n, mermaidLabel(o.Plan.Format(&printer)))
			}
		}
		if box != "" {
			fmt.Fprintf(&chart, "  subgraph p%d[\"%s\"]\n%s  end\n", id, m.pipelineTitle(id), box)
		}
	}
	for n, o := range m.Operators {
		for _, input := range o.Plan.Children() {
			from, label := m.number(input), ""
			if m.Profile != nil {
				label = fmt.Sprintf("|%d rows|", m.Profile.Rows[from].Load())
			}
			fmt.Fprintf(&chart, "  n%d -->%s n%d\n", from, label, n)
		}
	}
	return chart.String()
}

var mermaidMarkup = regexp.MustCompile("[\"#&<>`%$\\\\]")

// mermaidLabel shortens text, and spells as numbers whatever Mermaid would read as markup.
func mermaidLabel(text string) string {
	const longest = 90
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "..."
	}
	return mermaidMarkup.ReplaceAllStringFunc(sqlerr.Printable(text), func(mark string) string { return fmt.Sprintf("#%d;", mark[0]) })
}
