package main

import (
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/bench/internal/results"
)

// column is a figure that a report gives for each query, and sums up at its end.
type column struct {
	heading  string
	decimals int
	figure   figure
	summary  func([]outcomes) string
}

type figure func(outcomes) float64

func (f figure) over(queries []outcomes) (figures results.Series) {
	for _, all := range queries {
		figures = append(figures, f(all))
	}
	return figures
}

func (s *suite) milliseconds(t measure.Times) float64 {
	if s.byCPU {
		return milliseconds(t.CPU)
	}
	return milliseconds(t.Wall)
}

func (s *suite) timeOf(w *worker) column {
	took := figure(func(all outcomes) float64 { return s.milliseconds(all[w].warm) })
	return column{w.name + " ms", 1, took, func(queries []outcomes) string { return fmt.Sprintf("total %.0f", took.over(queries).Total()) }}
}

// ratioOf divides one worker's time by another's.
func (s *suite) ratioOf(heading string, over, under *worker) column {
	above, below := s.timeOf(over).figure, s.timeOf(under).figure
	ratio := figure(func(all outcomes) float64 { return above(all) / below(all) })
	return column{heading, 2, ratio, func(queries []outcomes) string {
		ratios := ratio.over(queries)
		return fmt.Sprintf("geometric mean %.2f, lowest %.2f, highest %.2f; of the totals %.2f",
			ratios.GeometricMean(), slices.Min(ratios), slices.Max(ratios), above.over(queries).Total()/below.over(queries).Total())
	}}
}

func peakOf(w *worker) column {
	peak := figure(func(all outcomes) float64 { return float64(all[w].peakMemory) / 1e6 })
	return column{w.name + " MB", 0, peak, func(queries []outcomes) string {
		return fmt.Sprintf("highest %.0f, median %.0f", slices.Max(peak.over(queries)), peak.over(queries).Median())
	}}
}

func compileOf(w *worker) column {
	return byMedian(results.Compile, 0, func(all outcomes) float64 { return milliseconds(max(all[w].first.Wall-all[w].warm.Wall, 0)) })
}

func planningOf(w *worker) column {
	return byMedian(results.Planning, 2, func(all outcomes) float64 { return milliseconds(all[w].planning) })
}

func byMedian(heading string, decimals int, f figure) column {
	return column{heading, decimals, f, func(queries []outcomes) string { return fmt.Sprintf("median %.*f", decimals, f.over(queries).Median()) }}
}

// rowCount is all that a report gives when nothing is timed.
var rowCount = column{heading: "Rows", figure: func(all outcomes) (rows float64) {
	for _, o := range all {
		rows = max(rows, float64(len(o.rows)))
	}
	return rows
}}
