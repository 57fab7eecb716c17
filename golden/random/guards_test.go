package random

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The general search has few rows, and their sizes are alike. This one does arithmetic on a table whose every batch
// has sizes, NULLs and groups of its own, so that one query takes several variants of a kernel.

var guardedTypes = []struct {
	sqlType       string
	digits, scale int
}{
	{"BIGINT", 18, 0}, {"BIGINT", 18, 0}, {"INT", 9, 0}, {"INT", 9, 0}, {"SMALLINT", 4, 0},
	{"DECIMAL(15,2)", 15, 2}, {"DECIMAL(18,4)", 18, 4}, {"DECIMAL(38,2)", 24, 2}, {"DECIMAL(38,10)", 26, 10},
}

const guardedBatches = 6

// guardedTable has a key k, and columns c0 and on.
func guardedTable(random *rand.Rand) *table {
	perBatch := func(formula func() string) string {
		formulas := make([]string, guardedBatches)
		for i := range formulas {
			formulas[i] = fmt.Sprintf("WHEN %d THEN %s", i, formula())
		}
		return fmt.Sprintf("CASE id div %d %s END", vector.Size, strings.Join(formulas, " "))
	}
	groups := perBatch(func() string { return fmt.Sprint([]int{3, 3, 3, 100, 128, 129}[random.IntN(6)]) })
	t := &table{name: "t", end: guardedBatches*vector.Size - random.IntN(vector.Size)}
	t.columns = []tableColumn{{name: "k", sqlType: "INT", formula: "pmod(hash(id), " + groups + ")"}}
	for i, of := range guardedTypes {
		c := tableColumn{name: fmt.Sprint("c", i), sqlType: of.sqlType, nullable: random.IntN(4) > 0}
		c.formula = perBatch(func() string {
			digits := min([]int{1, 3, 5, 5, 7, 8, 15, 16, of.digits}[random.IntN(9)], of.digits)
			unit := fmt.Sprintf("1E%dBD", max(digits-18, 0)-of.scale)
			v := fmt.Sprintf("xxhash64(id, %d) %% 1%sL", i, strings.Repeat("0", min(digits, 18)))
			v = fmt.Sprintf([]string{"(%s)", "abs(%s)"}[random.IntN(2)], v)
			v = fmt.Sprintf("CAST(%s * %s AS %s)", v, unit, of.sqlType)
			if c.nullable && random.IntN(5) == 0 {
				return fmt.Sprintf("if(hash(id, %d) %% %d = 0, NULL, %s)", i, 1+random.IntN(4), v)
			}
			return v
		})
		t.columns = append(t.columns, c)
	}
	return t
}

type arithmetic struct{ *rand.Rand }

func (a arithmetic) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a arithmetic) column() string { return fmt.Sprint("c", a.IntN(len(guardedTypes))) }

func (a arithmetic) condition() string {
	test := fmt.Sprintf(a.pick("%s > 0", "%s < 500", "%s IS NULL", "%s %% 3 = 1", "%s BETWEEN -9 AND 9000"), a.column())
	return test + a.pick("", "", " AND k > 0", " OR k = 1")
}

func (a arithmetic) number(depth int) string {
	if depth == 0 {
		return a.pick(a.column(), a.column(), a.column(), a.column(), "1", "-7L", "0.05", "100000000000L")
	}
	left, right := a.number(a.IntN(depth)), a.number(depth-1)
	if a.IntN(6) == 0 {
		return fmt.Sprintf("if(%s, c2 %s c3, c3)", a.condition(), a.pick("+", "-", "*"))
	}
	switch a.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("if(%s, %s, %s)", a.condition(), left, right)
	case 2:
		return fmt.Sprintf("CASE WHEN %s THEN %s WHEN %s THEN %s END", a.condition(), left, a.condition(), right)
	case 3:
		return fmt.Sprintf("%s(%s, %s)", a.pick("coalesce", "try_multiply", "try_add"), left, right)
	default:
		return fmt.Sprintf("(%s %s %s)", left, a.pick("+", "-", "*", "*"), right)
	}
}

