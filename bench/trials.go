package main

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/bench/internal/results"
)

// trial is one job of getting rows in or out, as each engine does it.
type trial struct {
	name string
	// want is DuckDB's query for the right answer. It is not timed.
	want string
	// duckDB is nil where DuckDB has no such way.
	ours, duckDB attempt
}

// attempt does a trial's job once. It is given an empty folder.
type attempt func(dir string) (sample, error)

// sample is what an attempt took and gave. A size that is not measured is 0.
type sample struct {
	took          measure.Times
	peak, written int64
	answer        []answer.Row
}

// trials is the settings of the commands files and ways, and what their jobs share.
type trials struct {
	scale                      float64
	threads, runs              int
	byCPU                      bool
	only, dataSetsDir, profile string

	inputsDir, scratch string
	program, duck      string  // the commands of the two engines
	db                 *sql.DB // checks answers, and is never timed
}

// withTrials readies the inputs and the programs for the command of this name.
func withTrials(name string, args []string, run func(*trials) error) (err error) {
	var t trials
	flags := flag.NewFlagSet(name, flag.ExitOnError)
	flags.Float64Var(&t.scale, "scale", 1, "millions of rows")
	flags.IntVar(&t.threads, "threads", 2, "threads for each engine")
	flags.IntVar(&t.runs, "runs", 3, "runs of each job; the least of each figure counts")
	flags.BoolVar(&t.byCPU, "cpu", false, "compare CPU time, which a busy machine disturbs less than elapsed time")
	flags.StringVar(&t.only, "only", "", "the jobs to run, such as csv_*,many_files (default all)")
	flags.StringVar(&t.dataSetsDir, "data", "data", "the folder of data sets, such as everyday-sf1; a missing one is made")
	flags.StringVar(&t.program, "program", "", "the sqlc-go to time (default one built from this tree)")
	flags.StringVar(&t.profile, "cpuprofile", "", "write a CPU profile of this process to `FILE`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 || t.runs < 1 || t.threads < 1 {
		return errors.New("this command takes only flags, and at least one run and one thread")
	}
	if t.scratch, err = os.MkdirTemp("", "sqlc-go-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(t.scratch)
	if t.db, err = openDuckDB(t.threads); err != nil {
		return err
	}
	defer t.db.Close()
	if _, err := t.db.Exec("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = false"); err != nil {
		return err
	}
	if err := errors.Join(t.ensureInputs(), t.buildPrograms()); err != nil {
		return err
	}
	return run(&t)
}

func (t *trials) buildPrograms() (err error) {
	if t.program == "" {
		t.program, err = buildCommand(t.scratch)
	} else {
		t.program, err = filepath.Abs(t.program)
	}
	if err != nil {
		return err
	}
	t.duck = filepath.Join(t.scratch, "duck.exe")
	_, err = runIn(".", "go", "build", "-o", t.duck, "./duck")
	return err
}

// chosen reports whether the flag -only lets a job run.
func (t *trials) chosen(name string) bool {
	return t.only == "" || slices.ContainsFunc(strings.Split(t.only, ","), func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

const trialLine = "%-20s %10s %10s %6s %10s %6s %10s %6s\n"

// report runs the chosen trials and prints a line for each. A wrong answer is an error, and stops no other trial.
func (t *trials) report(all []trial) error {
	all = slices.DeleteFunc(all, func(tr trial) bool { return !t.chosen(tr.name) })
	if len(all) == 0 {
		return fmt.Errorf("no job matches %q", t.only)
	}
	stop, err := measure.StartProfile(t.profile)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Println("A ratio is DuckDB's figure over sqlc-go's, so above 1 sqlc-go is the faster or the smaller.")
	fmt.Printf(trialLine, "job", "DuckDB ms", "sqlc-go ms", "ratio", "peak MB", "ratio", "output MB", "ratio")
	var ratios results.Series
	var failures error
	for _, tr := range all {
		ours, theirs, err := t.run(tr)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", tr.name, err))
			continue
		}
		ourTime, theirTime := t.milliseconds(ours), t.milliseconds(theirs)
		fmt.Printf(trialLine, tr.name, shown("%.0f", theirTime), shown("%.0f", ourTime), shownRatio(theirTime, ourTime),
			shown("%.0f", float64(ours.peak)/1e6), shownRatio(theirs.peak, ours.peak),
			shown("%.1f", float64(ours.written)/1e6), shownRatio(theirs.written, ours.written))
		if tr.duckDB != nil {
			ratios = append(ratios, theirTime/ourTime)
		}
	}
	if len(ratios) > 0 {
		fmt.Printf("Over the %d jobs that both did, the time's ratio is %.2f by geometric mean, and %.2f at worst.\n",
			len(ratios), ratios.GeometricMean(), slices.Min(ratios))
	}
	return failures
}

func (t *trials) milliseconds(s sample) float64 {
	if t.byCPU {
		return milliseconds(s.took.CPU)
	}
	return milliseconds(s.took.Wall)
}

// shown leaves out a figure that was not measured.
func shown(format string, figure float64) string {
	if figure == 0 {
		return "-"
	}
	return fmt.Sprintf(format, figure)
}

func shownRatio[T int64 | float64](theirs, ours T) string {
	if ours == 0 {
		return "-"
	}
	return shown("%.2f", float64(theirs)/float64(ours))
}

// run lets the engines take turns, and returns the least figures of each.
func (t *trials) run(tr trial) (ours, theirs sample, _ error) {
	want, err := duckAnswer(t.db, tr.want)
	if err != nil {
		return ours, theirs, err
	}
	for range t.runs {
		if err := t.improve(&ours, tr.ours, want); err != nil {
			return ours, theirs, err
		}
		if tr.duckDB == nil {
			continue
		}
		if err := t.improve(&theirs, tr.duckDB, want); err != nil {
			return ours, theirs, fmt.Errorf("%s: %w", duckDBName, err)
		}
	}
	return ours, theirs, nil
}

// improve makes one attempt, checks its answer, and keeps the lesser of each figure in best.
func (t *trials) improve(best *sample, try attempt, want []answer.Row) error {
	dir, err := os.MkdirTemp(t.scratch, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	got, err := try(dir)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(got.answer, want, answer.Row.Agrees) {
		return fmt.Errorf("the answer is %v, but should be %v", got.answer, want)
	}
	if best.answer != nil {
		got.took = got.took.Least(best.took)
		got.peak = min(got.peak, best.peak)
		got.written = min(got.written, best.written)
	}
	*best = got
	return nil
}
