package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// report prints a line for each query as it finishes, and then a summary.
type report struct {
	*suite
	total, failed int
	ratios        []float64
	compiles      []time.Duration
}

func newReport(s *suite) *report {
	r := &report{suite: s}
	if !s.checkOnly {
		clock := "elapsed"
		if s.byCPU {
			clock = "CPU"
		}
		fmt.Printf("%s, %d threads, engine %s: least %s time of %d warm runs, each from the SQL text.\n",
			s.dataDir, s.threads, s.engine, clock, s.runs)
		fmt.Println("Ratio is DuckDB's time over sqlc-go's. Compile is how much longer the first run took,")
		fmt.Print("which is little for a query that is cached: set SQLC_GO_CACHE to an empty folder to measure it.\n\n")
		fmt.Printf("%-6s %10s %11s %7s %11s %8s\n", "query", "DuckDB ms", "sqlc-go ms", "ratio", "compile ms", "peak MB")
	}
	return r
}

func (s *suite) milliseconds(t measure.Times) float64 {
	if s.byCPU {
		return milliseconds(t.CPU)
	}
	return milliseconds(t.Wall)
}

func (r *report) add(query string, o outcome, err error) {
	switch r.total++; {
	case err != nil:
		r.failed++
		fmt.Printf("%-6s FAILED: %v\n", query, err)
	case r.checkOnly:
		fmt.Printf("%-6s ok, %d rows\n", query, len(o.Rows))
	default:
		theirs, ours, compile := r.milliseconds(o.duckDB), r.milliseconds(o.Warm), max(o.First.Wall-o.Warm.Wall, 0)
		r.ratios, r.compiles = append(r.ratios, theirs/ours), append(r.compiles, compile)
		fmt.Printf("%-6s %10.1f %11.1f %7.2f %11.0f %8.0f\n",
			query, theirs, ours, theirs/ours, milliseconds(compile), float64(o.PeakMemory)/1e6)
	}
}

// finish returns an error if any query failed.
func (r *report) finish() error {
	if len(r.ratios) > 0 {
		logs := 0.0
		for _, ratio := range r.ratios {
			logs += math.Log(ratio)
		}
		slices.Sort(r.compiles)
		fmt.Printf("\ngeometric mean of %d ratios %.2f, lowest %.2f; median compile %.0f ms\n",
			len(r.ratios), math.Exp(logs/float64(len(r.ratios))), slices.Min(r.ratios), milliseconds(r.compiles[len(r.compiles)/2]))
	}
	if r.failed > 0 {
		return fmt.Errorf("%d of %d queries failed", r.failed, r.total)
	}
	fmt.Printf("all %d answers agree with DuckDB's\n", r.total)
	return nil
}
