CREATE TEMP VIEW crew AS SELECT * FROM VALUES (1, 'Ada', 'deck', 30, NULL), (2, 'Bo', 'deck', 20, 1), (3, 'Cy',
'galley', 20, 1), (4, 'Di', 'galley', NULL, 3), (5, 'Ed', NULL, 10, 3) AS t(id, name, post, pay, boss)

CREATE TEMP VIEW posts AS SELECT * FROM VALUES ('deck', 2), ('galley', 1), ('mast', 0) AS t(post, level)

SELECT pay + id AS n, count(*) FROM crew GROUP BY id + pay ORDER BY 1
----
n:int | count(1):bigint
NULL | 1
15 | 1
22 | 1
23 | 1
31 | 1

SELECT upper(post) AS p, max(pay) FROM crew GROUP BY p ORDER BY p DESC
----
p:string | max(pay):int
GALLEY | 20
DECK | 30
NULL | 10

SELECT post, pay > 15 AS rich, count(*) FROM crew GROUP BY ALL ORDER BY ALL
----
post:string | rich:boolean | count(1):bigint
NULL | false | 1
deck | true | 2
galley | NULL | 1
galley | true | 1

SELECT post, count(*) FROM crew GROUP BY 1 ORDER BY sum(pay) DESC
----
post:string | count(1):bigint
deck | 2
galley | 2
NULL | 1

SELECT sum(id) AS pay FROM crew GROUP BY pay HAVING pay > 10 ORDER BY pay
----
pay:bigint
1
5

SELECT sum(pay) AS pay FROM crew GROUP BY post HAVING pay > 10 AND min(pay) > 0 ORDER BY pay
----
pay:bigint
20
50

SELECT id % 2 AS id FROM crew GROUP BY id % 2 HAVING id = 1
----
id:int
1

SELECT post FROM crew c GROUP BY post HAVING EXISTS (SELECT 1 FROM posts WHERE level = min(c.id))
----
post:string
deck

SELECT count(*) FROM crew WHERE id > 9 HAVING count(*) = 0
----
count(1):bigint
0

SELECT name, count(*) FROM crew
----
sql:1:8: error: [MISSING_GROUP_BY] `name` stands outside an aggregate in a query with no GROUP BY (SQLSTATE 42803)
    SELECT name, count(*) FROM crew
           ^^^^

SELECT name FROM crew GROUP BY post
----
sql:1:8: error: [MISSING_AGGREGATION] `name` is neither grouped by nor inside an aggregate (SQLSTATE 42803)
    SELECT name FROM crew GROUP BY post
           ^^^^ add it to GROUP BY, or use any_value

SELECT post FROM crew GROUP BY post ORDER BY name
----
sql:1:46: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] ORDER BY cannot see `name`, which is neither selected nor grouped by (SQLSTATE 42703)
    SELECT post FROM crew GROUP BY post ORDER BY name
                                                 ^^^^

SELECT max(count(*)) FROM crew
----
sql:1:8: error: [NESTED_AGGREGATE_FUNCTION] an aggregate cannot stand inside another; compute the inner one in a subquery (SQLSTATE 42607)
    SELECT max(count(*)) FROM crew
           ^^^^^^^^^^^^^

SELECT post FROM crew WHERE count(*) > 1
----
sql:1:29: error: [INVALID_WHERE_CONDITION] an aggregate cannot stand in WHERE; use HAVING (SQLSTATE 42903)
    SELECT post FROM crew WHERE count(*) > 1
                                ^^^^^^^^

SELECT post, count(*) FROM crew GROUP BY 2
----
sql:1:42: error: [GROUP_BY_POS_AGGREGATE] GROUP BY 2: that item holds an aggregate (SQLSTATE 42903)
    SELECT post, count(*) FROM crew GROUP BY 2
                                             ^

SELECT post, pay, count(*), grouping(post), grouping_id() FROM crew GROUP BY ROLLUP (post, pay) ORDER BY 5, 1, 2
----
post:string | pay:int | count(1):bigint | grouping(post):tinyint | grouping_id():bigint
NULL | 10 | 1 | 0 | 0
deck | 20 | 1 | 0 | 0
deck | 30 | 1 | 0 | 0
galley | NULL | 1 | 0 | 0
galley | 20 | 1 | 0 | 0
NULL | NULL | 1 | 0 | 1
deck | NULL | 2 | 0 | 1
galley | NULL | 2 | 0 | 1
NULL | NULL | 5 | 1 | 3

