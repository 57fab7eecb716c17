package tabletest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// WithMisfits returns rows whose columns each take their values from one family, but for a few late values from any.
func WithMisfits(random *rand.Rand, families [][]string, columns, rows int) [][]string {
	pick := func(family []string) string { return family[random.IntN(len(family))] }
	table := make([][]string, rows)
	for range columns {
		family := families[random.IntN(len(families))]
		for i := range table {
			table[i] = append(table[i], pick(family))
		}
	}
	for range random.IntN(4) {
		table[rows/2+random.IntN(rows/2)][random.IntN(columns)] = pick(families[random.IntN(len(families))])
	}
	return table
}

// GuessHolds reads some columns by a guess, and reports whether that worked. If so, it must give what full inference does.
func GuessHolds(t *testing.T, random *rand.Rand, table source.Table, content string) bool {
	t.Helper()
	guessed, err := table.(source.Guesser).Guess(t.Context())
	if err != nil || guessed == nil {
		return false
	}
	schema, err := guessed.Schema(t.Context())
	if err != nil {
		return false
	}
	columns := slices.DeleteFunc(slices.Clone(schema), func(types.Field) bool { return random.IntN(3) == 0 })
	got, err := Rows(guessed.Table, columns, 2)
	if err != nil {
		return false
	}
	exact, err := table.Schema(t.Context())
	if err != nil {
		// A fault in a column that was not read need not fail the query.
		if len(columns) == len(schema) {
			t.Errorf("the guess passed over %v in\n%s", err, content)
		}
		return true
	}
	if len(exact) != len(schema) {
		t.Fatalf("the guess has the columns %v, not %v, of\n%s", schema, exact, content)
	}
	for _, column := range columns {
		if want := exact[source.FindColumn(exact, column.Name)]; !column.Type.Equal(want.Type) {
			t.Fatalf("the guess has %s as %s, not %s, in\n%s", column.Name, column.Type, want.Type, content)
		}
	}
	want, err := Rows(table, columns, 2)
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("the guess read\n%s\nand not\n%s\n%v\nfrom\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), err, content)
	}
	return true
}
