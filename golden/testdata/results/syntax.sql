-- A number takes the narrowest type that holds it, and a minus sign is part of it.
SELECT 1Y, 1S, -2147483648, 2147483648, 9223372036854775808, 0.050, 1e2, 1.5F, 15e-1BD, 2E3BD
----
1:tinyint | 1:smallint | -2147483648:int | 2147483648:bigint | 9223372036854775808:decimal(19,0) | 0.050:decimal(3,3) | 100.0:double | 1.5:float | 1.5:decimal(2,1) | 2000:decimal(4,0)
1 | 1 | -2147483648 | 2147483648 | 9223372036854775808 | 0.050 | 100.0 | 1.5 | 1.5 | 2000

SELECT 128Y
----
sql:1:8: error: [INVALID_NUMERIC_LITERAL_RANGE] 128 is outside the range of TINYINT (SQLSTATE 22003)
    SELECT 128Y
           ^^^^

SELECT 'it''s' AS a, "say \"hi\"" AS b, 'one' 'two' AS c, r'\d+' AS d, '\u00e9\101\ud83d\ude00' AS e, '\%\q' AS f, hex(X'aBc') AS g
----
a:string | b:string | c:string | d:string | e:string | f:string | g:string
it's | say "hi" | onetwo | \d+ | éA😀 | \%q | 0ABC

SELECT 1 + 2 * 3 AS a, 1 << 2 + 1 AS b, 1 | 2 ^ 3 & 4 AS c, 7 DIV 2 * 2 AS d, NOT 1 = 2 AND false AS e, -1::string || '0' AS f
----
a:int | b:int | c:int | d:bigint | e:boolean | f:string
7 | 8 | 3 | 6 | false | -10

-- Hardly any keyword is reserved.
SELECT 1 limit, 2 order, 3 AS select, end, case, interval FROM VALUES (4, 5, 6) AS window(end, case, interval)
----
limit:int | order:int | select:int | end:int | case:int | interval:int
1 | 2 | 3 | 4 | 5 | 6

SELECT 1a, t.2b FROM VALUES (1, 2) t(1a, 2b)
----
1a:int | 2b:int
1 | 2

SELECT /* a /* nested ; */ comment */ 1 AS a -- and ; a line
  , ';' AS b
----
a:int | b:string
1 | ;

SELECT INTERVAL 1 YEAR -2 MONTHS AS a, INTERVAL '1 week 90 minutes' AS b, INTERVAL -'1 02:03' DAY TO MINUTE AS c, INTERVAL 1.5 SECONDS AS d
----
a:interval year to month | b:interval day to minute | c:interval day to minute | d:interval second
0-10 | 7 01:30:00.000000000 | -1 02:03:00.000000000 | 0 00:00:01.500000000

SELECT INTERVAL 1 MONTH 1 DAY
----
sql:1:8: error: [INVALID_SQL_SYNTAX] an interval cannot mix years or months with smaller units (SQLSTATE 42000)
    SELECT INTERVAL 1 MONTH 1 DAY
           ^^^^^^^^^^^^^^^^^^^^^^

SELECT DATE '2026-02-30'
----
sql:1:8: error: [INVALID_TYPED_LITERAL] '2026-02-30' is not a valid DATE literal (SQLSTATE 42604)
    SELECT DATE '2026-02-30'
           ^^^^^^^^^^^^^^^^^

SELECT substring('spark' FROM 2 FOR 3) AS a, position('a' IN 'spark') AS b, trim(LEADING 's' FROM 'sparks') AS c,
  overlay('spark' PLACING 'hi' FROM 2) AS d, extract(YEAR FROM DATE '2026-03-04') AS e,
  timestampdiff(DAY, DATE '2026-03-01', DATE '2026-03-04') AS f
----
a:string | b:int | c:string | d:string | e:int | f:bigint
par | 3 | parks | shirk | 2026 | 3

SELECT 'ab' LIKE ANY ('x%', 'a%') AS a, 'ab' NOT LIKE ALL ('x%', 'a%') AS b, 'a%' LIKE 'a!%' ESCAPE '!' AS c, NULL IS NOT TRUE AS d
----
a:boolean | b:boolean | c:boolean | d:boolean
true | false | true | true

SELECT CAST(NULL AS map<string,array<struct<a:int,b decimal(5,2)>>>) AS m, CAST('abc' AS varchar(1)) AS v
----
m:map<string,array<struct<a:int,b:decimal(5,2)>>> | v:string
NULL | abc

-- INTERSECT binds more tightly than UNION.
SELECT 1 AS n UNION SELECT 2 INTERSECT SELECT 3
----
n:int
1

SELECT ((SELECT 1) + 1) AS a, ((SELECT 1) UNION (SELECT 1)) AS b, 2 IN ((SELECT 1), 2) AS c
----
a:int | b:int | c:boolean
2 | 1 | true

FROM range(3) SELECT id WHERE id > 1
----
id:bigint
2

SELECT id, sum(id) OVER again AS total FROM range(3) WINDOW running AS (ORDER BY id), again AS running
----
id:bigint | total:bigint
0 | 0
1 | 1
2 | 3

-- The keys before GROUPING SETS decide the bits of grouping_id.
SELECT a, b, grouping_id() AS g FROM VALUES (1, 2) t(a, b) GROUP BY b, a GROUPING SETS (a)
----
a:int | b:int | g:bigint
1 | NULL | 2

SELECT IDENTIFIER('t.' || 'a'), IDENTIFIER('abs')(a) AS b FROM VALUES (-1) t(a)
----
a:int | b:int
-1 | 1

SELECT NULL IS UNKNOWN AS a, 1 = 1 IS NOT UNKNOWN AS b
----
a:boolean | b:boolean
true | true

SELECT 1 IS UNKNOWN
----
sql:1:8: error: [DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES] the two sides of = have types that do not mix: INT and BOOLEAN (SQLSTATE 42K09)
    SELECT 1 IS UNKNOWN
           ^^^^^^^^^^^^

SELECT a,
  FROM t
----
sql:1:9: error: [TRAILING_COMMA_IN_SELECT] the select list ends in a comma (SQLSTATE 42601)
    SELECT a,
            ^

SELECT (1 + 2 FROM t
----
sql:1:15: error: [PARSE_SYNTAX_ERROR] syntax error at or near 'FROM' (SQLSTATE 42601)
    SELECT (1 + 2 FROM t
                  ^^^^ expected )

SELECT b, a FROM (VALUES (1, 2) AS (a, b))
----
b:int | a:int
2 | 1
