SET spark.sql.ansi.enabled = false;
CREATE TEMP VIEW n AS SELECT * FROM VALUES
  (2147483647, 9223372036854775807L, 127Y, 1e10D, ' 12.9 ', 99999999999999999999999999999999999999BD),
  (-2147483648, 1L, -128Y, double('NaN'), 'n/a', 1BD),
  (0, 0L, 0Y, 0D, '300', 0BD) AS n (i, l, y, d, s, big)
----
key:string | value:string
spark.sql.ansi.enabled | false

-- Integers wrap around.
SELECT i + 1 AS a, i * 3 AS b, l + l AS c, y - 1Y AS d, -i AS e, abs(y) AS f, round(i, -1) AS g, 2147483647 + 1 AS h FROM n ORDER BY i
----
a:int | b:int | c:bigint | d:tinyint | e:int | f:tinyint | g:int | h:int
-2147483647 | -2147483648 | 2 | 127 | -2147483648 | -128 | 2147483646 | -2147483648
1 | 0 | 0 | -1 | 0 | 0 | 0 | -2147483648
-2147483648 | 2147483645 | -2 | 126 | -2147483647 | 127 | -2147483646 | -2147483648

-- A division by zero and a decimal that overflows are NULL.
SELECT 6 / i AS a, 6 % i AS b, 6 div l AS c, pmod(6, y) AS d, 1 / d AS e, big + big AS f, 1.0 / big > 0 AS g FROM n ORDER BY i
----
a:double | b:int | c:bigint | d:int | e:double | f:decimal(38,0) | g:boolean
-2.7939677238464355E-9 | 6 | 6 | 6 | NaN | 2 | true
NULL | NULL | NULL | NULL | NULL | 0 | NULL
2.793967725147478E-9 | 6 | 0 | 6 | 1.0E-10 | NULL | false

SELECT sum(l) AS a, avg(l) > 0 AS b, sum(big) AS c, avg(big) AS d, try_sum(l) AS e, corr(i, 1) AS f FROM n
----
a:bigint | b:boolean | c:decimal(38,0) | d:decimal(38,4) | e:bigint | f:double
-9223372036854775808 | true | NULL | NULL | NULL | NULL

SELECT int(s) AS a, tinyint(s) AS b, int(l) AS c, int(d) AS d, smallint(d) AS e, bigint(big) AS f, CAST(i AS DECIMAL(5,0)) AS g,
  CAST(array(s) AS ARRAY<INT>) AS h, hex(binary(y)) AS j, try_cast(s AS INT) AS k
FROM n ORDER BY i
----
a:int | b:tinyint | c:int | d:int | e:smallint | f:bigint | g:decimal(5,0) | h:array<int> | j:string | k:int
NULL | NULL | 1 | 0 | 0 | 1 | NULL | [null] | 80 | NULL
300 | NULL | 0 | 0 | 0 | 0 | 0 | [300] | 00 | 300
12 | 12 | -1 | 2147483647 | -1 | 687399551400673279 | NULL | [12] | 7F | NULL

SELECT int(DATE'2020-01-01') AS a, boolean(timestamp_seconds(0)) AS b, unix_micros(timestamp(true)) AS c,
  timestamp(double('NaN')) AS d, int(TIMESTAMP'2200-01-01') AS e, date('soon') AS f, int('.') AS g, int('1e2') AS h
----
a:int | b:boolean | c:bigint | d:timestamp | e:int | f:date | g:int | h:int
NULL | false | 1 | NULL | NULL | NULL | 0 | NULL

-- A string is a DOUBLE in arithmetic, takes the other side's type in a comparison, and otherwise wins.
SELECT s + 1 AS a, s = 12 AS b, s > 12.5 AS c, s IN (300, 1) AS d, coalesce(i, DATE'2020-01-01', s) AS e, (i > 0) = 1 AS f FROM n ORDER BY i
----
a:double | b:boolean | c:boolean | d:boolean | e:string | f:boolean
NULL | NULL | NULL | false | -2147483648 | false
301.0 | false | true | true | 0 | false
13.9 | true | true | false | 2147483647 | true

SELECT 16777217 + 1F AS a, 16777217 / 1F AS b, true = 0.0 AS c, date_add(DATE'2020-01-01', '1') AS d
----
a:float | b:double | c:boolean | d:date
1.6777216E7 | 1.6777217E7 | false | 2020-01-02

-- The optimizer must not take these for the columns that they are made of.
SELECT count(6 / i) AS a, count_if(int(s) IS NULL) AS b, count_if(i + 1 > i) AS c, count_if(int(l) = -1) AS d FROM n
----
a:bigint | b:bigint | c:bigint | d:bigint
2 | 1 | 2 | 1

SELECT a.i FROM n a JOIN n b ON a.i + 1 = b.i
----
i:int
2147483647

