package csv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
)

func TestAGuessFailsOrGivesWhatFullInferenceDoes(t *testing.T) {
	families := [][]string{
		{"1", "-22", "333", ""}, {"3000000000", "9223372036854775807"}, {"9223372036854775808"}, {"007", "+4930123456"},
		{"1.5", "-0.25", "12"}, {"0.1323105000738265", "0.30000000000000004"}, {"0.12345678901234567891"}, {"1e3", "Inf", "NaN"},
		{"1.250", "22.000"}, {`"1,5"`, `"-2,56"`}, {`"1,250"`}, {"198.151.100.200"}, {"NA", ""}, {""}, {"true", "FALSE"}, {"word", `"a,b"`},
		{"2026-01-31"}, {"2026-01-31 10:00:00", "2026-02-01T23:59:59.25"}, {"2026-02-30 10:00:00"}, {"01/02/2026"}, {"13/02/2026"}, {"02/13/2026"},
	}
	const tables = 1500
	held := 0
	withSplitSize(200, func() {
		for seed := range uint64(tables) {
			random := rand.New(rand.NewPCG(seed, 1))
			separator := []string{",", ";"}[random.IntN(2)]
			texts := make([]string, 1+random.IntN(6))
			rows := WithMisfits(random, families, 3, 120)
			for i, row := range rows {
				file := i * len(texts) / len(rows)
				if texts[file] == "" {
					texts[file] = strings.Join([]string{"id", "a", "b", "c"}, separator) + "\n"
				}
				texts[file] += fmt.Sprint(i, separator, strings.Join(row, separator), "\n")
			}
			var pairs []string
			for i, text := range texts {
				pairs = append(pairs, fmt.Sprintf("t/%d.csv", i), text)
			}
			if GuessHolds(t, random, TableFS(Files(pairs...), "t"), strings.Join(texts, "\n")) {
				held++
			}
		}
	})
	if held < tables/5 || held > tables*4/5 {
		t.Errorf("%d of %d guesses held", held, tables)
	}
}
