SELECT id, explode(a) FROM VALUES (1, array(5, NULL)), (2, array()), (3, NULL) AS t(id, a)
----
id:int | col:int
1 | 5
1 | NULL

SELECT id, posexplode_outer(a) FROM VALUES (1, array(5, NULL)), (2, array()), (3, NULL) AS t(id, a)
----
id:int | pos:int | col:int
1 | 0 | 5
1 | 1 | NULL
2 | NULL | NULL
3 | NULL | NULL

SELECT posexplode(map('a', 1, 'b', NULL))
----
pos:int | key:string | value:int
0 | a | 1
1 | b | NULL

SELECT id, explode_outer(m) FROM VALUES (1, map('a', 1)), (2, NULL) AS t(id, m)
----
id:int | key:string | value:int
1 | a | 1
2 | NULL | NULL

SELECT explode(1)
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of explode must be ARRAY or MAP, not INT (SQLSTATE 42K09)
    SELECT explode(1)
           ^^^^^^^^^^

SELECT inline(array(named_struct('n', 1, 's', 'a'), NULL))
----
n:int | s:string
1 | a
NULL | NULL

SELECT id, n, n IS NULL AS padded
FROM VALUES (1, array(named_struct('n', 1))), (2, NULL) AS t(id, a) LATERAL VIEW inline_outer(a) v
----
id:int | n:int | padded:boolean
1 | 1 | false
2 | NULL | true

SELECT stack(2, 1, NULL, 3, 4, 'b')
----
col0:int | col1:string | col2:int
1 | NULL | 3
4 | b | NULL

SELECT stack(3, 'only')
----
col0:string
NULL
NULL
only

SELECT stack(2, 1, 'a')
----
sql:1:8: error: [DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES] column col0 of stack is INT, but argument 3 is STRING (SQLSTATE 42K09)
    SELECT stack(2, 1, 'a')
           ^^^^^^^^^^^^^^^^

SELECT json_tuple(j, 'a', 'b') FROM VALUES ('{"a": "x", "b": [1, 2]}'), ('{"a": null}'), ('{"a": 1'), (NULL) AS t(j)
----
c0:string | c1:string
NULL | NULL
NULL | NULL
NULL | NULL
x | [1,2]
