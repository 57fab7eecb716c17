package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/results"
)

const scalingUsage = `usage: go run . scaling KIND [FLAGS], with the flags of tpch

  threads   TPC-H on one thread, over its time on -threads
  size      TPC-H at -scale (default 10): against DuckDB, a tenth of the data, and itself under -memory-limit (default 512MiB)
  spill     a sort, a group by and a window over all of lineitem under -memory-limit (default 128MiB), and with none`

// timeScaling compares sqlc-go with itself under other settings.
func timeScaling(args []string) error {
	kinds := map[string]struct {
		run      func(*suite, []job.Query) error
		defaults []string
	}{
		"threads": {(*suite).scaleThreads, nil},
		"size":    {(*suite).scaleSize, []string{"-scale", "10", "-memory-limit", "512MiB"}},
		"spill":   {(*suite).spill, []string{"-query-dir", "queries/spill", "-memory-limit", "128MiB"}},
	}
	if len(args) == 0 || kinds[args[0]].run == nil {
		return errors.New(scalingUsage)
	}
	kind := kinds[args[0]]
	return withSuite("tpch", slices.Concat(kind.defaults, args[1:]), kind.run)
}

func (s *suite) scaleThreads(queries []job.Query) error {
	one, many := s.newWorker("One thread", s.program), s.ours()
	defer stopAll(one, many)
	one.Threads = 1
	fmt.Println(s.conditions())
	columns := []column{s.timeOf(one), s.timeOf(many), s.ratioOf(results.SpeedUp, one, many)}
	return s.report(queries, columns, func(q job.Query) (outcomes, error) { return s.raceAndCheck(q, one, many) })
}

// scaleSize gets all that is asked of a large data set from one race, since each run of it is long.
func (s *suite) scaleSize(queries []job.Query) error {
	tenth := *s
	tenth.setScale(s.scale / 10)
	tenth.db, tenth.scratch, tenth.memoryLimit = nil, "", 0
	defer tenth.close()
	if err := tenth.open(); err != nil {
		return err
	}
	duckDB, small := s.duckDB(), tenth.newWorker("Tenth", s.program)
	ours, limited, limitColumns := s.withAndWithoutLimit()
	defer stopAll(duckDB, small, ours, limited)
	fmt.Println(s.conditions())
	columns := append(limitColumns,
		s.timeOf(duckDB), peakOf(duckDB), s.ratioOf(results.Ratio, duckDB, ours), s.timeOf(small), s.ratioOf(results.Growth, ours, small))
	return s.report(queries, columns, func(q job.Query) (outcomes, error) {
		all, err := s.race(q, duckDB, ours, limited, small)
		if err != nil {
			return nil, err
		}
		large := outcomes{duckDB: all[duckDB], ours: all[ours], limited: all[limited]}
		return all, cmp.Or(s.check(q, large), tenth.check(q, outcomes{small: all[small]}))
	})
}

// spill checks only some of the sort's rows, since to keep them all would take more memory than the sort.
// A row that is lost or repeated shifts all those after it.
func (s *suite) spill(queries []job.Query) error {
	ours, limited, columns := s.withAndWithoutLimit()
	defer stopAll(ours, limited)
	fmt.Println(s.conditions())
	return s.report(queries, columns, func(q job.Query) (outcomes, error) {
		q.Every = 1009
		return s.raceAndCheck(q, ours, limited)
	})
}

func (s *suite) withAndWithoutLimit() (ours, limited *worker, _ []column) {
	ours, limited = s.ours(), s.newWorker("Limited", s.program)
	ours.MemoryLimit = 0
	return ours, limited, []column{s.timeOf(limited), peakOf(limited), s.ratioOf("Slowdown", limited, ours), s.timeOf(ours), peakOf(ours)}
}
