package fuzz

import (
	"context"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// open returns a session that can reach no file and run no program.
func open() *engine.Engine {
	return engine.New(engine.Options{Backend: backend.Interpret, Threads: 1, Zone: time.UTC, Debug: compile.Debug{CheckPlans: true, NoFolding: true}})
}

// mustBeClear fails unless err, if there is one, has a class that blames the input. A panic has none.
func mustBeClear(t *testing.T, err error) {
	t.Helper()
	if err != nil && sqlerr.From(err, sqlerr.Internal).Class == sqlerr.Internal {
		t.Fatal(err)
	}
}

// question is a query of the parameters :a and :b.
type question func(a, b *ir.Literal) (*backend.Result, error)

// questionOf plans a query once, unless one of its functions takes only constants.
func questionOf(ctx context.Context, session *engine.Engine, sql string) question {
	text := parser.Whole(&sqlerr.Source{Text: sql})
	prepared, err := session.Prepare(ctx, text, engine.Arguments{"a": {Literal: ir.String("")}, "b": {Literal: ir.String("")}})
	return func(a, b *ir.Literal) (*backend.Result, error) {
		if err != nil {
			return session.Run(ctx, text, command.Params{Values: map[string]ir.Expr{"a": a, "b": b}})
		}
		return prepared.Bind(ctx, engine.Arguments{"a": {Literal: a}, "b": {Literal: b}})
	}
}

// holds fuzzes conditions on the strings :a and :b. Each may be NULL or a clear error, but never false,
// and must be true for one of the seeds, so that none is beyond the fuzzer's reach.
func holds(f *testing.F, seeds [][2]string, conditions ...string) {
	ctx, session := f.Context(), open()
	ask := map[string]question{}
	test := func(condition, a, b string) (verdict value.Cell, err error) {
		result, err := ask[condition](ir.String(a), ir.String(b))
		if err != nil {
			return value.Null, err
		}
		verdict = value.Null
		err = result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			if cell := columns[0].Cell(rows[0]); !cell.Null {
				verdict = value.Some(value.Pack(value.Unpack[bool](cell.V)))
			}
			return nil
		})
		return verdict, err
	}
	for i, condition := range conditions {
		ask[condition] = questionOf(ctx, session, "SELECT "+condition)
		reached := false
		for _, seed := range seeds {
			f.Add(uint8(i), seed[0], seed[1])
			verdict, _ := test(condition, seed[0], seed[1])
			reached = reached || !verdict.Null
		}
		if !reached {
			f.Errorf("no seed gets as far as an answer to %s", condition)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, a, b string) {
		condition := conditions[int(which)%len(conditions)]
		verdict, err := test(condition, a, b)
		mustBeClear(t, err)
		if verdict == value.Some(value.Pack(false)) {
			t.Errorf("%s is false", condition)
		}
	})
}

// survivesPrinting returns, for each type, the condition that a value read from :a is read back from its own text.
func survivesPrinting(types ...string) (conditions []string) {
	for _, t := range types {
		read := "CAST(:a AS " + t + ")"
		conditions = append(conditions, "try_cast(string("+read+") AS "+t+") <=> "+read)
	}
	return conditions
}

func FuzzCasts(f *testing.F) {
	holds(f, [][2]string{{" -12 "}, {"1.5e3"}, {"Infinity"}, {"yes"}, {"0.000000000000000000000000000000000000005"}, {"1f"}},
		survivesPrinting("BOOLEAN", "TINYINT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(9,2)", "DECIMAL(38,19)")...)
}

func FuzzDatetimeText(f *testing.F) {
	holds(f, [][2]string{{"2020-02-29", "+01:30"}, {"-0044-3-15T12:00:00.123456789Z", "Europe/Paris"}, {"1999-1-1 1:2:3 UTC+3", "PST"}},
		append(survivesPrinting("DATE", "TIMESTAMP", "TIMESTAMP_NTZ"), "year(from_utc_timestamp('2020-06-01', :b)) = 2020")...)
}

func FuzzIntervalText(f *testing.F) {
	holds(f, [][2]string{{"1-2"}, {"INTERVAL -'3 04:05:06.7' DAY TO SECOND"}, {"+12:30"}, {"1 year -2 weeks 3.5 seconds"}},
		append(survivesPrinting("INTERVAL YEAR TO MONTH", "INTERVAL DAY TO SECOND", "INTERVAL HOUR TO MINUTE"),
			"length(string(CAST(:a AS INTERVAL))) > 0")...)
}

func FuzzDatetimePatterns(f *testing.F) {
	holds(f, [][2]string{{"2020-02-29 01:02:03.5 +01:00", "yyyy-MM-dd HH:mm:ss[.SSS] XXX"}, {"5 May '21 3 PM PST", "d MMM ''yy h a z"},
		{"", "EEEE QQQ G D"}},
		"to_timestamp(:a, :b) <=> try_to_timestamp(:a, :b)", "length(date_format(TIMESTAMP'2020-02-29 13:14:15.678', :b)) >= 0")
}

