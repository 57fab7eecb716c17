package sqlcgo_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	. "github.com/sqlc-go/sqlc-go"
)

type span struct {
	ID, Key   int
	Low, High *int
}

func spansOf(random *rand.Rand, count int) (spans []span) {
	orNull := func(n int) *int {
		if random.IntN(12) == 0 {
			return nil
		}
		return &n
	}
	for id := range count {
		low, length := random.IntN(200)-100, []int{0, 3, 3, 40, 500, -5}[random.IntN(6)]
		spans = append(spans, span{id, random.IntN(3), orNull(low), orNull(low + length)})
	}
	return spans
}

// A condition inside coalesce is tested on every pair, so it shows what the search by intervals must find.
func TestAJoinByIntervalsFindsEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []string{
		"%s", "int(%s)", "%s + 1", "date_add(DATE '2026-01-01', int(%s))", "CAST(%s * 1000000000000 AS DECIMAL(38, 20))", "CAST(%s AS DECIMAL(30, 1))",
		"concat('abcdef', %s)", "float(%s / 8)", "CASE %[1]s %% 9 WHEN 1 THEN double('NaN') WHEN 2 THEN -0D WHEN 3 THEN 0D ELSE %[1]s * 1D END",
	}
	conditions := []string{
		"%[1]s BETWEEN %[3]s AND %[4]s", "%[3]s > %[1]s AND %[3]s <= %[2]s", "%[1]s < %[4]s AND %[3]s < %[2]s", "%[1]s >= %[3]s", "%[1]s < %[4]s AND a.id %% 5 = b.id %% 7",
	}
	for _, limit := range []int64{1 << 30, 16 << 10} {
		s := open(t, WithEngine(Interpret), WithMemoryLimit(limit))
		for name, count := range map[string]int{"a": 90, "b": 140} {
			if err := FromSlice(s, spansOf(random, count)).CreateOrReplaceTempView(name); err != nil {
				t.Fatal(err)
			}
		}
		for range 100 {
			value, kind := values[random.IntN(len(values))], []string{"", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"}[random.IntN(6)]
			of := func(column string) string { return fmt.Sprintf(value, column) }
			condition := fmt.Sprintf(conditions[random.IntN(len(conditions))], of("a.low"), of("a.high"), of("b.low"), of("b.high"))
			keys, columns := []string{"", "a.key = b.key AND "}[random.IntN(2)], "a.id, b.id"
			if kind == "SEMI" || kind == "ANTI" {
				columns = "a.id"
			}
			query := func(condition string) string {
				return fmt.Sprintf("SELECT %s FROM a %s JOIN b ON %s%s ORDER BY ALL", columns, kind, keys, condition)
			}
			want, wantErr := Collect[Row](t.Context(), s.SQL(query("coalesce("+condition+", a.id + b.id < 0)")))
			got, err := Collect[Row](t.Context(), s.SQL(query(condition)))
			if err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s gives %d rows, not %d; errors %v and %v", query(condition), len(got), len(want), err, wantErr)
			}
		}
	}
}

func TestABoundThatFailsIsLeftToTheCondition(t *testing.T) {
	s := open(t, WithEngine(Interpret))
	const join = "SELECT count(*) n FROM range(20) a JOIN range(20) b ON "
	expect(t, s.SQL(join+"a.id * (b.id + 1) > 0 AND b.id < 10 div a.id"), "n: 27")
	_, err := Collect[Row](t.Context(), s.SQL(join+"b.id < 10 div a.id"))
	expectClass(t, err, "DIVIDE_BY_ZERO")
}

// Pair by pair, this would take ten billion tests.
func TestARangeJoinTriesFewPairs(t *testing.T) {
	s := open(t, WithEngine(Interpret))
	expect(t, s.SQL("SELECT count(*) n FROM range(100000) a JOIN range(100000) b ON a.id BETWEEN b.id AND b.id + 3"), "n: 399994")
}
