SELECT array(coalesce(a, 0))[0] IS NULL AS rolled_up FROM VALUES (1) AS t(a) GROUP BY ROLLUP(coalesce(a, 0))
----
rolled_up:boolean
false
true

SELECT array(1, 2.5, NULL) AS widened, array() AS empty, array(array(1), array(NULL, 2L)) AS nested
----
widened:array<decimal(11,1)> | empty:array<void> | nested:array<array<bigint>>
[1.0,2.5,null] | [] | [[1],[null,2]]

SELECT array(1, array(1))
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] array cannot mix INT with ARRAY<INT> (SQLSTATE 42K09)
    SELECT array(1, array(1))
           ^^^^^^^^^^^^^^^^^^

SELECT a[0] AS head, get(a, 5) AS beyond, element_at(a, -1) AS tail, try_element_at(a, 3) AS third, size(a) AS size
FROM VALUES (array(7, NULL, 9)), (array(4)), (NULL) AS t(a)
----
head:int | beyond:int | tail:int | third:int | size:int
4 | NULL | 4 | NULL | 1
7 | NULL | 9 | 9 | 3
NULL | NULL | NULL | NULL | NULL

SELECT array(4, 5)[2]
----
sql:1:8: error: [INVALID_ARRAY_INDEX] the index 2 is outside an array of 2 elements (SQLSTATE 22003)
    SELECT array(4, 5)[2]
           ^^^^^^^^^^^^^^ use get() to get NULL instead

SELECT element_at(array(4, 5), -3)
----
sql:1:8: error: [INVALID_ARRAY_INDEX_IN_ELEMENT_AT] the index -3 is outside an array of 2 elements (SQLSTATE 22003)
    SELECT element_at(array(4, 5), -3)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^ use try_element_at() to get NULL instead

SELECT try_element_at(array(4, 5), 0)
----
sql:1:8: error: [INVALID_INDEX_OF_ZERO] the index 0 is invalid: the first element is at 1, and the last at -1 (SQLSTATE 22003)
    SELECT try_element_at(array(4, 5), 0)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT array_contains(a, 2) AS has, array_position(a, 2) AS pos, array_remove(a, 2) AS removed,
  array_compact(a) AS compact
FROM VALUES (array(1, 2, 2)), (array(1, NULL)), (array(NULL, 2)), (array()) AS t(a)
----
has:boolean | pos:bigint | removed:array<int> | compact:array<int>
NULL | 0 | [1,null] | [1]
false | 0 | [] | []
true | 2 | [1] | [1,2,2]
true | 2 | [null] | [2]

SELECT array_contains(array(1), '1')
----
sql:1:8: error: [DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES] array_contains cannot mix ARRAY<INT> with STRING (SQLSTATE 42K09)
    SELECT array_contains(array(1), '1')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT array_min(a) AS least, array_max(a) AS greatest, sort_array(a) AS up, sort_array(a, false) AS down,
  array_sort(a) AS nulls_last
FROM VALUES (array(double('NaN'), 1, NULL, double('-inf'))) AS t(a)
----
least:double | greatest:double | up:array<double> | down:array<double> | nulls_last:array<double>
-Infinity | NaN | [null,-Infinity,1.0,NaN] | [NaN,1.0,-Infinity,null] | [-Infinity,1.0,NaN,null]

SELECT array_contains(a, 0d) AS equal, array_distinct(a) AS top, array_distinct(array(array(0d), array(a[0]))) AS inside
FROM VALUES (array(double('-0.0'), 0d, double('NaN'), double('NaN'))) AS t(a)
----
equal:boolean | top:array<double> | inside:array<array<double>>
true | [-0.0,0.0,NaN] | [[0.0]]

SELECT array_union(a, b) AS either, array_intersect(a, b) AS shared, array_except(a, b) AS rest,
  arrays_overlap(a, b) AS overlap
FROM VALUES (array(3, 1, 3, NULL), array(1L, 8L)), (array(NULL, 5), array(6L, NULL)), (array(), array(NULL)) AS t(a, b)
----
either:array<bigint> | shared:array<bigint> | rest:array<bigint> | overlap:boolean
[3,1,null,8] | [1] | [3,null] | true
[null,5,6] | [null] | [5] | NULL
[null] | [] | [] | false

SELECT array_distinct(array(map(1, 2)))
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_ORDERING_TYPE] array_distinct cannot compare values of type MAP<INT, INT> (SQLSTATE 42K09)
    SELECT array_distinct(array(map(1, 2)))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT n, array_insert(array('a', 'b'), n, 'X') AS inserted, slice(array('a', 'b'), n, 2) AS sliced
