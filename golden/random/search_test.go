package random

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/build"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed; each stands for three tables and 50 queries")
	queryCount = flag.Int("queries", 0, "how many queries to try, if not the few of an ordinary run")
	shrinkTime = flag.Duration("shrink", 20*time.Second, "how long to spend on making each fault small")
)

// eachWorld runs a subtest for each seed. It requires most queries to have rows to compare, or agreement would mean little.
func eachWorld(t *testing.T, usualQueries int, search func(w *world) iter.Seq[answer]) {
	if *queryCount > 0 {
		usualQueries = *queryCount
	}
	tally, refusals, total := map[outcome]int{}, map[sqlerr.Class]int{}, 0
	const withRows outcome = "with rows"
	for seed := *firstSeed; total < usualQueries; seed, total = seed+1, total+queriesPerWorld {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			for a := range search(newWorld(t, seed)) {
				if tally[a.outcome]++; a.outcome == refused {
					refusals[sqlerr.From(a.err, sqlerr.Internal).Class]++
				}
				tally[withRows] += count(a.outcome == answered && len(a.rows) > 0)
			}
		})
	}
	if t.Logf("of %d queries: %v; refused as %v", total, tally, refusals); tally[withRows] < total/4 || tally[refused] > total/20 {
		t.Error("too few queries gave rows, or too many were refused")
	}
}

// compare yields each query's answer in the first of the modes' bases, and reports the first mode that disagrees.
func (w *world) compare(queries []query, modes ...*mode) iter.Seq[answer] {
	return func(yield func(answer) bool) {
		for _, q := range queries {
			answers := map[*mode]answer{nil: {}}
			in := func(m *mode) answer {
				if _, known := answers[m]; !known {
					answers[m] = m.run(w, q)
				}
				return answers[m]
			}
			for _, m := range modes {
				if m.smallOnly && w.isLarge() || in(m.base).outcome == tooHeavy {
					continue
				}
				if found := m.difference(q, in(m.base), in(m)); found != "" {
					w.report(m.name, found, q, m.put, func() string { return m.recheck(w, q) })
					break
				} else if answers[m].outcome == tooHeavy {
					break
				}
			}
			if !yield(in(modes[0])) {
				return
			}
		}
	}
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
	w.t.Errorf("%s: %s\n%s;", who, found, strings.Join(append(w.script(q.String()), put(q)), ";\n"))
}

func TestInterpretedModesAgree(t *testing.T) {
	t.Parallel()
	eachWorld(t, 400, func(w *world) iter.Seq[answer] { return w.compare(w.queries, interpretedModes...) })
}

func TestCompiledCodeAgrees(t *testing.T) {
	cache.Dir = t.TempDir()
	_, err := cache.Plugin()
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok && fault.Class == build.Unavailable && os.Getenv("CI") == "" {
		t.Skip(fault.Message)
	}
	eachWorld(t, 100, func(w *world) iter.Seq[answer] {
		m := compiledModes[w.seed%uint64(len(compiledModes))]
		return w.compare(w.preload(m), m)
	})
}

// preload builds one plugin for the world's queries, which it learns from a rehearsal, and returns those that it holds.
func (w *world) preload(m *mode) []query {
	var lowered []*pipeline.Query
	rehearsal := *m
	rehearsal.options.Backend = engine.Interpret
	rehearsal.options.OnLower = func(q *pipeline.Query) { lowered = append(lowered, q) }
	light := slices.DeleteFunc(w.queries, func(q query) bool { return rehearsal.run(w, q).outcome == tooHeavy })
	if err := cache.Preload(w.t.Context(), lowered...); err != nil {
		w.t.Fatal(err)
	}
	return light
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