// Putting an empty lookahead first moves a pattern from the linear engine to the backtracking one.
func FuzzRegexp(f *testing.F) {
	holds(f, [][2]string{{"ab12", `(?i)(?<n>[a-c&&[^c]]+)\d{1,2}`}, {"x\ny", `^\p{Alpha}$|\Qx\E\R\b`}, {"aa", `(a)\1*+(?!b)`}},
		"(:a RLIKE :b) = (:a RLIKE concat('(?=)', :b))", "(:a RLIKE :b) = (regexp_count(:a, :b) > 0)",
		"regexp_replace(:a, :b, '$0') = :a OR NOT is_valid_utf8(:a)", "length(regexp_replace('abc', '(b)', :a)) >= 2")
}

func FuzzLike(f *testing.F) {
	holds(f, [][2]string{{"a_c", `a\_%`}, {"日本語", "%_語"}}, "(:a LIKE :b) <= (:a LIKE concat('%', :b))")
}

func FuzzNumberFormats(f *testing.F) {
	holds(f, [][2]string{{"$1,234.50-", "$9,999.00MI"}, {"<12>", "999PR"}, {"", "#,##0.0#;(#)"}, {"", "%2$-8s %1$,+.3f"}},
		"to_number(:a, :b) <=> try_to_number(:a, :b)", "length(to_char(-1234.5, :b)) > 0", "length(format_number(-1234.5D, :b)) >= 0",
		"length(:b) > 24 OR :b RLIKE '[0-9]{6}' OR length(format_string(:b, 1.5D, 'x', 7)) >= 0")
}

func FuzzJSON(f *testing.F) {
	const read = "from_json(:a, 'a INT, b ARRAY<STRUCT<c: STRING, d: DECIMAL(9,2)>>, e BOOLEAN')"
	holds(f, [][2]string{{`{"a":1,"b":[{"c":"\u00e9\n","d":1e2}],'e':true}`, "$.b[*]['c']"}, {`[1,[2.5,null],{}]`, "$[1][0]"}},
		"NOT is_valid_utf8(:a) OR from_json(to_json("+read+"), typeof("+read+")) = "+read,
		"length(get_json_object(:a, :b)) >= 0", "length(schema_of_json(:a)) > 0", "json_array_length(:a) <= length(:a)")
}

func FuzzCSV(f *testing.F) {
	holds(f, [][2]string{{`1,"a,\"b",2020-01-01,1.5`, ","}, {"x;;3", ";"}},
		"length(to_csv(from_csv(:a, 'a INT, b STRING, c DATE, d DOUBLE', map('sep', :b)))) >= 0", "length(schema_of_csv(:a)) > 0")
}

func FuzzURL(f *testing.F) {
	holds(f, [][2]string{{"https://u@example.org:80/p%20q?k=v#f", "QUERY"}},
		"length(parse_url(:a, :b)) <= length(:a)", "url_decode(url_encode(:a)) = :a OR NOT is_valid_utf8(:a)", "length(url_decode(:a)) >= 0")
}

// FuzzSQL parses any script, and takes each query in it as far as Go source. It runs none.
func FuzzSQL(f *testing.F) {
	for _, seed := range []string{
		"WITH t(a, b) AS (VALUES (1, 'x'), (2, NULL)) SELECT a, max(b) OVER (ORDER BY a ROWS 1 PRECEDING) FROM t " +
			"WHERE a IN (SELECT id FROM range(3))",
		"SELECT id % 2 k, sum(id) FROM range(5) x LATERAL VIEW explode(array(1)) e AS v GROUP BY ROLLUP(1) HAVING k > 0 ORDER BY 2 LIMIT 1",
		"SELECT /*+ h(a) */ transform(array(1.5BD), x -> x * 2)[0], INTERVAL '1-2' YEAR TO MONTH, x'ff', r'\\', `a b`.c -- note",
		"FROM range(2) a FULL JOIN range(3) b USING (id) |> WHERE id::int BETWEEN 0 AND 1 |> AGGREGATE count(*)",
		"CREATE TABLE t (a INT NOT NULL DEFAULT 1, m MAP<STRING, ARRAY<CHAR(2)>>) USING csv OPTIONS (k 'v'); INSERT INTO t VALUES (1); SET a=b",
	} {
		f.Add(seed)
	}
	session := open()
	f.Fuzz(func(t *testing.T, script string) {
		for text := range parser.Split(&sqlerr.Source{Text: script}) {
			statement, err := session.Parse(t.Context(), text, command.Params{})
			mustBeClear(t, err)
			if err != nil {
				continue
			}
			if _, isQuery := statement.Syntax.(*syntax.Query); !isQuery {
				continue
			}
			result, err := statement.Run(t.Context())
			if err == nil {
				_, err = result.Explain(t.Context(), compile.GoSource)
			}
			mustBeClear(t, err)
		}
	})
}
