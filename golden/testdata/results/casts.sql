SELECT s, try_cast(s AS tinyint) AS i, try_cast(s AS decimal(4,1)) AS d, try_cast(s AS double) AS f, try_cast(s AS boolean) AS b
FROM VALUES ('1'), (' -12\t'), ('128'), ('+.25'), ('1e2'), ('2d'), ('-inf'), ('NaN'), ('0x1p4'), ('1_0'), ('Yes'), ('') t(s)
----
s:string | i:tinyint | d:decimal(4,1) | f:double | b:boolean
 -12\t | -12 | -12.0 | -12.0 | NULL
 | NULL | NULL | NULL | NULL
+.25 | NULL | 0.3 | 0.25 | NULL
-inf | NULL | NULL | -Infinity | NULL
0x1p4 | NULL | NULL | 16.0 | NULL
1 | 1 | 1.0 | 1.0 | true
128 | NULL | 128.0 | 128.0 | NULL
1_0 | NULL | NULL | NULL | NULL
1e2 | NULL | 100.0 | 100.0 | NULL
2d | NULL | NULL | 2.0 | NULL
NaN | NULL | NULL | NaN | NULL
Yes | NULL | NULL | NULL | true

SELECT CAST(s AS int) FROM VALUES ('1.0') t(s)
----
sql:1:8: error: [CAST_INVALID_INPUT] '1.0' is not a valid INT (SQLSTATE 22018)
    SELECT CAST(s AS int) FROM VALUES ('1.0') t(s)
           ^^^^^^^^^^^^^^ use try_cast to get NULL

SELECT f, string(f) AS s, try_cast(f AS int) AS i, try_cast(f AS bigint) AS l, try_cast(f AS decimal(12,2)) AS d, string(float(f)) AS g
FROM VALUES (-1.995D), (2147483647.9D), (2147483648D), (1e-4), (9.3e18), (double('nan')) t(f)
----
f:double | s:string | i:int | l:bigint | d:decimal(12,2) | g:string
-1.995 | -1.995 | -1 | -1 | -2.00 | -1.995
1.0E-4 | 1.0E-4 | 0 | 0 | 0.00 | 1.0E-4
2.1474836479E9 | 2.1474836479E9 | 2147483647 | 2147483647 | 2147483647.90 | 2.14748365E9
2.147483648E9 | 2.147483648E9 | NULL | 2147483648 | 2147483648.00 | 2.14748365E9
9.3E18 | 9.3E18 | NULL | NULL | NULL | 9.3E18
NaN | NaN | NULL | NULL | NULL | NaN

SELECT CAST(n AS tinyint) FROM VALUES (300) t(n)
----
sql:1:8: error: [CAST_OVERFLOW] 300 does not fit TINYINT (SQLSTATE 22003)
    SELECT CAST(n AS tinyint) FROM VALUES (300) t(n)
           ^^^^^^^^^^^^^^^^^^ use try_cast to get NULL

SELECT CAST(n AS decimal(3,1)) FROM VALUES (99.95) t(n)
----
sql:1:8: error: [NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION] 99.95 does not fit DECIMAL(3,1) (SQLSTATE 22003)
    SELECT CAST(n AS decimal(3,1)) FROM VALUES (99.95) t(n)
           ^^^^^^^^^^^^^^^^^^^^^^^ use try_cast to get NULL

SELECT CAST(s AS decimal(38,0)) FROM VALUES ('1e38') t(s)
----
sql:1:8: error: [NUMERIC_OUT_OF_SUPPORTED_RANGE] 1e38 has more than 38 digits (SQLSTATE 22003)
    SELECT CAST(s AS decimal(38,0)) FROM VALUES ('1e38') t(s)
           ^^^^^^^^^^^^^^^^^^^^^^^^

SELECT bigint(ts) AS a, double(ts) AS b, CAST(ts AS decimal(5,2)) AS c, date(ts) AS d, CAST(ts AS timestamp_ntz) AS e,
  timestamp(1.25) AS f, timestamp(86400) AS g, timestamp(date(ts)) AS h
FROM VALUES (TIMESTAMP '1969-12-31 23:59:58.5') t(ts)
----
a:bigint | b:double | c:decimal(5,2) | d:date | e:timestamp_ntz | f:timestamp | g:timestamp | h:timestamp
-2 | -1.5 | -1.50 | 1969-12-31 | 1969-12-31 23:59:58.5 | 1970-01-01 00:00:01.25 | 1970-01-02 00:00:00 | 1969-12-31 00:00:00

SELECT CAST(i AS int) AS a, CAST(i AS decimal(8,2)) AS b, CAST(i AS interval minute) AS c, string(i) AS d,
  CAST(1.5 AS interval year to month) AS e, CAST(36 AS interval hour) AS f, CAST('1-2' AS interval year to month) AS g
FROM VALUES (INTERVAL '-90.75' SECOND) t(i)
----
a:int | b:decimal(8,2) | c:interval minute | d:string | e:interval year to month | f:interval hour | g:interval year to month
-90 | -90.75 | -0 00:01:00.000000000 | INTERVAL '-90.75' SECOND | 0-2 | 1 12:00:00.000000000 | 1-2

SELECT string(a) AS a, string(m) AS m, string(s) AS s, CAST(a AS array<decimal(2,1)>) AS b, try_cast(m AS map<string,int>) AS c,
  CAST(s AS struct<p:string,q:array<boolean>>) AS d
FROM VALUES (array(1, NULL), map('k', 'v', 'n', '2'), named_struct('x', DATE '2024-01-01', 'y', array(0, 2))) t(a, m, s)
----
a:string | m:string | s:string | b:array<decimal(2,1)> | c:map<string,int> | d:struct<p:string,q:array<boolean>>
[1, null] | {k -> v, n -> 2} | {2024-01-01, [0, 2]} | [1.0,null] | {"k":null,"n":2} | {"p":"2024-01-01","q":[false,true]}

SELECT CAST(DATE '2024-01-01' AS int)
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION] cannot cast DATE to INT (SQLSTATE 42K09)
    SELECT CAST(DATE '2024-01-01' AS int)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ use unix_date

SELECT CAST(array(1) AS array<date>)
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] cannot cast ARRAY<INT> to ARRAY<DATE> (SQLSTATE 42K09)
    SELECT CAST(array(1) AS array<date>)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT try_cast(map('a', 1) AS map<int,int>)
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] cannot cast MAP<STRING, INT> to MAP<INT, INT> (SQLSTATE 42K09)
    SELECT try_cast(map('a', 1) AS map<int,int>)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
