package random

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed; each stands for three tables and 50 queries")
	queryCount = flag.Int("queries", 0, "how many queries to try, if not the few of an ordinary run")
	shrinkTime = flag.Duration("shrink", 20*time.Second, "how long to spend on making each fault small")
)

// TestMain spares the collector, since a query leaves much garbage and keeps little.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(1 << 30)
	m.Run()
}

// eachQuery runs a subtest for each seed, and in it one for each query that prepare, if set, leaves in the world.
// It requires many queries to have rows to compare, or agreement would mean little.
func eachQuery(t *testing.T, usualQueries int, prepare func(*world), try func(*world, query) answer) {
	wanted := cmp.Or(*queryCount, usualQueries)
	tally, errorClasses, total := map[outcome]int{}, map[string]int{}, 0
	const withRows outcome = "with rows"
	for seed := *firstSeed; seed < *firstSeed+uint64((wanted+queriesPerWorld-1)/queriesPerWorld); seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			w := newWorld(t, seed)
			if prepare != nil {
				prepare(w)
			}
			for i, q := range w.queries {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					w.t = t
					a := try(w, q)
					total++
					tally[a.outcome]++
					if a.outcome == refused || a.outcome == failed {
						errorClasses[errorClass.FindString(a.err.Error())]++
					}
					tally[withRows] += count(a.outcome == answered && len(a.rows) > 0)
				})
			}
		})
	}
	t.Logf("of %d queries: %v; errors: %v", total, tally, errorClasses)
	if total >= queriesPerWorld && (tally[withRows] < total/4 || tally[refused] > total/5) {
		t.Error("too few queries gave rows, or too many were refused")
	}
}

var errorClass = regexp.MustCompile(`\[[A-Z_.]+\]`)

// compare returns a query's answer in the first mode, and reports the first mode that disagrees with its base.
func (w *world) compare(q query, modes ...*mode) answer {
	answers := map[*mode]answer{nil: {}}
	in := func(m *mode) answer {
		if _, known := answers[m]; !known {
			answers[m] = m.run(w, q)
		}
		return answers[m]
	}
	for _, m := range modes {
		if m.smallOnly && w.isLarge() || m.joinsOnly && !in(optimized).joins || in(m.base).outcome == tooHeavy {
			continue
		}
		if found := m.difference(q, in(m.base), in(m)); found != "" {
			w.report(m.name, found, q, m.put, func() string { return m.recheck(w, q) })
			break
		} else if answers[m].outcome == tooHeavy {
			break
		}
	}
	return in(modes[0])
}

func (m *mode) recheck(w *world, q query) string {
	var base answer
	if m.base != nil {
		if base = m.base.run(w, q); base.outcome == refused {
			return ""
		}
	}
	return m.difference(q, base, m.run(w, q))
}

// report shrinks a query and its tables for as long as check finds the same sort of difference, and fails the test.
func (w *world) report(who, found string, q query, put func(query) string, check func() string) {
	deadline, sort := time.Now().Add(*shrinkTime), func(difference string) string { return difference[:min(len(difference), 9)] }
	shows := func() bool {
		if time.Now().After(deadline) {
			return false
		}
		again := check()
		if sort(again) != sort(found) {
			return false
		}
		found = again
		return true
	}
	for _, t := range w.tables {
		defer func(whole table) { *t = whole }(*t)
	}
	for changed := true; changed; {
		changed = sql("", q.order, q.node, q.predicate).shrink(shows)
		for _, t := range w.tables {
			changed = strings.Contains(q.String(), t.name+" r") && t.shrink(shows) || changed
		}
	}
	w.fail(who, found, q, put(q))
}

// fail ends with a script that shows the fault: the query's tables, and then the given statements.
func (w *world) fail(who, found string, q query, statements string) {
	w.t.Errorf("%s: %s\n%s;", who, found, strings.Join(append(w.script(q.String()), statements), ";\n"))
}

func TestInterpretedModesAgree(t *testing.T) {
	t.Parallel()
	eachQuery(t, 400, nil, func(w *world, q query) answer { return w.compare(q, interpretedModes...) })
}

// needPlugins gives the test an empty cache, or skips it where no plugin can be built.
func needPlugins(t *testing.T) {
	cache.Dir = t.TempDir()
	_, err := cache.Plugin()
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok && fault.Class == build.Unavailable && os.Getenv("CI") == "" {
		t.Skip(fault.Message)
	}
}

func TestCompiledCodeAgrees(t *testing.T) {
	needPlugins(t)
	eachQuery(t, len(compiledModes)*queriesPerWorld, (*world).preload, func(w *world, q query) answer { return w.compare(q, w.compiledMode()) })
}

func (w *world) compiledMode() *mode { return compiledModes[w.seed%uint64(len(compiledModes))] }

// preload builds one plugin for the world's queries, which it learns from a rehearsal, and drops those that are too heavy.
func (w *world) preload() {
	var lowered []*pipeline.Query
	rehearsal := *w.compiledMode()
	rehearsal.options.Backend = backend.Interpret
	rehearsal.options.Debug.OnLower = func(q *pipeline.Query) { lowered = append(lowered, q) }
	w.queries = slices.DeleteFunc(w.queries, func(q query) bool { return rehearsal.run(w, q).outcome == tooHeavy })
	if err := cache.Preload(w.t.Context(), lowered...); err != nil {
		w.t.Fatal(err)
	}
}

func TestShrinkingKeepsOnlyTheFault(t *testing.T) {
	for _, q := range newWorld(t, 1).queries {
		if before := q.String(); strings.Contains(before, "coalesce(") && len(before) > 600 {
			q.shrink(func() bool { return strings.Contains(q.String(), "coalesce(") })
			if after := q.String(); strings.Count(after, "coalesce(") == 0 || len(after) >= len(before) {
				t.Errorf("%s became %s", before, after)
			}
			return
		}
	}
	t.Error("there was no query to shrink")
}
