CREATE TEMP VIEW crew AS SELECT * FROM VALUES (1, 'Ada', 'deck', 30, NULL), (2, 'Bo', 'deck', 20, 1), (3, 'Cy',
'galley', 20, 1), (4, 'Di', 'galley', NULL, 3), (5, 'Ed', NULL, 10, 3) AS t(id, name, post, pay, boss)

CREATE TEMP VIEW posts AS SELECT * FROM VALUES ('deck', 2), ('galley', 1), ('mast', 0) AS t(post, level)

SELECT ID, c.Name, -pay, pay + 1, CAST(pay AS STRING), upper(name), pay IS NULL, 'x', 1.50 FROM crew c WHERE id = 1
----
ID:int | Name:string | (- pay):int | (pay + 1):int | pay:string | upper(name):string | (pay IS NULL):boolean | x:string | 1.50:decimal(3,2)
1 | Ada | -30 | 31 | 30 | ADA | false | x | 1.50

SELECT pay, pay FROM crew WHERE id < 3 ORDER BY pay
----
pay:int | pay:int
20 | 20
30 | 30

SELECT pay * 2 AS twice, twice + 1 AS more, more + twice FROM crew WHERE id = 2
----
twice:int | more:int | (lateralAliasReference(more) + lateralAliasReference(twice)):int
40 | 41 | 81

SELECT 0 AS pay, pay + 1 AS next FROM crew WHERE id = 2
----
pay:int | next:int
0 | 21

SELECT r = r FROM (SELECT rand() AS r) UNION ALL SELECT x = y FROM (SELECT rand() AS x, x AS y)
----
(r = r):boolean
true
true

SELECT post, sum(pay) AS total, total / count(*) AS each FROM crew GROUP BY post ORDER BY each
----
post:string | total:bigint | each:double
galley | 20 | 10.0
NULL | 10 | 10.0
deck | 50 | 25.0

SELECT 1 AS x, 2 AS x, x
----
sql:1:24: error: [AMBIGUOUS_LATERAL_COLUMN_ALIAS] more than one earlier item is named `x` (SQLSTATE 42702)
    SELECT 1 AS x, 2 AS x, x
                           ^

SELECT pay AS p, sum(p) FROM crew GROUP BY pay
----
sql:1:18: error: [UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC] an aggregate cannot read an alias of its select list (SQLSTATE 0A000)
    SELECT pay AS p, sum(p) FROM crew GROUP BY pay
                     ^^^^^^

SELECT post FROM crew, posts
----
sql:1:8: error: [AMBIGUOUS_REFERENCE] `post` could be `crew.post` or `posts.post` (SQLSTATE 42704)
    SELECT post FROM crew, posts
           ^^^^

SELECT nam FROM crew
----
sql:1:8: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `nam` (SQLSTATE 42703)
    SELECT nam FROM crew
           ^^^ did you mean `name`?

SELECT * EXCEPT (boss, crew.post) FROM crew WHERE id = 1
----
id:int | name:string | pay:int
1 | Ada | 30

SELECT * EXCEPT (s.b.d) FROM (SELECT named_struct('a', 1, 'b', named_struct('c', 2, 'd', 3)) AS s)
----
s:struct<a:int,b:struct<c:int>>
{"a":1,"b":{"c":2}}

SELECT * EXCEPT (pay, pay) FROM crew
----
sql:1:23: error: [EXCEPT_OVERLAPPING_COLUMNS] `pay` is left out more than once (SQLSTATE 42702)
    SELECT * EXCEPT (pay, pay) FROM crew
                          ^^^

SELECT s.*, s['a'], xs.a, m.k, xs[0].b FROM (SELECT struct(1 AS a, 2 AS b) AS s, array(s, s) AS xs, map('k', 3) AS m)
----
a:int | b:int | s[a]:int | a:array<int> | k:int | xs[0].b:int
1 | 2 | 1 | [1,1] | 3 | 2

SELECT struct(id, c.name, pay + 1, boss AS b), array(p.* EXCEPT (post))
FROM crew c JOIN posts p USING (post) WHERE id = 2
----
struct(id, name, (pay + 1), boss AS b):struct<id:int,name:string,col3:int,b:int> | array(level):array<int>
{"id":2,"name":"Bo","col3":21,"b":1} | [2]

SELECT nobody.* FROM crew
----
sql:1:8: error: [CANNOT_RESOLVE_STAR_EXPAND] no table or struct named `nobody` (SQLSTATE 42704)
    SELECT nobody.* FROM crew
           ^^^^^^^^

SELECT id.x FROM crew
----
sql:1:8: error: [INVALID_EXTRACT_BASE_FIELD_TYPE] only a struct, an array or a map has parts, not INT (SQLSTATE 42000)
    SELECT id.x FROM crew
           ^^^^

SELECT transform(array(1, 2), id -> transform(array(10), x -> x + id + pay)) AS sums FROM crew WHERE id = 5
----
sums:array<array<int>>
[[21],[22]]

SELECT current_date FROM VALUES (7) AS t(current_date)
----
current_date:int
7

SELECT * FROM posts AS p(a)
----
sql:1:15: error: [ASSIGNMENT_ARITY_MISMATCH] 1 name given for 2 columns (SQLSTATE 42802)
    SELECT * FROM posts AS p(a)
                  ^^^^^^^^^^^^^

SELECT * FROM VALUES (1, NULL), (2.5, 'b')
----
col1:decimal(11,1) | col2:string
1.0 | NULL
2.5 | b

SELECT * FROM range(10, 0, -4) AS r(n)
----
n:bigint
10
2
6

SELECT /*+ BROADCAST(p), REPARTITION(3) */ count(*) FROM posts TABLESAMPLE (100 PERCENT) p, crew TABLESAMPLE (2 ROWS)
----
count(1):bigint
6

SELECT count(*) FROM crew TABLESAMPLE (0 PERCENT) REPEATABLE (4)
----
count(1):bigint
0
