CREATE TEMP VIEW crew AS SELECT * FROM VALUES (1, 'Ada', 'deck', 30, NULL), (2, 'Bo', 'deck', 20, 1), (3, 'Cy',
'galley', 20, 1), (4, 'Di', 'galley', NULL, 3), (5, 'Ed', NULL, 10, 3) AS t(id, name, post, pay, boss)

CREATE TEMP VIEW posts AS SELECT * FROM VALUES ('deck', 2), ('galley', 1), ('mast', 0) AS t(post, level)

CREATE TEMP FUNCTION raise(pay INT, pct INT DEFAULT 10) RETURNS INT RETURN pay + pay * raise.pct / 100

CREATE TEMP FUNCTION staff(p STRING) RETURNS BIGINT RETURN SELECT count(*) FROM crew WHERE post = p

CREATE TEMP FUNCTION earning(least INT) RETURNS TABLE (who STRING) RETURN SELECT name FROM crew WHERE pay >= least

SELECT raise(pay), raise(pct => 50, pay => pay + 2) AS more FROM crew WHERE id = 1
----
raise(pay):int | more:int
33 | 48

SELECT raise(sum(pay)) AS total FROM crew
----
total:int
88

SELECT post, staff(post) AS n FROM posts ORDER BY post
----
post:string | n:bigint
deck | 2
galley | 2
mast | 0

SELECT * FROM earning(25)
----
who:string
Ada

SELECT level, who FROM posts, LATERAL earning(level * 15) WHERE level > 0 ORDER BY ALL
----
level:int | who:string
1 | Ada
1 | Bo
1 | Cy
2 | Ada

SELECT raise()
----
sql:1:8: error: [WRONG_NUM_ARGS.WITHOUT_SUGGESTION] raise needs a value for `pay` (SQLSTATE 42605)
    SELECT raise()
           ^^^^^^^

DECLARE VARIABLE pay = 99

SELECT pay, session.pay AS declared FROM crew WHERE id = 1
----
pay:int | declared:int
30 | 99

CREATE TABLE flags (code CHAR(3), long CHAR(5), free VARCHAR(4)) USING parquet

INSERT INTO flags VALUES ('a', 'a', 'a')

SELECT concat(code, '|') AS padded, code = 'a' AS a, code = long AS b, code IN ('a    ') AS c, code = free AS d
FROM flags
----
padded:string | a:boolean | b:boolean | c:boolean | d:boolean
a  | | true | true | true | false

DROP TABLE flags
