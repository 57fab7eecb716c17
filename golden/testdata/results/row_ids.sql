SELECT id, monotonically_increasing_id(), monotonically_increasing_id() AS again,
  if(id % 2 = 0, monotonically_increasing_id(), -1) AS even, spark_partition_id()
FROM range(5, 9)
----
id:bigint | monotonically_increasing_id():bigint | again:bigint | even:bigint | SPARK_PARTITION_ID():int
5 | 0 | 0 | -1 | 0
6 | 1 | 1 | 0 | 0
7 | 2 | 2 | -1 | 0
8 | 3 | 3 | 1 | 0

-- The numbers follow the input's order, over many splits.
SELECT count(*) AS n, count_if(k = id) AS in_order FROM (SELECT id, monotonically_increasing_id() AS k FROM range(200000))
----
n:bigint | in_order:bigint
200000 | 200000

SELECT id FROM range(5) WHERE monotonically_increasing_id() < 2
----
id:bigint
0
1

SELECT id, row_number() OVER (ORDER BY monotonically_increasing_id()) AS place FROM range(9, 6, -1)
----
id:bigint | place:int
7 | 3
8 | 2
9 | 1

SELECT id, monotonically_increasing_id() AS k FROM (SELECT id FROM range(3) ORDER BY id DESC)
----
id:bigint | k:bigint
0 | 2
1 | 1
2 | 0

-- Groups have no order of their own, and are numbered in that of their keys.
SELECT id % 3 AS g, count(*) AS n, monotonically_increasing_id() AS k FROM range(100) GROUP BY 1
----
g:bigint | n:bigint | k:bigint
0 | 34 | 0
1 | 33 | 1
2 | 33 | 2

SELECT spark_partition_id() AS p, count(*) AS n FROM range(100) GROUP BY spark_partition_id()
----
p:int | n:bigint
0 | 100

SELECT sum(monotonically_increasing_id()) FROM range(3)
----
sql:1:8: error: [AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION] an aggregate's arguments must be deterministic (SQLSTATE 42845)
    SELECT sum(monotonically_increasing_id()) FROM range(3)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
