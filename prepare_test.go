package sqlcgo_test

import (
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
)

// The optimizer settles each of these tests for a parameter that cannot be NULL, and the plan then does not read it.
func TestAPreparedQueryNoticesANullThatItsPlanDoesNotRead(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	present, absent := sqlcgo.Named("p", new(int32(1))), sqlcgo.Named("p", (*int32)(nil))
	for _, query := range []string{
		"SELECT CAST(:p AS INT) IS NULL",
		"SELECT nvl2(CAST(:p AS INT), false, true)",
		"SELECT count(CAST(:p AS INT)) = 0 FROM range(3)",
		"SELECT count(*) = 0 FROM range(3) WHERE CAST(:p AS INT) IS NOT NULL",
	} {
		for _, examples := range [][]any{nil, {present}} {
			prepared, err := s.Prepare(t.Context(), query, examples...)
			if err != nil {
				t.Fatal(err)
			}
			if only[bool](t, prepared.With(present)) || !only[bool](t, prepared.With(absent)) {
				t.Errorf("%s, with %d examples, does not tell NULL from a value", query, len(examples))
			}
		}
	}
}

func TestAListOfDecimalsIsSearchedForAColumnOfAnyScale(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	for _, c := range []struct{ column, member, want string }{
		{"DECIMAL(38,2)", "2.5", "1"},
		{"DECIMAL(38,0)", "1000000000000000000000000000000", "0"},
		{"DECIMAL(38,30)", "2.5", "1"},
		{"DECIMAL(25,2)", "2.501", "0"},
		{"DECIMAL(9,2)", "2.500000000000000000001", "0"},
	} {
		query := "SELECT string(count(*)) FROM range(9) WHERE CAST(id * 0.5 AS " + c.column + ") IN (sqlc.slice(p))"
		expectEverywhere(t, s, query, []decimal.Decimal{decimal.MustParse("70"), decimal.MustParse(c.member)}, c.want)
	}
}