SELECT pay, sum(pay) FROM crew GROUP BY CUBE (pay) HAVING grouping(pay) = 1
----
pay:int | sum(pay):bigint
NULL | 80

SELECT post, count(*) FROM crew WHERE id < 3 GROUP BY GROUPING SETS ((post), (post), ()) ORDER BY 1
----
post:string | count(1):bigint
NULL | 2
deck | 2
deck | 2

SELECT post, boss, pay DIV 20 AS band, count(*) FROM crew WHERE id IN (2, 3) GROUP BY post, ROLLUP (boss),
GROUPING SETS (band, ()) ORDER BY ALL
----
post:string | boss:int | band:bigint | count(1):bigint
deck | NULL | NULL | 1
deck | NULL | 1 | 1
deck | 1 | NULL | 1
deck | 1 | 1 | 1
galley | NULL | NULL | 1
galley | NULL | 1 | 1
galley | 1 | NULL | 1
galley | 1 | 1 | 1

SELECT grouping(post) FROM crew GROUP BY post
----
sql:1:8: error: [UNSUPPORTED_GROUPING_EXPRESSION] grouping needs a query with GROUPING SETS, CUBE or ROLLUP (SQLSTATE 42K0E)
    SELECT grouping(post) FROM crew GROUP BY post
           ^^^^^^^^^^^^^^

SELECT name FROM crew ORDER BY pay DESC NULLS FIRST, id LIMIT 2 OFFSET 1
----
name:string
Ada
Bo

SELECT -id AS id FROM crew ORDER BY id LIMIT 1 + 1
----
id:int
-5
-4

SELECT DISTINCT pay + 1 AS p FROM crew ORDER BY -p
----
p:int
NULL
31
21
11

(SELECT name FROM crew ORDER BY id LIMIT 3) ORDER BY pay, id
----
name:string
Bo
Cy
Ada

SELECT count(*) FROM VALUES (array(map(1, 2, 3, 4))), (array(map(3, 4, 1, 2))), (array(map(1, 4, 3, 2))) AS t(m)
GROUP BY m ORDER BY 1
----
count(1):bigint
1
2

SELECT id IN (SELECT level FROM posts) AS low, count(*) FROM crew GROUP BY id IN (SELECT level FROM posts) ORDER BY 1
----
low:boolean | count(1):bigint
false | 3
true | 2

SELECT DISTINCT post FROM crew ORDER BY pay
----
sql:1:41: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `pay` (SQLSTATE 42703)
    SELECT DISTINCT post FROM crew ORDER BY pay
                                            ^^^ did you mean `pay`?

SELECT name FROM crew WHERE id = 1 DISTRIBUTE BY post SORT BY pay
----
name:string
Ada

SELECT id FROM crew LIMIT -1
----
sql:1:27: error: [INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE] LIMIT cannot be negative, and is -1 (SQLSTATE 42K0E)
    SELECT id FROM crew LIMIT -1
                              ^^

SELECT * FROM (SELECT post, pay, boss FROM crew) PIVOT (count(pay) FOR post IN ('deck',
'galley' AS cooks)) ORDER BY boss
----
boss:int | deck:bigint | cooks:bigint
NULL | 1 | NULL
1 | 1 | 1
3 | NULL | 0

SELECT * FROM (SELECT post, pay, name FROM crew) PIVOT (sum(pay) AS paid, min(name) FOR post IN ('deck', NULL))
----
deck_paid:bigint | deck_min(name):string | null_paid:bigint | null_min(name):string
50 | Ada | 10 | Ed

SELECT * FROM (SELECT id, pay, boss FROM crew WHERE id IN (1, 4)) UNPIVOT (n FOR what IN (pay, boss AS chief))
ORDER BY ALL
----
id:int | what:string | n:int
1 | pay | 30
4 | chief | 3

SELECT * FROM (SELECT id, pay, boss FROM crew WHERE id = 1) UNPIVOT INCLUDE NULLS ((a, b) FOR what IN ((id, pay),
(boss, boss))) ORDER BY ALL
----
what:string | a:int | b:int
boss_boss | NULL | NULL
id_pay | 1 | 30

SELECT substr(post, 1, 1) AS initial, id + pay + 1 AS n FROM crew WHERE id < 3
GROUP BY substring(post, 1, 1), 1 + pay + id ORDER BY n
----
initial:string | n:int
d | 23
d | 32
