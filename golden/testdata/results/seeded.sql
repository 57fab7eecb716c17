-- Each call has a sequence of its own.
CREATE TEMP VIEW one AS SELECT id, uniform(0, 100, 7) AS r FROM range(3);
SELECT id, r, uniform(0, 100, 7) AS again FROM one ORDER BY id
----
id:bigint | r:int | again:int
0 | 28 | 28
1 | 45 | 45
2 | 76 | 76

-- A lambda draws for all the elements of one row before those of the next.
SELECT transform(array(id, id, id), x -> uniform(0, 100, 7)) AS a FROM range(2)
----
a:array<int>
[28,45,76]
[66,52,90]

-- A sample does not depend on which columns are read.
CREATE TEMP VIEW sample AS SELECT * FROM (SELECT a.id a, 9 - b.id b FROM range(10) a JOIN range(10) b USING (id)) WHERE rand(7) < 0.5;
SELECT (SELECT sum(a) FROM sample) = (SELECT sum(9 - b) FROM sample) AS same
----
same:boolean
true

SELECT * FROM range(3) a JOIN range(3) b ON rand(7) < 0.5
----
sql:1:45: error: [INVALID_NON_DETERMINISTIC_EXPRESSIONS] the condition of a join cannot number rows or draw from a seed; do that in WHERE (SQLSTATE 42K0E)
    SELECT * FROM range(3) a JOIN range(3) b ON rand(7) < 0.5
                                                ^^^^^^^^^^^^^

-- The order that a subquery asks for is kept through the joins that other subqueries become.
SELECT id, uniform(0, 100, 7) AS r FROM (SELECT id FROM range(100) ORDER BY id DESC) WHERE id IN (SELECT id FROM range(50)) LIMIT 2
----
id:bigint | r:int
48 | 45
49 | 28

SELECT x, uniform(0, 100, 7) AS r, (SELECT max(id) FROM range(5)) AS m FROM (SELECT id + 1 AS x FROM range(99) ORDER BY -id) LIMIT 2
----
x:bigint | r:int | m:bigint
98 | 45 | 4
99 | 28 | 4

SELECT a.id, b.id AS b, uniform(0, 100, 7) AS r FROM (SELECT id FROM range(9) ORDER BY id DESC) a LEFT JOIN range(4) b ON a.id % 2 = b.id % 2 LIMIT 2
----
id:bigint | b:bigint | r:int
8 | 0 | 28
8 | 2 | 45

-- A column that nothing reads is not computed.
SELECT id, uniform(0, 100, 7) AS r FROM (SELECT id, 1 / id AS e FROM range(2)) JOIN range(2) USING (id) ORDER BY id
----
id:bigint | r:int
0 | 28
1 | 45

SELECT id FROM (SELECT id, 1 / id AS e FROM range(3) ORDER BY id) TABLESAMPLE (99 PERCENT) REPEATABLE (1) ORDER BY id
----
id:bigint
0
1
2

SELECT id, uniform(0, 100, 7) AS r FROM (SELECT id, sum(1 / id) OVER (), (SELECT id FROM range(2)) FROM range(2)) ORDER BY id
----
id:bigint | r:int
0 | 28
1 | 45

-- A limit stops a join, whose 10^12 rows could not be sorted.
SELECT a.id >= b.id - 1000000 AS yes, uniform(0, 100, 7) AS r FROM range(1000000) a, range(1000000) b LIMIT 2 OFFSET 1
----
yes:boolean | r:int
true | 45
true | 76

-- Views, shared CTEs and recursions keep their order and their columns.
CREATE VIEW falling AS SELECT id + 1 AS x, 1 / id AS e FROM range(9) ORDER BY id DESC;
SELECT x, uniform(0, 100, 7) AS r FROM falling WHERE x IN (SELECT id FROM range(5)) LIMIT 2
----
x:bigint | r:int
3 | 45
4 | 28

WITH w AS (SELECT id, id + 1 AS x, md5(string(id)) AS m FROM range(2))
SELECT a.x, uniform(0, 100, 7) AS r FROM w a JOIN w b USING (id)
----
x:bigint | r:int
1 | 28
2 | 45

WITH RECURSIVE w (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM w WHERE n < 3) SELECT n, uniform(0, 100, 7) AS r FROM w
----
n:int | r:int
1 | 28
2 | 45
3 | 76
