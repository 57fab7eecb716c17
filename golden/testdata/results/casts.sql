SELECT s, try_cast(s AS tinyint) AS i, try_cast(s AS decimal(4,1)) AS d, try_cast(s AS double) AS f, try_cast(s AS boolean) AS b
FROM VALUES ('1'), (' -12\t'), ('128'), ('+.25'), ('1e2'), ('2d'), ('-inf'), ('NaN'), ('0x1p4'), ('1_0'), ('Yes'), ('') t(s)

SELECT CAST(s AS int) FROM VALUES ('1.0') t(s)

SELECT f, string(f) AS s, try_cast(f AS int) AS i, try_cast(f AS bigint) AS l, try_cast(f AS decimal(12,2)) AS d, string(float(f)) AS g
FROM VALUES (-1.995D), (2147483647.9D), (2147483648D), (1e-4), (9.3e18), (double('nan')) t(f)

SELECT CAST(n AS tinyint) FROM VALUES (300) t(n)

SELECT CAST(n AS decimal(3,1)) FROM VALUES (99.95) t(n)

SELECT CAST(s AS decimal(38,0)) FROM VALUES ('1e38') t(s)

SELECT bigint(ts) AS a, double(ts) AS b, CAST(ts AS decimal(5,2)) AS c, date(ts) AS d, CAST(ts AS timestamp_ntz) AS e,
  timestamp(1.25) AS f, timestamp(86400) AS g, timestamp(date(ts)) AS h
FROM VALUES (TIMESTAMP '1969-12-31 23:59:58.5') t(ts)

SELECT CAST(i AS int) AS a, CAST(i AS decimal(8,2)) AS b, CAST(i AS interval minute) AS c, string(i) AS d,
  CAST(1.5 AS interval year to month) AS e, CAST(36 AS interval hour) AS f, CAST('1-2' AS interval year to month) AS g
FROM VALUES (INTERVAL '-90.75' SECOND) t(i)

SELECT string(a) AS a, string(m) AS m, string(s) AS s, CAST(a AS array<decimal(2,1)>) AS b, try_cast(m AS map<string,int>) AS c,
  CAST(s AS struct<p:string,q:array<boolean>>) AS d
FROM VALUES (array(1, NULL), map('k', 'v', 'n', '2'), named_struct('x', DATE '2024-01-01', 'y', array(0, 2))) t(a, m, s)

SELECT CAST(DATE '2024-01-01' AS int)

SELECT CAST(array(1) AS array<date>)

SELECT try_cast(map('a', 1) AS map<int,int>)
