package distribute

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Stage is a part of a query that needs no exchange within it.
type Stage struct {
	Plan ir.Plan
	program.Exchange
	// HotWith is the stage of which a sample shows the hot keys, if they are split.
	HotWith *Stage
	// Table stands for the stage's result in the plans of later ones.
	Table *ir.Table
	// Single stages have one task. The tasks of any other share out the splits of each table that it scans.
	Single bool
	// Once says that it scans a table that does not repeat.
	Once bool
	// Bytes is about how much it reads, leaving out what is broadcast to it.
	Bytes float64
}

func bytesOf(rows float64, columns []*ir.Column) float64 {
	return 8 * rows * max(estimate.Width(columns), 1)
}

// shipped returns the columns that an exchange must carry.
func (in placed) shipped() []*ir.Column {
	return build.Select(in.plan.Output(), func(c *ir.Column) bool { return in.read[c] })
}

func (in placed) bytes() float64 { return bytesOf(in.rows, in.shipped()) }

// cut ends a stage. The keys are columns that are read above it.
func (p *planner) cut(in placed, route program.Route, keys []ir.SortKey) *Stage {
	columns := in.shipped()
	stage := &Stage{Plan: build.Keep(in.plan, columns), Exchange: program.Exchange{Route: route}, Single: in.single}
	stage.Table = &ir.Table{Name: "stage " + strconv.Itoa(len(p.stages)+1), Statistics: &source.Statistics{Rows: int64(min(in.rows, 1<<62))}}
	for i, c := range columns {
		stage.Table.Schema = append(stage.Table.Schema, types.Field{Name: strconv.Itoa(i), Type: c.T, Nullable: true})
	}
	for _, key := range keys {
		column := slices.Index(columns, key.Expr.(*ir.Column))
		stage.Keys = append(stage.Keys, program.SortKey{Column: column, Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	for node := range tree.All(stage.Plan) {
		switch n := node.(type) {
		case *ir.Range:
			stage.Bytes += bytesOf(p.estimates.Of(n).Rows, n.Output())
		case *ir.Scan:
			from := Producer(p.stages, n.Table)
			stage.Once = stage.Once || from < 0 && !p.Repeats(n.Table)
			if from < 0 || p.stages[from].Route != program.Broadcast {
				stage.Bytes += bytesOf(estimate.Table(n).Rows, n.Columns)
			}
		}
	}
	p.stages = append(p.stages, stage)
	return stage
}

// Producer returns the index of the stage whose result a table is, or -1.
func Producer(stages []*Stage, table *ir.Table) int {
	return slices.IndexFunc(stages, func(s *Stage) bool { return s.Table == table })
}

// exchange ends a stage, and starts another that reads it.
func (p *planner) exchange(in placed, route program.Route, keys []ir.SortKey) placed {
	stage := p.cut(in, route, keys)
	positions := make([]int, len(stage.Table.Schema))
	for i := range positions {
		positions[i] = i
	}
	out := stage.scan(stage.Plan.Output(), positions)
	out.rows, out.read = in.rows, in.read
	return out
}

func (s *Stage) scan(columns []*ir.Column, positions []int) placed {
	fields := build.Map(positions, func(at int) types.Field { return s.Table.Schema[at] })
	return placed{plan: &ir.Scan{Table: s.Table, Columns: columns, Fields: fields}, partitioning: partitioning{single: s.Route == program.Gather}}
}

// Explain shows each stage, under the exchange that takes its rows.
func Explain(stages []*Stage) string {
	var out strings.Builder
	for i, stage := range stages {
		var printer ir.Printer
		keys := build.Map(stage.Keys, func(key program.SortKey) ir.SortKey {
			return ir.SortKey{Expr: stage.Plan.Output()[key.Column], Descending: key.Descending, NullsFirst: key.NullsFirst}
		})
		by := ir.Clause(&printer, "by", ir.KeyExprs(keys))
		if stage.Route == program.ByRange {
			by = ir.Clause(&printer, "by", keys)
		}
		fmt.Fprintf(&out, "Stage %d%s\n  Exchange %s%s%s\n", i+1, ir.If(stage.Single, ", one task"), stage.Route, sqlerr.Printable(by),
			ir.If(stage.Hot != program.KeepHot, ", "+string(stage.Hot)+" hot keys"))
		for line := range strings.Lines(ir.Explain(stage.Plan)) {
			out.WriteString("    " + line)
		}
	}
	return out.String()
}
