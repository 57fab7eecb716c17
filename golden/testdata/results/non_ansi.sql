SET spark.sql.ansi.enabled = false;
CREATE TEMP VIEW n AS SELECT * FROM VALUES
  (2147483647, 9223372036854775807L, 127Y, 1e10D, ' 12.9 ', 99999999999999999999999999999999999999BD),
  (-2147483648, 1L, -128Y, double('NaN'), 'n/a', 1BD),
  (0, 0L, 0Y, 0D, '300', 0BD) AS n (i, l, y, d, s, big)
----

-- Integers wrap around.
SELECT i + 1 AS a, i * 3 AS b, l + l AS c, y - 1Y AS d, -i AS e, abs(y) AS f, round(i, -1) AS g, 2147483647 + 1 AS h FROM n ORDER BY i
----

-- A division by zero and a decimal that overflows are NULL.
SELECT 6 / i AS a, 6 % i AS b, 6 div l AS c, pmod(6, y) AS d, 1 / d AS e, big + big AS f, 1.0 / big > 0 AS g FROM n ORDER BY i
----

SELECT sum(l) AS a, avg(l) > 0 AS b, sum(big) AS c, avg(big) AS d, try_sum(l) AS e, corr(i, 1) AS f FROM n
----

SELECT int(s) AS a, tinyint(s) AS b, int(l) AS c, int(d) AS d, smallint(d) AS e, bigint(big) AS f, CAST(i AS DECIMAL(5,0)) AS g,
  CAST(array(s) AS ARRAY<INT>) AS h, hex(binary(y)) AS j, try_cast(s AS INT) AS k
FROM n ORDER BY i
----

SELECT int(DATE'2020-01-01') AS a, boolean(timestamp_seconds(0)) AS b, unix_micros(timestamp(true)) AS c,
  timestamp(double('NaN')) AS d, int(TIMESTAMP'2200-01-01') AS e, date('soon') AS f, int('.') AS g, int('1e2') AS h
----

-- A string is a DOUBLE in arithmetic, takes the other side's type in a comparison, and otherwise wins.
SELECT s + 1 AS a, s = 12 AS b, s > 12.5 AS c, s IN (300, 1) AS d, coalesce(i, DATE'2020-01-01', s) AS e, (i > 0) = 1 AS f FROM n ORDER BY i
----

SELECT 16777217 + 1F AS a, 16777217 / 1F AS b, true = 0.0 AS c, date_add(DATE'2020-01-01', '1') AS d
----

-- The optimizer must not take these for the columns that they are made of.
SELECT count(6 / i) AS a, count_if(int(s) IS NULL) AS b, count_if(i + 1 > i) AS c, count_if(int(l) = -1) AS d FROM n
----

SELECT a.i FROM n a JOIN n b ON a.i + 1 = b.i
----

SELECT array(1, 2)[i] AS a, element_at(array(1), 3) AS b, elt(i, 'x') AS c, size(if(i = 0, NULL, array(1))) AS d,
  make_date(2025, 13, 1) AS e, to_date(s, 'yyyy') AS f, next_day(DATE'2020-01-01', s) AS g, parse_url(s, 'HOST') AS h
FROM n ORDER BY i
----

SELECT make_interval(0, 2147483647) + make_interval(0, 1) AS a, make_interval(1) / 0 AS b, conv('fffffffffffffffff', 16, 10) AS c,
  DATE'2020-01-01' + make_interval(0, 0, 0, 0, 25) AS d, try_add(2147483647, 1) AS e, try_add(make_interval(0, 2147483647), make_interval(0, 1)) AS f
----

-- These fail in both modes.
SELECT element_at(array(1), i) FROM n WHERE i = 0
----

SELECT INTERVAL 1 DAY / i FROM n
----

SELECT CAST(s AS INTERVAL DAY) FROM n WHERE i < 0
----

SELECT coalesce('a', true)
----

-- A view and a function keep their mode.
CREATE TEMP VIEW lax AS SELECT int(s) AS v FROM n;
CREATE TEMP FUNCTION next(x INT) RETURNS INT RETURN x + 1;
RESET spark.sql.ansi.enabled;
SELECT v, next(2147483647) AS w FROM lax ORDER BY v
----

CREATE TEMP VIEW strict AS SELECT int(s) AS v FROM n WHERE i < 0;
SET spark.sql.ansi.enabled = false;
TABLE strict
----
