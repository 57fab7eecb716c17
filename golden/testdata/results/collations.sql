CREATE TEMP VIEW t AS SELECT n, s, s COLLATE UTF8_LCASE AS l, s COLLATE UNICODE_CI_AI AS u, s COLLATE UTF8_BINARY_RTRIM AS r
FROM VALUES (1, 'ab'), (2, 'AB'), (3, 'Áb'), (4, 'B'), (5, 'b '), (6, 'b'), (7, NULL), (8, 'b') AS v (n, s)

-- Names are normalised.
SELECT collation('a' COLLATE sr_cyrl_srb_ai_ci_rtrim) AS a, collation(collate('a', 'system.builtin.En_cs_as')) AS b,
  CAST(1 AS STRING COLLATE unicode) AS c, array('a' COLLATE utf8_binary) AS d
----
?

SELECT 'a' COLLATE utf8_lcase_ci
----
?

SELECT 1 COLLATE unicode
----
?

SELECT name, language, country, case_sensitivity, pad_attribute FROM collations() WHERE name IN ('UTF8_LCASE', 'de_AUT_CI_RTRIM') ORDER BY name
----
?

-- Comparisons.
SELECT n, l = 'Ab' AS a, u = 'Ab' AS b, r = 'b  ' AS c, l < 'B' AS d, u IN ('B', 'x') AS e, l <=> NULL AS f,
  CASE l WHEN 'b' THEN 1 END AS g, nullif(u, 'ab') AS h
FROM t ORDER BY n
----
?

SELECT n FROM t WHERE l BETWEEN 'AC' AND 'B' ORDER BY n
----
?

SELECT n FROM t WHERE struct(l, n) = struct('aB', 2) OR array(u) = array('B ') ORDER BY n
----
?

-- One that is equal to a column must not be put in its place.
SELECT n, l, length(l) AS size FROM t WHERE l = 'ab' AND l COLLATE UTF8_BINARY <> 'ab' ORDER BY n
----
?

SELECT a.n, b.n AS m FROM t a JOIN t b ON a.l = b.l WHERE a.l COLLATE UTF8_BINARY = 'AB' ORDER BY m
----
?

-- COLLATE prevails over a column, and a column over a literal.
SELECT collation(l || 'a') AS a, collation(l || 'a' COLLATE de) AS b, collation(l || s) AS c, collation(upper('a') || l) AS d,
  collation(named_struct('x', u, 'y', 'a').y || l) AS e, collation(md5(s) || l) AS f, collation(CAST('a' AS STRING) || l) AS g
FROM t WHERE n = 1
----
?

SELECT collation(max('a') || max(l)) AS a, collation(max(s COLLATE de) || max(l)) AS b FROM t
----
?

SELECT n FROM t WHERE CASE s COLLATE UTF8_LCASE WHEN u THEN true END AND n < 3 ORDER BY n
----
?

SELECT l COLLATE unicode = s COLLATE utf8_binary FROM t
----
?

SELECT l = s FROM t
----
?

SELECT l || u AS x FROM t ORDER BY x
----
?

SELECT l FROM t UNION ALL SELECT s FROM t
----
?

-- Sorts.
SELECT n FROM t ORDER BY l DESC, n
----
?

SELECT s FROM t WHERE n < 7 ORDER BY s COLLATE UNICODE LIMIT 4
----
?

SELECT sort_array(array('z' COLLATE sv, 'ö', 'o')) AS sv, sort_array(array('z' COLLATE de, 'ö', 'o')) AS de,
  sort_array(array('i' COLLATE cs, 'ch', 'd')) AS cs, sort_array(array('a' COLLATE ru, 'я', '1')) AS ru,
  sort_array(array('a' COLLATE da, 'A', 'aa')) AS da
----
?

-- A group has one of its spellings.
SELECT lower(l) AS l, sum(n) AS total FROM t GROUP BY l ORDER BY total, l
----
?

SELECT grouping(u) AS g, sum(n) AS total FROM t GROUP BY ROLLUP (u) ORDER BY g, total
----
?

SELECT count(*) AS kinds FROM (SELECT DISTINCT named_struct('k', array(u)) FROM t)
----
?

SELECT count(*) AS kinds FROM (SELECT 1 FROM t GROUP BY map(coalesce(l, ''), 1))
----
?

SELECT count(DISTINCT l) AS l, count(DISTINCT u) AS u, count(DISTINCT r, l) AS r, approx_count_distinct(u) AS about,
  size(collect_list(DISTINCT l) FILTER (WHERE n <> 3)) AS listed, length(listagg(DISTINCT u)) AS joined
FROM t
----
?