FROM VALUES (1), (2), (5), (-1), (-2), (-5) AS t(n)
----
n:int | inserted:array<string> | sliced:array<string>
-1 | ["a","b","X"] | ["b"]
-2 | ["a","X","b"] | ["a","b"]
-5 | ["X",null,null,"a","b"] | []
1 | ["X","a","b"] | ["a","b"]
2 | ["a","X","b"] | ["b"]
5 | ["a","b",null,null,"X"] | []

SELECT slice(array(1), 0, 1)
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.START] `slice` cannot start at 0: the first element is at 1 (SQLSTATE 22023)
    SELECT slice(array(1), 0, 1)
           ^^^^^^^^^^^^^^^^^^^^^

SELECT array_append(array(1), 2.5d) AS appended, array_prepend(array('b'), NULL) AS prepended,
  array_repeat('ab', 2) AS repeated, array_repeat(1, -1) AS none
----
appended:array<double> | prepended:array<string> | repeated:array<string> | none:array<int>
[1.0,2.5] | [null,"b"] | ["ab","ab"] | []

SELECT concat(array(1), array(2.5), array()) AS joined, array('a') || array('b') AS piped,
  reverse(array(1, NULL, 3)) AS reversed, flatten(array(array(1), array(2, 3))) AS flat,
  flatten(array(array(1), NULL)) AS unknown
----
joined:array<decimal(11,1)> | piped:array<string> | reversed:array<int> | flat:array<int> | unknown:array<int>
[1.0,2.5] | ["a","b"] | [3,null,1] | [1,2,3] | NULL

SELECT concat(array(1), 'a')
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] the values of concat have no type in common: ARRAY<INT>, STRING (SQLSTATE 42K09)
    SELECT concat(array(1), 'a')
           ^^^^^^^^^^^^^^^^^^^^^

SELECT array_join(array(1, NULL, 3), '-') AS skipped, array_join(array('', NULL), '-', '?') AS replaced
----
skipped:string | replaced:string
1-3 | -?

SELECT arrays_zip(xs, array('p')) AS zipped FROM VALUES (array(1, 2)), (NULL) AS t(xs)
----
zipped:array<struct<xs:int,1:string>>
NULL
[{"xs":1,"1":"p"},{"xs":2,"1":null}]

SELECT sequence(3Y, 1Y) AS down, sequence(1, 10, 4) AS stepped, sequence(5, 5, 0) AS one, sequence(1, NULL) AS unknown
----
down:array<tinyint> | stepped:array<int> | one:array<int> | unknown:array<int>
[3,2,1] | [1,5,9] | [5] | NULL

SELECT sequence(DATE '2024-01-31', DATE '2024-04-30', INTERVAL 1 MONTH) AS month_ends,
  sequence(DATE '2024-03-01', DATE '2024-02-28') AS days
----
month_ends:array<date> | days:array<date>
[2024-01-31,2024-02-29,2024-03-31,2024-04-30] | [2024-03-01,2024-02-29,2024-02-28]

SELECT sequence(1.5, 3.5)
----
sql:1:8: error: [DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES] sequence takes integers, or two dates or timestamps and an interval as its step (SQLSTATE 42K09)
    SELECT sequence(1.5, 3.5)
           ^^^^^^^^^^^^^^^^^^

SELECT sort_array(shuffle(sequence(1, 5))) AS same, shuffle(sequence(1, 30)) != sequence(1, 30) AS moved
----
same:array<int> | moved:boolean
[1,2,3,4,5] | true

SELECT count_if(a = b) AS alike, count(DISTINCT a) AS orders
FROM (SELECT shuffle(sequence(1, 30), 5) AS a, shuffle(sequence(1, 30), 5) AS b FROM range(4))
----
alike:bigint | orders:bigint
4 | 4

SET TIME ZONE 'Europe/Paris'
----
key:string | value:string
spark.sql.session.timeZone | Europe/Paris

SELECT sequence(TIMESTAMP '2024-03-30 12:00:00', TIMESTAMP '2024-04-01 12:00:00') AS across_summer_time
----
across_summer_time:array<timestamp>
[2024-03-30 12:00:00,2024-03-31 12:00:00,2024-04-01 12:00:00]

SELECT array_union(array(1.5f), array(2)) AS floats, array_contains(array(16777217), 16777216f) AS rounded
----
floats:array<float> | rounded:boolean
[1.5,2.0] | true
