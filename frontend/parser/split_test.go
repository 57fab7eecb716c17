package parser

import (
	"errors"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func statementsOf(script string) (texts []string) {
	for statement := range Split(&sqlerr.Source{Text: script}) {
		texts = append(texts, statement.Text())
	}
	return texts
}

func TestABlockIsOneStatement(t *testing.T) {
	for _, block := range []string{
		"BEGIN END",
		"BEGIN ATOMIC END",
		"BEGIN IF 1 = 0 THEN SELECT 'x'; DROP TABLE t; END IF; END",
		"begin atomic DROP TABLE t; /* END; */ SELECT 'END;'; end",
		"outer: BEGIN inner: BEGIN BEGIN END; DROP TABLE t; END inner; DROP TABLE u; END outer",
		"BEGIN IF a THEN BEGIN DROP TABLE t; END; ELSE BEGIN DROP TABLE u; END; END IF; DROP TABLE v; END",
		"BEGIN CASE x WHEN 1 THEN DROP TABLE t; ELSE SELECT CASE WHEN y THEN 1 END; END CASE; DROP TABLE u; END",
		"BEGIN l: WHILE a DO BEGIN LEAVE l; END; END WHILE l; LOOP DROP TABLE t; END LOOP; DROP TABLE u; END",
		"BEGIN REPEAT DROP TABLE t; UNTIL a END REPEAT; FOR r AS SELECT 1 DO DROP TABLE u; END FOR; END",
		"BEGIN DECLARE EXIT HANDLER FOR SQLSTATE '22012' BEGIN SELECT 1; END; DROP TABLE t; END",
		"BEGIN SELECT begin, end, w.end, CASE WHEN a THEN begin ELSE begin END FROM t; DROP TABLE t; END",
		"IF a THEN IF b THEN SELECT 1; END IF; DROP TABLE IF EXISTS t; END IF",
		"WHILE a DO SELECT 1; DROP TABLE t; END WHILE",
		"REPEAT SELECT 1; DROP TABLE t; UNTIL a END REPEAT",
		"LOOP SELECT 1; DROP TABLE t; END LOOP",
	} {
		if got := statementsOf("TABLE a;\n" + block + "; TABLE b"); !slices.Equal(got, []string{"TABLE a", block, "TABLE b"}) {
			t.Errorf("%s: got %q", block, got)
		}
	}
}

func TestOnlyBlocksHoldSemicolons(t *testing.T) {
	for script, want := range map[string]int{
		"BEGIN SELECT 1; DROP TABLE t;":                                    1,
		"CREATE PROCEDURE p() AS BEGIN SELECT 1; DROP TABLE t; END; SET x": 2,
		"CREATE FUNCTION f(begin INT) RETURN begin + 1; SET x":             2,
		"SELECT begin FROM t; SELECT 1 end; SET x":                         3,
		"BEGIN; TABLE t; COMMIT":                                           3,
		"BEGIN TRANSACTION; TABLE t; COMMIT":                               3,
	} {
		if got := statementsOf(script); len(got) != want {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestSubstitute(t *testing.T) {
	lookup := func(name string) (string, error) {
		if name != "a" {
			return "", errors.New("unset")
		}
		return "${b}$1", nil
	}
	statements := slices.Collect(Split(&sqlerr.Source{Name: "q", Text: `TABLE t;
  SELECT ${a}, '$${a}', /* ${b} */ '${$}{b}', concat('${',b,'}') -- ${a}
FROM t; SELECT 'day=${dya}'`}))
	const want = "SELECT ${b}$1, '$${b}$1', /* ${b} */ '${b}', concat('${',b,'}') -- ${a}\nFROM t"
	if got, err := Substitute(statements[1], lookup); err != nil || got.Text() != want || got.String() != "q:2:3" {
		t.Errorf("got %s at %s, %v", got.Text(), got, err)
	}
	if _, err := Substitute(statements[2], lookup); err == nil || sqlerr.From(err, sqlerr.Internal).Span.Text() != "${dya}" {
		t.Errorf("got %v", err)
	}
}