SELECT min(s COLLATE UNICODE) AS least, max(s COLLATE UNICODE) AS most, lower(mode(l)) AS usual, max_by(n, l) AS at,
  listagg(s, ',') WITHIN GROUP (ORDER BY l, n DESC) AS joined
FROM t
----
?

SELECT collect_set(l) FROM t
----
?

SELECT * FROM (SELECT l, n FROM t) PIVOT (sum(n) FOR l IN ('aB', 'b'))
----
?

-- Windows.
SELECT n, count(*) OVER (PARTITION BY u) AS peers, dense_rank() OVER (ORDER BY l) AS place,
  min(l) OVER (ORDER BY n ROWS 1 PRECEDING) AS least, lag(l, 1, 'none') OVER (ORDER BY n) AS before
FROM t ORDER BY n
----
?

-- Set operations and subqueries.
SELECT lower(l) AS l FROM (SELECT l FROM t EXCEPT SELECT 'AB' COLLATE UTF8_LCASE) ORDER BY l
----
?

SELECT lower(l) AS l FROM (SELECT l FROM t EXCEPT ALL SELECT l FROM t WHERE n IN (1, 3, 4, 7)) ORDER BY l
----
?

SELECT l FROM t WHERE n = 2 INTERSECT SELECT l FROM t WHERE n = 1
----
?

SELECT lower(l) AS l FROM (SELECT l FROM t INTERSECT ALL SELECT upper(l) FROM t WHERE n > 4) ORDER BY l
----
?

SELECT n, l IN (SELECT l FROM t WHERE n = 2) AS a, 'áB' NOT IN (SELECT l FROM t x WHERE x.n = t.n) AS b,
  (SELECT count(*) FROM t x WHERE x.u = t.u) AS c
FROM t ORDER BY n
----
?

WITH w AS (SELECT DISTINCT u FROM t) SELECT count(*) AS pairs FROM w a JOIN w b USING (u)
----
?

-- Arrays and maps.
SELECT array_distinct(a) AS a, array_remove(a, 'A') AS b, sort_array(a, false) AS c, array_max(a) AS d, array_position(a, 'A') AS e,
  array_except(a, array('B')) AS f, array_union(a, array('C', 'c')) AS g, array_intersect(a, array('A')) AS h,
  filter(a, x -> x = 'b') AS i, greatest(a[0], 'B', 'a') AS j, least(NULL, a[0], 'A') AS k
FROM VALUES (array('b' COLLATE UTF8_LCASE, 'a', NULL, 'B', 'A')) AS v (a)
----
?

SELECT m['KEY'] AS a, map_zip_with(m, map('KEY' COLLATE UTF8_LCASE, 'y'), (k, x, y) -> x || y) AS b
FROM VALUES (map('Key' COLLATE UTF8_LCASE, 'x')) AS v (m)
----
?

SELECT map('a' COLLATE UTF8_LCASE, 1, 'A', 2)
----
?

SELECT hash(l) = hash(s) AS same FROM t WHERE n = 2
----
?

-- Functions that search.
SELECT n, contains(u, 'A') AS a, startswith(l, 'á') AS b, endswith(r, 'b') AS c, instr(u, 'B') AS d, replace(u, 'a', '_') AS e,
  translate(l, 'AB', '12') AS f, trim('a' FROM u) AS g, split_part(u, 'A', 2) AS h, find_in_set(u, 'b,ab') AS i,
  substring_index(l, 'B', 1) AS j
FROM t WHERE n < 6 ORDER BY n
----
?

SELECT contains('chata' COLLATE cs, 'c') AS a, contains('chata' COLLATE UNICODE, 'c') AS b, locate('i̇', 'xİi̇' COLLATE UTF8_LCASE, 3) AS c,
  upper('iş' COLLATE tr) AS d, initcap('anne-marie' COLLATE UNICODE) AS e, 'O’Brien' COLLATE UNICODE_CI_AI = "o'brien" AS f
----
?

SELECT n, l LIKE 'a_' AS a, l RLIKE '^Á' AS b, split(l, 'b') AS c, regexp_replace(l, 'A', '_') AS d, l LIKE 'Ae%' ESCAPE 'e' AS e
FROM t WHERE n < 4 ORDER BY n
----
?

SELECT u LIKE 'a%' FROM t
----
?

SELECT contains(s COLLATE UNICODE_AI, 'a') FROM t
----
?

-- Others keep the collation, or give plain text.
SELECT substr(l, 2) AS a, lpad(u, 3, '-') AS b, concat_ws('-', r, 1) AS c, soundex(l) AS d, decode(l, 'ab', u) AS e FROM t WHERE n = 2
----
?

-- A constant that the analyzer computes goes by its collation too.
SELECT id FROM range(if('a' COLLATE UTF8_LCASE = 'A', 1, 2))
----
?
