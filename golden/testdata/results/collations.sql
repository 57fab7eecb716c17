CREATE TEMP VIEW t AS SELECT n, s, s COLLATE UTF8_LCASE AS l, s COLLATE UNICODE_CI_AI AS u, s COLLATE UTF8_BINARY_RTRIM AS r
FROM VALUES (1, 'ab'), (2, 'AB'), (3, 'Áb'), (4, 'B'), (5, 'b '), (6, 'b'), (7, NULL), (8, 'b') AS v (n, s)

-- Names are normalised.
SELECT collation('a' COLLATE sr_cyrl_srb_ai_ci_rtrim) AS a, collation(collate('a', 'system.builtin.En_cs_as')) AS b,
  CAST(1 AS STRING COLLATE unicode) AS c, array('a' COLLATE utf8_binary) AS d
----
a:string | b:string | c:string collate UNICODE | d:array<string>
SYSTEM.BUILTIN.sr_Cyrl_SRB_CI_AI_RTRIM | SYSTEM.BUILTIN.en | 1 | ["a"]

SELECT 'a' COLLATE utf8_lcase_ci
----
sql:1:20: error: [COLLATION_INVALID_NAME] there is no collation named `utf8_lcase_ci` (SQLSTATE 42704)
    SELECT 'a' COLLATE utf8_lcase_ci
                       ^^^^^^^^^^^^^ SELECT name FROM collations() lists them

SELECT 1 COLLATE unicode
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of collate must be STRING, not INT (SQLSTATE 42K09)
    SELECT 1 COLLATE unicode
           ^^^^^^^^^^^^^^^^^

SELECT name, language, country, case_sensitivity, pad_attribute FROM collations() WHERE name IN ('UTF8_LCASE', 'de_AUT_CI_RTRIM') ORDER BY name
----
name:string | language:string | country:string | case_sensitivity:string | pad_attribute:string
UTF8_LCASE | NULL | NULL | CASE_INSENSITIVE | NO_PAD
de_AUT_CI_RTRIM | German | Austria | CASE_INSENSITIVE | RTRIM

-- Comparisons.
SELECT n, l = 'Ab' AS a, u = 'Ab' AS b, r = 'b  ' AS c, l < 'B' AS d, u IN ('B', 'x') AS e, l <=> NULL AS f,
  CASE l WHEN 'b' THEN 1 END AS g, nullif(u, 'ab') AS h
FROM t ORDER BY n
----
n:int | a:boolean | b:boolean | c:boolean | d:boolean | e:boolean | f:boolean | g:int | h:string collate UNICODE_CI_AI
1 | true | true | false | true | false | false | NULL | NULL
2 | true | true | false | true | false | false | NULL | NULL
3 | false | true | false | false | false | false | NULL | NULL
4 | false | false | false | false | true | false | 1 | B
5 | false | false | true | false | false | false | NULL | b
6 | false | false | true | false | true | false | 1 | b
7 | NULL | NULL | NULL | NULL | NULL | true | NULL | NULL
8 | false | false | true | false | true | false | 1 | b

SELECT n FROM t WHERE l BETWEEN 'AC' AND 'B' ORDER BY n
----
n:int
4
6
8

SELECT n FROM t WHERE struct(l, n) = struct('aB', 2) OR array(u) = array('B ') ORDER BY n
----
n:int
2
5

-- One that is equal to a column must not be put in its place.
SELECT n, l, length(l) AS size FROM t WHERE l = 'ab' AND l COLLATE UTF8_BINARY <> 'ab' ORDER BY n
----
n:int | l:string collate UTF8_LCASE | size:int
2 | AB | 2

SELECT a.n, b.n AS m FROM t a JOIN t b ON a.l = b.l WHERE a.l COLLATE UTF8_BINARY = 'AB' ORDER BY m
----
n:int | m:int
2 | 1
2 | 2

-- COLLATE prevails over a column, and a column over a literal.
SELECT collation(l || 'a') AS a, collation(l || 'a' COLLATE de) AS b, collation(l || s) AS c, collation(upper('a') || l) AS d,
  collation(named_struct('x', u, 'y', 'a').y || l) AS e, collation(md5(s) || l) AS f, collation(CAST('a' AS STRING) || l) AS g
