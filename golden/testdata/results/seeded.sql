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
sql:1:45: error: [INVALID_NON_DETERMINISTIC_EXPRESSIONS] the condition of a join cannot draw from a seed; do that in WHERE
    SELECT * FROM range(3) a JOIN range(3) b ON rand(7) < 0.5
                                                ^^^^^^^^^^^^^
