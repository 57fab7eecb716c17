// Package endless lists statements that keep each part of the engine busy for a long time, or want much memory.
// The benchmarks measure how soon each can be cancelled or what it takes, and a test checks that those that run on leave nothing behind.
package endless

import (
	"fmt"
	"strings"
)

// Case is a statement, named for the work that it is stuck in.
type Case struct{ Name, SQL string }

// Running returns statements that are planned at once, and then run for minutes or more.
func Running() []Case {
	const rows = " FROM range(1000000000000)"
	const long = "repeat(string(id % 7), 3000000)"
	return []Case{
		{"scan", "SELECT sum(id % 7)" + rows},
		{"cartesian product", "SELECT count(*) FROM range(1000000) a, range(1000000) b, range(1000000) c WHERE a.id + b.id < c.id"},
		{"skewed join", "SELECT max(a.id + b.id) FROM range(3000000) a JOIN range(3000000) b ON a.id % 2 = b.id % 2"},
		{"grouping", "SELECT count(DISTINCT xxhash64(id))" + rows},
		{"sort", "SELECT id" + rows + " ORDER BY xxhash64(id)"},
		{"window", "SELECT max(size(s)) FROM (SELECT collect_set(id % 5000) OVER (ORDER BY id ROWS 300 PRECEDING) s FROM range(3000000))"},
		{"recursion", "WITH RECURSIVE r(n) MAX RECURSION LEVEL 2000000000 AS (SELECT 0 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r"},
		{"explode", "SELECT count(*) FROM range(1000000) LATERAL VIEW explode(sequence(1, 1000000)) a LATERAL VIEW explode(sequence(1, 1000)) b"},
		{"nested lambdas", "SELECT aggregate(sequence(0, 100000), id, (a, x) -> aggregate(sequence(0, 100000), a, (b, y) -> b ^ x ^ y))" + rows},
		{"slow rows", "SELECT max(levenshtein(lpad(id, 2000, 'x'), rpad(id, 2000, 'y')))" + rows},
		{"slow rows of one constant", "SELECT max(instr(repeat('ab', 5000000), concat('abab', id)))" + rows},
		{"levenshtein", "SELECT levenshtein(" + long + ", repeat('y', 1000000)) FROM range(1)"},
		{"like", "SELECT " + long + " LIKE concat('%', repeat('0_', 100000), 'x%') FROM range(1)"},
		{"translate", "SELECT length(translate(" + long + ", repeat('x', 10000000), '')) FROM range(1)"},
		{"linear regexp", "SELECT " + long + " RLIKE repeat('[0-9]{900}', 9) || '[xy]' FROM range(1)"},
		{"many matches", "SELECT regexp_count(" + long + ", '0(.*x)?') FROM range(1)"},
		{"backtracking regexp", `SELECT lpad(id, 100, 'a') RLIKE '^(a|aa)+\\1$'` + rows},
		{"sentences", "SELECT max(size(sentences(" + long + ")))" + rows},
		{"random text", "SELECT length(randstr(100000000, 1))" + rows},
		{"array sort", "SELECT sort_array(shuffle(sequence(id, 1000000)))[0] FROM range(1000)"},
		{"array sets", "SELECT max(size(array_distinct(sequence(id, 500000)))) FROM range(1000)"},
		{"folded constant", "SELECT levenshtein(repeat('x', 1000000), repeat('y', 1000000))"},
		{"constant argument", "SELECT * FROM range(1) LIMIT levenshtein(repeat('x', 1000000), repeat('y', 1000000))"},
		{"computed name", "SELECT IDENTIFIER(string(levenshtein(repeat('x', 1000000), repeat('y', 1000000))))"},
		{"cache", "CACHE TABLE t AS SELECT id" + rows + " WHERE xxhash64(id) = 0"},
		{"write", "CREATE TABLE t USING parquet AS SELECT id, string(id) s" + rows},
	}
}

// Finishing returns statements that take in all their rows within a second or so, and then have much left to do.
func Finishing() []Case {
	const rows = " FROM range(10000000)"
	return []Case{
		{"finishing a sort", "SELECT id" + rows + " ORDER BY xxhash64(id)"},
		{"finishing groups", "SELECT string(xxhash64(id)), count(*)" + rows + " GROUP BY 1"},
		{"finishing a window", "SELECT rank() OVER (PARTITION BY id % 3 ORDER BY xxhash64(id))" + rows},
		{"finishing a join", "SELECT count(*)" + rows + " a JOIN range(10000000) b ON xxhash64(a.id) = xxhash64(b.id)"},
		{"finishing a percentile", "SELECT percentile(xxhash64(id), 0.5)" + rows},
		{"finishing a set", "SELECT size(collect_set(xxhash64(id))) FROM range(3000000)"},
		{"finishing lists", "SELECT collect_list(string(id))" + rows + " GROUP BY id % 2"},
		{"finishing quantiles", "SELECT approx_percentile(xxhash64(id), 0.5, 2000000000) FROM range(2000000)"},
		{"finishing a histogram", "SELECT histogram_numeric(xxhash64(id), 50000) FROM range(100000)"},
		{"finishing a text sort", "SELECT concat(repeat('x', 40), xxhash64(id)) s" + rows + " ORDER BY s"},
		{"finishing an outer join", "SELECT count(b.id) FROM range(10) a FULL JOIN range(10000000) b ON string(a.id) = string(b.id)"},
		{"finishing a file", "CREATE OR REPLACE TABLE t USING parquet OPTIONS (compression 'gzip') AS " +
			"SELECT array(sha2(string(id), 512)) a, repeat(md5(string(id)), 10) b FROM range(200000)"},
	}
}

// Planning returns statements within the limits on size that take the compiler seconds.
func Planning() []Case {
	return []Case{
		{"long list", "SELECT count(*) FROM range(9) WHERE id IN (" + each(1_500_000, ", ", "%d") + ")"},
		{"many values", "SELECT count(a) FROM VALUES " + each(400_000, ", ", "(%[1]d, 'x%[1]d', 1.5)") + " t(a, b, c)"},
		{"many columns", "SELECT " + each(100_000, ", ", "id + %[1]d AS c%[1]d") + " FROM range(9)"},
		{"many aggregates", "SELECT " + each(20_000, ", ", "sum(id + %d)") + " FROM range(9) GROUP BY id % 2"},
		{"many branches", "SELECT CASE " + each(100_000, " ", "WHEN id = %[1]d THEN id * %[1]d") + " END FROM range(9)"},
		{"many conditions", "SELECT * FROM range(9) WHERE " + each(50_000, " OR ", "id > %[1]d AND id %% 7 = %[1]d")},
		{"many joins", "SELECT count(*) FROM range(2) t " + each(1500, " ", "JOIN range(2) t%[1]d ON t%[1]d.id = t.id")},
		{"many outer joins", "SELECT * FROM range(2) t " + each(1500, " ", "LEFT JOIN range(2) t%[1]d ON t%[1]d.id = t.id")},
		{"many subqueries", "SELECT " + each(2000, ", ", "(SELECT max(u.id) FROM range(%d) u WHERE u.id = t.id)") + " FROM range(9) t"},
		{"many unions", each(20_000, " UNION ALL ", "SELECT id + %d FROM range(2)")},
		{"many CTEs", "WITH " + each(4000, ", ", "c%[1]d AS (SELECT max(id) id FROM range(%[1]d))") + " " +
			each(4000, " UNION ALL ", "SELECT a.id FROM c%[1]d a, c%[1]d b")},
	}
}

// each formats the numbers from 1 to n, and joins the results.
func each(n int, separator, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, separator)
}
