CREATE TABLE d (id INT, code CHAR(5), wide CHAR(8), note VARCHAR(3), s STRING);
INSERT INTO d VALUES (1, 'AB', 'AB', 'x', 'AB')

-- A column stays a CHAR wherever it is only passed on.
WITH w (c) AS (SELECT code FROM d) SELECT x.c = 'AB' AS a, y.c = d.wide AS b FROM w x, w y, d
----
a:boolean | b:boolean
true | true

SELECT c = 'AB' AS a FROM d AS y (n, c, w, o, s)
----
a:boolean
true

SELECT code = 'AB' AS a FROM (SELECT code FROM d GROUP BY ROLLUP (code)) ORDER BY a
----
a:boolean
NULL
true

SELECT code = 'AB' AS a FROM (SELECT id, code FROM d) UNPIVOT (v FOR k IN (id))
----
a:boolean
true

WITH RECURSIVE w (n, c) AS (SELECT 1, code FROM d UNION ALL SELECT n + 1, c FROM w WHERE n < 2 AND c = 'AB')
SELECT n, c = 'AB' AS a FROM w ORDER BY n
----
n:int | a:boolean
1 | true
2 | true

-- The first input of a union decides.
SELECT (SELECT count(*) FROM (SELECT code FROM d UNION ALL SELECT code FROM d) WHERE code = 'AB') AS a,
  (SELECT count(*) FROM (SELECT s FROM d UNION ALL SELECT code FROM d) WHERE s = 'AB') AS b
----
a:bigint | b:bigint
2 | 1

-- What is computed from it is a STRING.
SELECT a = 'AB' AS a, b = 'AB' AS b FROM (SELECT max(code) a, CAST(code AS STRING) b FROM d GROUP BY code)
----
a:boolean | b:boolean
false | false

SELECT equal_null('AB', code) AS a, decode(code, 'A', 0, wide, 1) AS b, `in`(code, 'AB', 'LONGER THAN') AS c,
  code IN (wide) AS d, code IN (wide, 'x') AS e, code BETWEEN 'AB' AND 'AB' AS f, code = 'AB       ' AS g FROM d
----
a:boolean | b:bigint | c:boolean | d:boolean | e:boolean | f:boolean | g:boolean
true | 1 | true | true | false | false | true

CREATE VIEW v (c, n) AS WITH w AS (SELECT code, note FROM d) SELECT * FROM w;
CREATE TABLE copy AS SELECT *, upper(c) AS u FROM v WHERE c = 'AB';
DESCRIBE copy
----
col_name:string | data_type:string | comment:string
c | char(5) |
n | varchar(3) |
u | string |

INSERT INTO copy VALUES ('TOO LONG', 'x', 'y')
----
sql:1:13: error: [EXCEED_LIMIT_LENGTH] a text of 8 characters does not fit the CHAR(5) of column `c` (SQLSTATE 54006)
    INSERT INTO copy VALUES ('TOO LONG', 'x', 'y')
                ^^^^

CREATE TABLE longer AS SELECT note FROM d UNION ALL SELECT 'long';
SELECT * FROM longer ORDER BY note
----
note:string
long
x

CREATE TABLE r (a ARRAY<CHAR(2)>, b ARRAY<CHAR(4)>, s STRUCT<c: CHAR(2)>, t STRUCT<c: CHAR(4)>, m MAP<CHAR(2), CHAR(3)>);
INSERT INTO r VALUES (array('k'), array('k'), struct('k'), struct('k'), map('k', 'v')), (NULL, NULL, NULL, struct(NULL), NULL);
SELECT a = b AS ab, s <=> t AS st, s.c = t.c AS fields, m FROM r ORDER BY ab
----
ab:boolean | st:boolean | fields:boolean | m:map<string,string>
NULL | false | NULL | NULL
true | true | false | {"k ":"v  "}

-- As in Spark 4.1.2, the later inputs of a union are neither padded nor checked.
CREATE TABLE three (c CHAR(3));
INSERT INTO three VALUES ('a');
SELECT count(*) AS n FROM (SELECT c FROM three UNION ALL SELECT 'b') WHERE c = 'b'
----
n:bigint
0

CREATE TABLE mixed AS SELECT c FROM three UNION ALL SELECT 'longer' UNION ALL SELECT 'b';
SELECT c || '.' AS c, c = 'b' AS b FROM mixed ORDER BY 1
----
c:string | b:boolean
a  . | false
b  . | true
longer. | false
