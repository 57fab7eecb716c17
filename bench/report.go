package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/results"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
)

// conditions says what the figures of a report are.
func (s *suite) conditions() string {
	clock, limit := "elapsed", ""
	if s.byCPU {
		clock = "CPU"
	}
	if s.memoryLimit > 0 {
		limit = ", memory limit " + memory.FormatSize(s.memoryLimit)
	}
	return fmt.Sprintf("%s, %d threads, engine %s%s: least %s time of %d warm runs, each from the SQL text.",
		s.dataDir, s.threads, s.engine, limit, clock, s.runs)
}

// report prints a line for each query as it finishes, and then sums up each column. It returns an error if any query failed.
func (s *suite) report(queries []job.Query, columns []column, run func(job.Query) (outcomes, error)) error {
	return s.reportWith(queries, columns, run, printFamilies)
}

func printFamilies(run results.Run) {
	for _, family := range run.Families() {
		fmt.Printf("%s, by geometric mean: %.2f, and at least %.2f\n", family.Name, family.Ratios.GeometricMean(), slices.Min(family.Ratios))
	}
}

// reportWith is report with a digest of the caller's, which comes before the columns' summaries.
func (s *suite) reportWith(queries []job.Query, columns []column, run func(job.Query) (outcomes, error), digest func(results.Run)) error {
	if s.checkOnly {
		columns = []column{rowCount}
	}
	width := len("query")
	for _, q := range queries {
		width = max(width, len(q.Name))
	}
	fmt.Println()
	printLine("query", width, columns, func(c column) string { return c.heading })
	var right []outcomes
	var saved results.Run
	for _, q := range queries {
		all, err := run(q)
		if err != nil {
			fmt.Printf("%-*s FAILED: %v\n", width, q.Name, err)
			saved.Failed = append(saved.Failed, number(q.Name))
			continue
		}
		right, saved.Queries = append(right, all), append(saved.Queries, number(q.Name))
		printLine(q.Name, width, columns, func(c column) string { return strconv.FormatFloat(c.figure(all), 'f', c.decimals, 64) })
	}
	if len(right) == 0 {
		return errors.New("every query failed")
	}
	fmt.Println()
	saved.Columns = figuresOf(columns, right)
	digest(saved)
	for _, c := range columns {
		if c.summary != nil {
			fmt.Printf("%s: %s\n", c.heading, c.summary(right))
		}
	}
	if s.savePath != "" {
		if err := saved.Save(s.savePath); err != nil {
			return err
		}
	}
	if len(saved.Failed) > 0 {
		return fmt.Errorf("%d of %d queries failed", len(saved.Failed), len(queries))
	}
	compared := slices.DeleteFunc(slices.Clone(queries), func(q job.Query) bool { return q.Differs })
	fmt.Printf("all %d answers that were compared agree with DuckDB's\n", len(compared))
	return nil
}

func printLine(label string, width int, columns []column, cell func(column) string) {
	const leastWidth = 7
	fmt.Printf("%-*s", width, label)
	for _, c := range columns {
		fmt.Printf("  %*s", max(len(c.heading), leastWidth), cell(c))
	}
	fmt.Println()
}

// figuresOf rounds to three decimals, which is finer than any figure is measured.
func figuresOf(columns []column, queries []outcomes) map[string]results.Series {
	figures := map[string]results.Series{}
	for _, c := range columns {
		rounded := figure(func(all outcomes) float64 { return math.Round(c.figure(all)*1000) / 1000 })
		figures[c.heading] = rounded.over(queries)
	}
	return figures
}