FROM t WHERE n = 1
----
a:string | b:string | c:string | d:string | e:string | f:string | g:string
SYSTEM.BUILTIN.UTF8_LCASE | SYSTEM.BUILTIN.de | null | SYSTEM.BUILTIN.UTF8_LCASE | SYSTEM.BUILTIN.UTF8_LCASE | SYSTEM.BUILTIN.UTF8_LCASE | null

SELECT collation(max('a') || max(l)) AS a, collation(max(s COLLATE de) || max(l)) AS b FROM t
----
a:string | b:string
SYSTEM.BUILTIN.UTF8_LCASE | SYSTEM.BUILTIN.de

SELECT n FROM t WHERE CASE s COLLATE UTF8_LCASE WHEN u THEN true END AND n < 3 ORDER BY n
----
n:int
1
2

SELECT l COLLATE unicode = s COLLATE utf8_binary FROM t
----
sql:1:8: error: [COLLATION_MISMATCH.EXPLICIT] COLLATE gives the operands two collations, UNICODE and UTF8_BINARY (SQLSTATE 42P21)
    SELECT l COLLATE unicode = s COLLATE utf8_binary FROM t
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT l = s FROM t
----
sql:1:8: error: [INDETERMINATE_COLLATION_IN_EXPRESSION] the strings here have different collations, and neither prevails (SQLSTATE 42P22)
    SELECT l = s FROM t
           ^^^^^ choose one with COLLATE

SELECT l || u AS x FROM t ORDER BY x
----
sql:1:1: error: [INDETERMINATE_COLLATION] the string is made from others whose collations differ, so it cannot be compared (SQLSTATE 42P22)
    SELECT l || u AS x FROM t ORDER BY x
    ^ choose one with COLLATE

SELECT l FROM t UNION ALL SELECT s FROM t
----
sql:1:17: error: [INCOMPATIBLE_COLUMN_TYPE] column 1 of UNION is STRING COLLATE UTF8_LCASE, but in input 2 it is STRING (SQLSTATE 42825)
    SELECT l FROM t UNION ALL SELECT s FROM t
                    ^^^^^

-- Sorts.
SELECT n FROM t ORDER BY l DESC, n
----
n:int
3
5
4
6
8
1
2
7

SELECT s FROM t WHERE n < 7 ORDER BY s COLLATE UNICODE LIMIT 4
----
s:string
ab
AB
Áb
b

SELECT sort_array(array('z' COLLATE sv, 'ö', 'o')) AS sv, sort_array(array('z' COLLATE de, 'ö', 'o')) AS de,
  sort_array(array('i' COLLATE cs, 'ch', 'd')) AS cs, sort_array(array('a' COLLATE ru, 'я', '1')) AS ru,
  sort_array(array('a' COLLATE da, 'A', 'aa')) AS da
----
sv:array<string collate sv> | de:array<string collate de> | cs:array<string collate cs> | ru:array<string collate ru> | da:array<string collate da>
["o","z","ö"] | ["o","ö","z"] | ["d","ch","i"] | ["1","я","a"] | ["A","a","aa"]

-- A group has one of its spellings.
SELECT lower(l) AS l, sum(n) AS total FROM t GROUP BY l ORDER BY total, l
----
l:string collate UTF8_LCASE | total:bigint
ab | 3
áb | 3
b  | 5
NULL | 7
b | 18

SELECT grouping(u) AS g, sum(n) AS total FROM t GROUP BY ROLLUP (u) ORDER BY g, total
----
g:tinyint | total:bigint
0 | 5
0 | 6
0 | 7
0 | 18
1 | 36

SELECT count(*) AS kinds FROM (SELECT DISTINCT named_struct('k', array(u)) FROM t)
----
kinds:bigint
4

SELECT count(*) AS kinds FROM (SELECT 1 FROM t GROUP BY map(coalesce(l, ''), 1))
----
kinds:bigint
5

SELECT count(DISTINCT l) AS l, count(DISTINCT u) AS u, count(DISTINCT r, l) AS r, approx_count_distinct(u) AS about,
  size(collect_list(DISTINCT l) FILTER (WHERE n <> 3)) AS listed, length(listagg(DISTINCT u)) AS joined
FROM t
----
l:bigint | u:bigint | r:bigint | about:bigint | listed:int | joined:int
4 | 3 | 6 | 3 | 3 | 5

SELECT min(s COLLATE UNICODE) AS least, max(s COLLATE UNICODE) AS most, lower(mode(l)) AS usual, max_by(n, l) AS at,
  listagg(s, ',') WITHIN GROUP (ORDER BY l, n DESC) AS joined
