package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// measured is a lowered query, and what happened when it ran, if it has.
type measured struct {
	*pipeline.Query
	profile *exec.Profile
	took    time.Duration
}

// measure runs a query, drops its rows, and shows what it did.
func (e *Engine) measure(ctx context.Context, plan ir.Plan, settings fn.Settings, show func(measured) string) (string, error) {
	if e.options.Backend == Binary {
		return "", sqlerr.New("UNSUPPORTED_FEATURE", "the binary engine cannot measure a query").Suggest("use the plugin engine")
	}
	if err := checkMeasurable(plan); err != nil {
		return "", err
	}
	if e.foreseen != nil {
		return "", e.rehearse(ctx, nil, newRows{plan: plan, settings: settings})
	}
	plan, release, err := e.useCached(ctx, plan, settings)
	defer release()
	if err != nil {
		return "", err
	}
	if e.options.Cluster != nil {
		if q, err := e.forCluster(ctx, plan, settings); err != nil {
			return "", err
		} else if q != nil {
			return e.measureOnCluster(ctx, q)
		}
	}
	q, err := e.lower(ctx, plan, settings, lower.Options{LiftLiterals: true, CountRows: true})
	if err != nil {
		return "", err
	}
	r, err := e.load(ctx, q)
	if err != nil {
		return "", err
	}
	start := time.Now()
	r.profile = exec.NewProfile(q.Program, len(q.Operators))
	if err := e.run(ctx, r, nil, settings, func([]*vector.Vector, []vector.Row) error { return nil }); err != nil {
		return "", err
	}
	return show(measured{q, r.profile, time.Since(start)}), nil
}

// Draw returns the physical plan as a Mermaid flowchart, with a box around each fused pipeline.
// With analyze it runs the query, and adds rows and times.
func (r *Result) Draw(ctx context.Context, analyze bool) (chart string, err error) {
	s := r.statement
	err = s.guard(func() error {
		if analyze {
			chart, err = s.engine.measure(ctx, r.Plan, s.settings, measured.chart)
			return err
		}
		q, err := s.engine.lower(ctx, opaque(s.engine.cached.Outline(r.Plan, r.Zone.String())), s.settings, lower.Options{})
		if err == nil {
			chart = measured{Query: q}.chart()
		}
		return err
	})
	return chart, err
}

func (m measured) root() ir.Plan { return m.Operators[len(m.Operators)-1].Plan }

func (m measured) number(plan ir.Plan) int {
	return slices.IndexFunc(m.Operators, func(o pipeline.Operator) bool { return o.Plan == plan })
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func (m measured) pipelineTitle(id program.PipelineID) string {
	switch title := fmt.Sprint("pipeline ", id); {
	case m.profile == nil:
		return title
	case slices.ContainsFunc(m.Program.Derived, func(d program.Derived) bool { return d.Pipeline == id }):
		return title + ", run once at the start"
	case m.Program.Pipelines[id].Source == nil:
		return title + ", timed with those that feed it"
	default:
		return title + ", " + milliseconds(m.profile.Times[id])
	}
}

func (m measured) text() string {
	estimated := optimize.EstimatedRows(m.root())
	text := ir.ExplainWith(m.root(), func(plan ir.Plan) string {
		n := m.number(plan)
		return fmt.Sprintf("  (rows %d, estimated %.0f, pipeline %d)", m.profile.Rows[n].Load(), estimated(plan), m.Operators[n].Pipeline)
	}) + "\n"
	for id, comment := range m.Comments {
		text += sqlerr.Printable(m.pipelineTitle(program.PipelineID(id))+": "+comment) + "\n"
	}
	return text + "total " + milliseconds(m.took) + ir.If(m.profile.Spilled > 0, ", "+memory.FormatSize(m.profile.Spilled)+" spilled") + "\n"
}

func (m measured) chart() string {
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
			if m.profile != nil {
				label = fmt.Sprintf("|%d rows|", m.profile.Rows[from].Load())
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
