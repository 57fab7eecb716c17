CREATE TABLE days USING json LOCATION 'testdata/files/days';
CREATE TABLE shadow USING json LOCATION 'testdata/files/shadow.json';
SELECT * FROM days
----
n:bigint | day:string
1 | mon
2 | mon
3 | tue

SELECT n, _metadata.file_name, _metadata.file_size, _metadata.file_block_start, days._metadata.file_block_length,
  _metadata.file_path LIKE 'file:/_%/days/day=%' AND _metadata.file_path NOT LIKE 'file://%' AS is_uri
FROM days
----
n:bigint | file_name:string | file_size:bigint | file_block_start:bigint | file_block_length:bigint | is_uri:boolean
1 | a.json | 16 | 0 | 16 | true
2 | a.json | 16 | 0 | 16 | true
3 | b%231.json | 8 | 0 | 8 | true

SELECT typeof(_metadata) AS t FROM days LIMIT 1
----
t:string
struct<file_path:string,file_name:string,file_size:bigint,file_block_start:bigint,file_block_length:bigint,file_modification_time:timestamp>

SELECT _metadata.row_index FROM days
----
sql:1:8: error: [FIELD_NOT_FOUND] no field named `row_index` in STRUCT<file_path: STRING, file_name: STRING, file_size: BIGINT, file_block_start: BIGINT, file_block_length: BIGINT, file_modification_time: TIMESTAMP> (SQLSTATE 42704)
    SELECT _metadata.row_index FROM days
           ^^^^^^^^^^^^^^^^^^^

-- A real column hides it, and it takes a further underscore.
SELECT _metadata, __metadata.file_name FROM shadow
----
_metadata:bigint | file_name:string
5 | shadow.json

SELECT d._metadata.file_name, count(*) AS n FROM days d WHERE _metadata.file_size > 8 GROUP BY 1
----
file_name:string | n:bigint
a.json | 2

SELECT n FROM days WHERE _metadata.file_name LIKE 'b%' OR day = 'wed'
----
n:bigint
3

SELECT n FROM days ORDER BY _metadata.file_size, n DESC
----
n:bigint
3
2
1

SELECT id, _metadata.file_name, _metadata IS NULL AS padded FROM days RIGHT JOIN range(3, 5) ON id = n
----
id:bigint | file_name:string | padded:boolean
3 | b%231.json | false
4 | NULL | true

SELECT a._metadata.file_name AS a, b._metadata.file_name AS b FROM days a JOIN days b ON a.n + 2 = b.n
----
a:string | b:string
a.json | b%231.json

SELECT _metadata.file_name FROM days a JOIN days b ON a.n = b.n
----
sql:1:8: error: [AMBIGUOUS_REFERENCE] `_metadata.file_name` could be `a._metadata` or `b._metadata` (SQLSTATE 42704)
    SELECT _metadata.file_name FROM days a JOIN days b ON a.n = b.n
           ^^^^^^^^^^^^^^^^^^^

SELECT _metadata.file_name, e FROM days LATERAL VIEW explode(array(n, -n)) AS e WHERE n = 3
----
file_name:string | e:bigint
b%231.json | -3
b%231.json | 3

SELECT n, (SELECT max(id) FROM range(99) WHERE id < _metadata.file_size) AS below FROM days
----
n:bigint | below:bigint
1 | 15
2 | 15
3 | 7

FROM days |> SELECT n |> WHERE n > 1 |> EXTEND 1 AS one |> SELECT n, _metadata.file_name
----
n:bigint | file_name:string
2 | a.json
3 | b%231.json

SELECT _metadata.file_name FROM (SELECT * FROM days)
----
sql:1:8: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `_metadata.file_name` (SQLSTATE 42703)
    SELECT _metadata.file_name FROM (SELECT * FROM days)
           ^^^^^^^^^^^^^^^^^^^ only a table of files has _metadata, and a view or subquery only if it selects it

CREATE TEMPORARY VIEW numbers AS SELECT n FROM days;
SELECT _metadata.file_name FROM numbers
----
sql:2:8: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `_metadata.file_name` (SQLSTATE 42703)
    SELECT _metadata.file_name FROM numbers
           ^^^^^^^^^^^^^^^^^^^ only a table of files has _metadata, and a view or subquery only if it selects it

SELECT _metadata.file_name, count(*) FROM days
----
sql:1:8: error: [MISSING_GROUP_BY] `_metadata` stands outside an aggregate in a query with no GROUP BY (SQLSTATE 42803)
    SELECT _metadata.file_name, count(*) FROM days
           ^^^^^^^^^^^^^^^^^^^

-- input_file_name follows a row through views, CTEs and unions.
SELECT n, substring_index(input_file_name(), '/', -2) AS f, input_file_name() LIKE 'file:///%' AS is_uri,
  input_file_block_start(), input_file_block_length()
FROM numbers
----
n:bigint | f:string | is_uri:boolean | input_file_block_start():bigint | input_file_block_length():bigint
1 | day=mon/a.json | true | 0 | 16
2 | day=mon/a.json | true | 0 | 16
3 | day=tue/b%231.json | true | 0 | 8

WITH t AS (SELECT n FROM days UNION ALL SELECT 7)
SELECT n, input_file_block_length() AS size, (SELECT count(*) FROM t) AS total FROM t
----
n:bigint | size:bigint | total:bigint
1 | 16 | 4
2 | 16 | 4
3 | 8 | 4
7 | -1 | 4

SELECT substring_index(input_file_name(), '/', -1) AS f, count(*) AS n FROM days GROUP BY input_file_name()
----
f:string | n:bigint
a.json | 2
b%231.json | 1

SELECT substring_index(input_file_name(), '/', -1) AS f, count(*) AS n FROM days GROUP BY ALL
----
f:string | n:bigint
a.json | 2
b%231.json | 1

SELECT n, row_number() OVER (PARTITION BY input_file_name() ORDER BY n) AS place FROM days
----
n:bigint | place:int
1 | 1
2 | 2
3 | 1

SELECT * FROM days WHERE input_file_name() LIKE '%b\%231.json' AND n IN (SELECT n + 2 FROM shadow)
----
n:bigint | day:string
3 | tue

SELECT id, input_file_block_length() AS size FROM range(3, 5) LEFT JOIN days ON id = n
----
id:bigint | size:bigint
3 | 8
4 | -1

SELECT input_file_name(), input_file_block_start(), input_file_block_length() FROM (SELECT DISTINCT day FROM days)
----
input_file_name():string | input_file_block_start():bigint | input_file_block_length():bigint
 | -1 | -1
 | -1 | -1

SELECT input_file_name() FROM days JOIN shadow USING (n)
----
sql:1:8: error: [MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION] input_file_name() is ambiguous: both sides of the join read files (SQLSTATE 42K0E)
    SELECT input_file_name() FROM days JOIN shadow USING (n)
           ^^^^^^^^^^^^^^^^^ call it in a subquery of one side, or use that table's _metadata

-- A cached table is read from its files for these.
CACHE TABLE days;
SELECT n, _metadata.file_name, input_file_block_length() AS size FROM days
----
n:bigint | file_name:string | size:bigint
1 | a.json | 16
2 | a.json | 16
3 | b%231.json | 8