FROM t
----
least:string collate UNICODE | most:string collate UNICODE | usual:string collate UTF8_LCASE | at:int | joined:string
ab | b  | b | 3 | AB,ab,b,b,B,b ,Áb

SELECT collect_set(l) FROM t
----
sql:1:8: error: [DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE] collect_set cannot take collated strings; use collect_list(DISTINCT ...) (SQLSTATE 42K09)
    SELECT collect_set(l) FROM t
           ^^^^^^^^^^^^^^

SELECT * FROM (SELECT l, n FROM t) PIVOT (sum(n) FOR l IN ('aB', 'b'))
----
aB:bigint | b:bigint
3 | 18

-- Windows.
SELECT n, count(*) OVER (PARTITION BY u) AS peers, dense_rank() OVER (ORDER BY l) AS place,
  min(l) OVER (ORDER BY n ROWS 1 PRECEDING) AS least, lag(l, 1, 'none') OVER (ORDER BY n) AS before
FROM t ORDER BY n
----
n:int | peers:bigint | place:int | least:string collate UTF8_LCASE | before:string collate UTF8_LCASE
1 | 3 | 2 | ab | none
2 | 3 | 2 | ab | ab
3 | 3 | 5 | AB | AB
4 | 3 | 3 | B | Áb
5 | 1 | 4 | B | B
6 | 3 | 3 | b | b
7 | 1 | 1 | b | b
8 | 3 | 3 | b | NULL

-- Set operations and subqueries.
SELECT lower(l) AS l FROM (SELECT l FROM t EXCEPT SELECT 'AB' COLLATE UTF8_LCASE) ORDER BY l
----
l:string collate UTF8_LCASE
NULL
b
b
áb

SELECT lower(l) AS l FROM (SELECT l FROM t EXCEPT ALL SELECT l FROM t WHERE n IN (1, 3, 4, 7)) ORDER BY l
----
l:string collate UTF8_LCASE
ab
b
b
b

SELECT l FROM t WHERE n = 2 INTERSECT SELECT l FROM t WHERE n = 1
----
l:string collate UTF8_LCASE
AB

SELECT lower(l) AS l FROM (SELECT l FROM t INTERSECT ALL SELECT upper(l) FROM t WHERE n > 4) ORDER BY l
----
l:string collate UTF8_LCASE
NULL
b
b
b

SELECT n, l IN (SELECT l FROM t WHERE n = 2) AS a, 'áB' NOT IN (SELECT l FROM t x WHERE x.n = t.n) AS b,
  (SELECT count(*) FROM t x WHERE x.u = t.u) AS c
FROM t ORDER BY n
----
n:int | a:boolean | b:boolean | c:bigint
1 | true | true | 3
2 | true | true | 3
3 | false | false | 3
4 | false | true | 3
5 | false | true | 1
6 | false | true | 3
7 | false | false | 0
8 | false | true | 3

WITH w AS (SELECT DISTINCT u FROM t) SELECT count(*) AS pairs FROM w a JOIN w b USING (u)
----
pairs:bigint
3

-- Arrays and maps.
SELECT array_distinct(a) AS a, array_remove(a, 'A') AS b, sort_array(a, false) AS c, array_max(a) AS d, array_position(a, 'A') AS e,
  array_except(a, array('B')) AS f, array_union(a, array('C', 'c')) AS g, array_intersect(a, array('A')) AS h,
  filter(a, x -> x = 'b') AS i, greatest(a[0], 'B', 'a') AS j, least(NULL, a[0], 'A') AS k
FROM VALUES (array('b' COLLATE UTF8_LCASE, 'a', NULL, 'B', 'A')) AS v (a)
----
a:array<string collate UTF8_LCASE> | b:array<string collate UTF8_LCASE> | c:array<string collate UTF8_LCASE> | d:string collate UTF8_LCASE | e:bigint | f:array<string collate UTF8_LCASE> | g:array<string collate UTF8_LCASE> | h:array<string collate UTF8_LCASE> | i:array<string collate UTF8_LCASE> | j:string collate UTF8_LCASE | k:string collate UTF8_LCASE
["b","a",null] | ["b",null,"B"] | ["b","B","a","A",null] | b | 2 | ["a",null] | ["b","a",null,"C"] | ["a"] | ["b","B"] | b | A