SELECT array(1, 2)[i] AS a, element_at(array(1), 3) AS b, elt(i, 'x') AS c, size(if(i = 0, NULL, array(1))) AS d,
  make_date(2025, 13, 1) AS e, to_date(s, 'yyyy') AS f, next_day(DATE'2020-01-01', s) AS g, parse_url(s, 'HOST') AS h
FROM n ORDER BY i
----
a:int | b:int | c:string | d:int | e:date | f:date | g:date | h:string
NULL | NULL | NULL | 1 | NULL | NULL | NULL | NULL
1 | NULL | NULL | -1 | NULL | NULL | NULL | NULL
NULL | NULL | NULL | 1 | NULL | NULL | NULL | NULL

SELECT make_interval(0, 2147483647) + make_interval(0, 1) AS a, make_interval(1) / 0 AS b, conv('fffffffffffffffff', 16, 10) AS c,
  DATE'2020-01-01' + make_interval(0, 0, 0, 0, 25) AS d, try_add(2147483647, 1) AS e, try_add(make_interval(0, 2147483647), make_interval(0, 1)) AS f
----
a:interval | b:interval | c:string | d:date | e:int | f:interval
-178956970 years -8 months | NULL | 18446744073709551615 | 2020-01-02 | NULL | NULL

-- These fail in both modes.
SELECT element_at(array(1), i) FROM n WHERE i = 0
----
sql:2:8: error: [INVALID_INDEX_OF_ZERO] the index 0 is invalid: the first element is at 1, and the last at -1 (SQLSTATE 22003)
    SELECT element_at(array(1), i) FROM n WHERE i = 0
           ^^^^^^^^^^^^^^^^^^^^^^^

SELECT INTERVAL 1 DAY / i FROM n
----
sql:1:8: error: [INTERVAL_DIVIDED_BY_ZERO] an interval is divided by zero (SQLSTATE 22012)
    SELECT INTERVAL 1 DAY / i FROM n
           ^^^^^^^^^^^^^^^^^^ try_divide gives NULL instead

SELECT CAST(s AS INTERVAL DAY) FROM n WHERE i < 0
----
sql:1:8: error: [INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING] cannot read "n/a" as an interval: an INTERVAL DAY is written [+|-]d (SQLSTATE 22006)
    SELECT CAST(s AS INTERVAL DAY) FROM n WHERE i < 0
           ^^^^^^^^^^^^^^^^^^^^^^^

SELECT coalesce('a', true)
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] the values of coalesce have no type in common: STRING, BOOLEAN (SQLSTATE 42K09)
    SELECT coalesce('a', true)
           ^^^^^^^^^^^^^^^^^^^

-- A view and a function keep their mode.
CREATE TEMP VIEW lax AS SELECT int(s) AS v FROM n;
CREATE TEMP FUNCTION next(x INT) RETURNS INT RETURN x + 1;
RESET spark.sql.ansi.enabled;
SELECT v, next(2147483647) AS w FROM lax ORDER BY v
----
v:int | w:int
NULL | -2147483648
12 | -2147483648
300 | -2147483648

CREATE TEMP VIEW strict AS SELECT int(s) AS v FROM n WHERE i < 0

SET spark.sql.ansi.enabled = false;
TABLE strict
----
key:string | value:string
spark.sql.ansi.enabled | false
sql:1:35: error: [CAST_INVALID_INPUT] 'n/a' is not a valid INT (SQLSTATE 22018)
    CREATE TEMP VIEW strict AS SELECT int(s) AS v FROM n WHERE i < 0
                                      ^^^^^^ use try_cast to get NULL

-- A decimal near zero has an exponent as text, unless try_cast converts it.
SELECT string(m) AS a, m || '' AS b, string(struct(m)) AS c, CAST(array(m) AS ARRAY<STRING>) AS d, try_cast(m AS STRING) AS e,
  string(CAST(m AS DECIMAL(38, 18))) AS f, string(CAST(m AS DECIMAL(7, 6))) AS g, string(0.00000001) AS h
FROM VALUES (-0.00000012), (0), (0.000001), (1.5) AS t (m) ORDER BY m
----
a:string | b:string | c:string | d:array<string> | e:string | f:string | g:string | h:string
-1.2E-7 | -1.2E-7 | {-1.2E-7} | ["-1.2E-7"] | -0.00000012 | -1.20000000000E-7 | 0.000000 | 1E-8
0E-8 | 0E-8 | {0E-8} | ["0E-8"] | 0.00000000 | 0E-18 | 0.000000 | 1E-8
0.00000100 | 0.00000100 | {0.00000100} | ["0.00000100"] | 0.00000100 | 0.000001000000000000 | 0.000001 | 1E-8
1.50000000 | 1.50000000 | {1.50000000} | ["1.50000000"] | 1.50000000 | 1.500000000000000000 | 1.500000 | 1E-8

SELECT CAST(NULL AS INT) NOT IN (SELECT 1 FROM range(0)) AS constant, x IN (SELECT 1 FROM range(0)) AS computed FROM VALUES (1), (NULL) t(x)
----
constant:boolean | computed:boolean
NULL | false
NULL | false
