package endless

// Hungry returns scripts that would each take several times 128 MiB if nothing were moved to disk or refused.
func Hungry() []Case {
	const rows = " FROM range(20000000)"
	const wide = "(SELECT id, repeat(md5(string(id)), 3000) s FROM range(5000))"
	stored := func(how string) string {
		return "CREATE TABLE t USING " + how + " AS SELECT *, id % 3 p FROM " + wide + "; SELECT max(length(s)) FROM t"
	}
	return []Case{
		{"top rows", "SELECT max(id) FROM (SELECT id" + rows + " ORDER BY xxhash64(id) LIMIT 9000000)"},
		{"NOT IN", "SELECT count(*)" + rows + " WHERE xxhash64(id) NOT IN (SELECT xxhash64(id + 5)" + rows + ")"},
		{"twelve joins", "SELECT count(*) FROM range(3000000) t " +
			each(12, " ", "JOIN (SELECT xxhash64(id) k FROM range(3000000)) t%[1]d ON t%[1]d.k = xxhash64(t.id + %[1]d)")},
		{"recursion", "WITH RECURSIVE r(n, l) AS (SELECT id, 0" + rows + " UNION ALL SELECT n + 1, l + 1 FROM r WHERE l < 2) SELECT max(n) FROM r"},
		{"cache", "CACHE TABLE t AS SELECT md5(string(id)) s FROM range(10000000); SELECT max(s) FROM t"},
		{"long arrays", "SELECT max(x) FROM range(100) LATERAL VIEW explode(sequence(id, 1000000)) a AS x"},

		{"many percentiles", "SELECT percentile(xxhash64(id), 0.5)" + rows + " GROUP BY id % 1000"},
		{"many quantiles", "SELECT approx_percentile(xxhash64(id), 0.5)" + rows + " GROUP BY id % 1000"},
		{"many sketches", "SELECT approx_count_distinct(-id, 0.01) FROM range(30000) GROUP BY id % 20000"},
		{"many bitmaps", "SELECT bitmap_count(bitmap_construct_agg(id % 32768)) FROM range(200000) GROUP BY id % 100000"},

		{"one list", "SELECT size(collect_list(id))" + rows},
		{"one set", "SELECT size(collect_set(id))" + rows},
		{"one percentile", "SELECT percentile(xxhash64(id), 0.5)" + rows},
		{"one exact quantile", "SELECT approx_percentile(xxhash64(id), 0.5, 2000000000)" + rows},
		{"two lists", "SELECT size(collect_list(id))" + rows + " GROUP BY id % 2"},
		{"two percentiles", "SELECT percentile(xxhash64(id), 0.5)" + rows + " GROUP BY id % 2"},
		{"a window's set", "SELECT size(collect_set(id) OVER (PARTITION BY id % 2)) FROM range(10000000)"},

		{"wide keys", "SELECT count(DISTINCT s) FROM " + wide},
		{"wide states", "SELECT length(max(s)) FROM " + wide + " GROUP BY id"},
		{"wide sort", "SELECT s FROM " + wide + " ORDER BY s"},
		{"very wide sort", "SELECT rpad(id, 5000000) s FROM range(200) ORDER BY hash(s)"},
		{"wide join", "SELECT length(a.s || b.s) FROM " + wide + " a JOIN " + wide + " b ON a.s = b.s"},
		{"wide window", "SELECT length(lag(s) OVER (ORDER BY xxhash64(id))) FROM " + wide},
		{"wide window states", "SELECT length(max(concat(id, repeat('x', 20000))) OVER (ORDER BY id)) FROM range(50000)"},
		{"wide cache", "CACHE TABLE t AS FROM " + wide + "; SELECT max(length(s)) FROM t"},
		{"wide Parquet", stored("parquet OPTIONS (compression 'none')")},
		{"wide partitions", stored("parquet PARTITIONED BY (p)")},
		{"wide CSV", stored("csv")},
		{"wide JSON", stored("json")},
		{"wide Avro", stored("avro")},
		{"300 columns", "CREATE TABLE t USING parquet AS SELECT " + each(300, ", ", "xxhash64(id, %[1]d) c%[1]d") +
			" FROM range(300000); SELECT max(hash(*)) FROM t"},
		{"1,000 partitions", "CREATE TABLE t USING parquet PARTITIONED BY (p) AS SELECT id % 1000 p, string(id) s" + rows},
	}
}