// query reads every value that it computes, so that the optimizer cannot spare it an error.
func (a arithmetic) query() string {
	var calls []string
	for range 1 + a.IntN(4) {
		call := fmt.Sprintf(a.pick("sum(%s)", "try_sum(%s)", "try_sum(%s)", "count(%s)", "max(%s)", "sum(hash(%s))"), a.number(a.IntN(3)))
		calls = append(calls, call+a.pick("", "", "", " FILTER (WHERE "+a.condition()+")"))
	}
	return "SELECT count(*), " + strings.Join(calls, ", ") + " FROM t" + a.pick("", "", " WHERE c4 > 0", " WHERE c4 = 1") + a.pick("", " GROUP BY k")
}

// tallyGuards runs a query, and counts how often each kind of guard has been passed and failed.
func tallyGuards(t *testing.T, q *pipeline.Query, tally map[string]int) {
	note := func(g pipeline.Guard, verdict string) {
		tally["no NULL "+verdict] += count(len(g.NotNull) > 0 && len(g.Small) == 0)
		tally["small "+verdict] += count(len(g.NotNull) == 0 && len(g.Small) > 0 && !g.FewGroups)
		tally["few groups "+verdict] += count(g.FewGroups)
	}
	query, kernels := interp.NewQuery(q), interp.Kernels(q)
	for i, run := range kernels {
		kernels[i] = func(b *kernel.Batch) error {
			variants, chosen := q.Kernels[i].Variants, interp.Choose(q.Kernels[i], b)
			for _, v := range variants[:chosen] {
				note(v.Guard, "failed")
			}
			note(variants[chosen].Guard, "passed")
			return run(b)
		}
	}
	query.UseKernels(kernels)
	inputs := exec.Inputs{}
	for _, table := range q.Tables {
		inputs.Tables = append(inputs.Tables, table.Source)
	}
	err := query.Run(t.Context(), inputs, exec.Options{Threads: 1}, func([]*vector.Vector, []vector.Row) error { return nil })
	if outcomeOf(err) == broken {
		t.Error(err)
	}
}

func TestGuardsHoldBothWays(t *testing.T) {
	needPlugins(t)
	tally := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+uint64(cmp.Or(*queryCount, 2*queriesPerWorld)/queriesPerWorld); seed++ {
		random := rand.New(rand.NewPCG(seed, 4))
		w := &world{t: t, seed: seed, zone: time.UTC, dir: t.TempDir(), stored: map[string]*storedTable{}}
		w.tables = []*table{guardedTable(random)}
		var lowered []*pipeline.Query
		interpreted := &mode{storage: inMemory, options: engine.Options{Debug: compile.Debug{CheckPlans: true, InlineLiterals: seed%2 == 0}}}
		compiled := *interpreted
		compiled.options.Backend = backend.Plugin
		interpreted.options.Debug.OnLower = func(q *pipeline.Query) { lowered = append(lowered, q) }
		texts, answers := make([]string, queriesPerWorld), make([]answer, queriesPerWorld)
		for i := range texts {
			texts[i] = arithmetic{random}.query()
			answers[i] = interpreted.runText(w, texts[i])
		}
		if err := cache.Preload(t.Context(), lowered...); err != nil {
			t.Fatal(err)
		}
		for _, q := range lowered {
			tallyGuards(t, q, tally)
		}
		for i, text := range texts {
			base := unoptimized.runText(w, text)
			tally["answered"] += count(base.outcome == answered)
			found := cmp.Or(difference(base, answers[i], false, baseMayFail), difference(answers[i], compiled.runText(w, text), false, neither))
			if found != "" {
				t.Errorf("seed %d: %s\n%s;\n%s", seed, found, w.tables[0].definition(), text)
			}
		}
	}
	t.Log(tally)
	for outcome, times := range tally {
		if times < 10 {
			t.Errorf("%s only %d times", outcome, times)
		}
	}
}

func TestScreensChangeNoSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(*firstSeed, 5))
	pick := arithmetic{random}.pick
	w := &world{t: t, zone: time.UTC, dir: t.TempDir(), stored: map[string]*storedTable{}}
	w.tables = []*table{{name: "t", end: 3000, columns: []tableColumn{
		{name: "id", sqlType: "BIGINT", formula: "id"},
		{name: "s", sqlType: "STRING", nullable: true,
			formula: "if(id > 2000 AND id % 5 = 0, NULL, translate(left(sha2(string(id), 512), id % 130), '01', '%é'))"},
	}}}
	screened := 0
	optimized := &mode{storage: inMemory, options: engine.Options{Debug: compile.Debug{OnLower: func(q *pipeline.Query) {
		screened += count(slices.ContainsFunc(q.Kernels, func(k *pipeline.Kernel) bool { return k.Search != nil }))
	}}}}
	for range 100 {
		pattern := pick("%", "")
		for range 1 + random.IntN(4) {
			pattern += pick("ab", "c", "é2", "789", "_", "%", "%", "e%", `\\%`)
		}
		test := fmt.Sprintf(pick("s LIKE '%s%%'", "s LIKE '%s'", "contains(s, '%s')"), pattern)
		text := "SELECT count(*), sum(id) FROM t WHERE id % 7 > 0 AND " + pick("", "NOT ") + test
		if found := difference(unoptimized.runText(w, text), optimized.runText(w, text), false, neither); found != "" {
			t.Errorf("%s: %s", text, found)
		}
	}
	if screened < 50 {
		t.Errorf("only %d queries had a screen", screened)
	}
}

// An index with a unique integer among its keys needs no hashing. One with the same key as a string does.
func TestOneKeyOfSeveralFindsTheSameRows(t *testing.T) {
	w := &world{t: t, zone: time.UTC, dir: t.TempDir(), stored: map[string]*storedTable{}}
	columns := func(unique string) []tableColumn {
		return []tableColumn{
			{name: "u", sqlType: "INT", nullable: true, formula: unique},
			{name: "n", sqlType: "BIGINT", formula: "pmod(hash(id), 2)"},
			{name: "i", sqlType: "INT", nullable: true, formula: "nullif(pmod(hash(id, 1), 3), 2)"},
			{name: "s", sqlType: "STRING", nullable: true, formula: "nullif(pmod(hash(id, 2), 3), 2)"},
		}
	}
	w.tables = []*table{
		{name: "a", end: 5000, columns: columns("nullif(pmod(hash(id, 3), 1700), 5)")},
		{name: "b", end: 1500, columns: columns("id * 7 % 1501")},
	}
	joins := &mode{storage: inMemory}
	for _, kind := range []string{"INNER", "FULL", "SEMI", "ANTI"} {
		for _, others := range []string{"a.n = b.n", "a.i = b.i AND a.s <=> b.s", "a.i <=> b.i AND a.n = b.n AND a.s = b.s"} {
			text := "SELECT /*+ BROADCAST(b) */ * FROM a " + kind + " JOIN b ON " + others + " AND "
			ranked, hashed := joins.runText(w, text+"a.u = b.u"), joins.runText(w, text+"string(a.u) = string(b.u)")
			if found := difference(hashed, ranked, false, neither); found != "" || len(ranked.rows) == 0 {
				t.Errorf("%s gives %d rows: %s", text, len(ranked.rows), found)
			}
		}
	}
}

// Go's operators have other precedences than SQL's, and a variant may print as one what was a call.
func TestNestedOperatorsCompileAsTheyRun(t *testing.T) {
	needPlugins(t)
	w := &world{t: t, zone: time.UTC, dir: t.TempDir(), stored: map[string]*storedTable{}}
	w.tables = []*table{{name: "t", end: 50}}
	for i, name := range []string{"x", "y", "z"} {
		w.tables[0].columns = append(w.tables[0].columns, tableColumn{name: name, sqlType: "BIGINT", formula: fmt.Sprintf("hash(id, %d) %% 100", i)})
	}
	operators := []string{"+", "-", "*", "&", "|", "^"}
	var items []string
	for _, outer := range operators {
		for _, inner := range operators {
			// Each has operands of its own, or it would be computed once and kept in a variable.
			own := fmt.Sprintf("(x + %d)", len(items))
			items = append(items, fmt.Sprintf("if(z > -90, y %s (%s %s z), 0)", outer, own, inner),
				fmt.Sprintf("if(z > -90, (z %s %s) %s y, 0)", inner, own, outer))
		}
	}
	text := "SELECT " + strings.Join(items, ", ") + " FROM t"
	compiled := &mode{storage: inMemory, options: engine.Options{Backend: backend.Plugin, Debug: compile.Debug{InlineLiterals: true}}}
	want := unoptimized.runText(w, text)
	if found := difference(want, compiled.runText(w, text), false, neither); found != "" || len(want.rows) == 0 {
		t.Errorf("%d rows: %s", len(want.rows), found)
	}
}