SELECT m['KEY'] AS a, map_zip_with(m, map('KEY' COLLATE UTF8_LCASE, 'y'), (k, x, y) -> x || y) AS b
FROM VALUES (map('Key' COLLATE UTF8_LCASE, 'x')) AS v (m)
----
a:string | b:map<string collate UTF8_LCASE,string>
x | {"Key":"xy"}

SELECT map('a' COLLATE UTF8_LCASE, 1, 'A', 2)
----
sql:1:8: error: [DUPLICATED_MAP_KEY] entries 1 and 2 of a map have the same key under its collation (SQLSTATE 23505)
    SELECT map('a' COLLATE UTF8_LCASE, 1, 'A', 2)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT hash(l) = hash(s) AS same FROM t WHERE n = 2
----
same:boolean
true

-- Functions that search.
SELECT n, contains(u, 'A') AS a, startswith(l, 'á') AS b, endswith(r, 'b') AS c, instr(u, 'B') AS d, replace(u, 'a', '_') AS e,
  translate(l, 'AB', '12') AS f, trim('a' FROM u) AS g, split_part(u, 'A', 2) AS h, find_in_set(u, 'b,ab') AS i,
  substring_index(l, 'B', 1) AS j
FROM t WHERE n < 6 ORDER BY n
----
n:int | a:boolean | b:boolean | c:boolean | d:int | e:string collate UNICODE_CI_AI | f:string collate UTF8_LCASE | g:string collate UNICODE_CI_AI | h:string collate UNICODE_CI_AI | i:int | j:string collate UTF8_LCASE
1 | true | false | true | 2 | _b | 12 | b | b | 2 | a
2 | true | false | false | 2 | _B | 12 | B | B | 2 | A
3 | true | true | true | 2 | _b | Á2 | b | b | 2 | Á
4 | false | false | false | 1 | B | 2 | B |  | 1 |
5 | false | false | true | 1 | b  | 2  | b  |  | 0 |

SELECT contains('chata' COLLATE cs, 'c') AS a, contains('chata' COLLATE UNICODE, 'c') AS b, locate('i̇', 'xİi̇' COLLATE UTF8_LCASE, 3) AS c,
  upper('iş' COLLATE tr) AS d, initcap('anne-marie' COLLATE UNICODE) AS e, 'O’Brien' COLLATE UNICODE_CI_AI = "o'brien" AS f
----
a:boolean | b:boolean | c:int | d:string collate tr | e:string collate UNICODE | f:boolean
false | true | 3 | İŞ | Anne-Marie | true

SELECT n, l LIKE 'a_' AS a, l RLIKE '^Á' AS b, split(l, 'b') AS c, regexp_replace(l, 'A', '_') AS d, l LIKE 'Ae%' ESCAPE 'e' AS e
FROM t WHERE n < 4 ORDER BY n
----
n:int | a:boolean | b:boolean | c:array<string collate UTF8_LCASE> | d:string collate UTF8_LCASE | e:boolean
1 | true | false | ["a",""] | _b | false
2 | true | false | ["A",""] | _B | false
3 | false | true | ["Á",""] | Áb | false

SELECT u LIKE 'a%' FROM t
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] like cannot take STRING COLLATE UNICODE_CI_AI: it takes only UTF8_BINARY and UTF8_LCASE (SQLSTATE 42K09)
    SELECT u LIKE 'a%' FROM t
           ^^^^^^^^^^^ choose another with COLLATE

SELECT contains(s COLLATE UNICODE_AI, 'a') FROM t
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] contains cannot take STRING COLLATE UNICODE_AI: it takes no collation that ignores accents and heeds case (SQLSTATE 42K09)
    SELECT contains(s COLLATE UNICODE_AI, 'a') FROM t
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ choose another with COLLATE

-- Others keep the collation, or give plain text.
SELECT substr(l, 2) AS a, lpad(u, 3, '-') AS b, concat_ws('-', r, 1) AS c, soundex(l) AS d, decode(l, 'ab', u) AS e FROM t WHERE n = 2
----
a:string collate UTF8_LCASE | b:string collate UNICODE_CI_AI | c:string collate UTF8_BINARY_RTRIM | d:string | e:string collate UNICODE_CI_AI
B | -AB | AB-1 | A100 | AB

-- A constant that the analyzer computes goes by its collation too.
SELECT id FROM range(if('a' COLLATE UTF8_LCASE = 'A', 1, 2))
----
id:bigint
0
