CREATE TABLE scripts_log (n INT, note STRING) USING parquet

BEGIN
  DECLARE i = 0;
  outer_loop: WHILE true DO
    SET i = i + 1;
    IF i % 2 = 0 THEN ITERATE outer_loop;
    ELSEIF i > 5 THEN LOOP LEAVE outer_loop; END LOOP;
    END IF;
    INSERT INTO scripts_log SELECT i, string(count(*)) FROM scripts_log;
  END WHILE outer_loop;
  SELECT * FROM scripts_log ORDER BY n;
END
----
n:int | note:string
1 | 0
3 | 1
5 | 2

BEGIN
  DECLARE seen = '';
  FOR r AS SELECT n, note FROM scripts_log ORDER BY n DESC DO
    INSERT INTO scripts_log VALUES (r.n + 10, note);
    CASE n WHEN 1 THEN SET seen = seen || 'one '; WHEN 3 THEN SET seen = seen || 'three '; ELSE SET seen = seen || n || ' '; END CASE;
  END FOR;
  SELECT seen, count(*) AS n FROM scripts_log;
END
----
seen:string | n:bigint
5 three one  | 6

BEGIN
  DECLARE i = 2;
  DECLARE text = '';
  REPEAT
    SET text = text || IF(i > 0, 6 / i, -1) || ' ' || round(1.2345, i) || ' ' || typeof(i * 1.5) || '; ';
    SET text = text || (SELECT count(*) FROM (SELECT * FROM range(5) LIMIT i)) || (SELECT count(*) FROM range(i)) || '; ';
    SET i = i - 1;
  UNTIL i < 0 END REPEAT;
  SELECT text;
END
----
text:string
3.0 1.23 decimal(13,1); 22; 6.0 1.2 decimal(13,1); 11; -1.0 1 decimal(13,1); 00;

BEGIN
  DECLARE text = '';
  FOR VALUES ('a', '2024-05-06'), ('b', 'epoch'), ('a', NULL) AS t(name, day) DO
    SET text = text || (SELECT IDENTIFIER(name) FROM VALUES (1, 2) AS u(a, b)) || nvl(string(CAST(day AS DATE)), '-') || ' ';
  END FOR;
  SELECT text;
END
----
text:string
12024-05-06 21970-01-01 1-

BEGIN
  DECLARE i, total = 0;
  WHILE i < 3 DO
    SET i = i + 1;
    EXECUTE IMMEDIATE 'CREATE OR REPLACE TEMP VIEW scripts_view AS SELECT ? * 10 AS x' USING i;
    SET total = total + (SELECT max(x) FROM scripts_view);
  END WHILE;
  SELECT total;
END
----
total:int
60

DECLARE x = 1

BEGIN
  a: BEGIN
    DECLARE x = 2;
    b: BEGIN
      DECLARE x = named_struct('f', 3);
      SET a.x = a.x * 10, session.x = session.x + 1;
      SELECT x.f, b.x.f AS g, a.x AS of_a, session.x AS of_session, (SELECT max(x) FROM VALUES 9 AS t(x)) AS of_column;
    END;
  END;
END
----
f:int | g:int | of_a:int | of_session:int | of_column:int
3 | 3 | 20 | 2 | 9

BEGIN
  DECLARE base = 1;
  DECLARE twice = base * 2;
  DECLARE code CHAR(3) = 'a';
  DECLARE list = array(1);
  SET base = 5, list = array(NULL, 2);
  SET twice = DEFAULT;
  SELECT twice, code || '|' AS code, list;
END
----
twice:int | code:string | list:array<int>
10 | a  | | [null,2]

BEGIN DECLARE code VARCHAR(2); SET code = 'abc'; END
----
sql:1:36: error: [EXCEED_LIMIT_LENGTH] a text of 3 characters does not fit the VARCHAR(2) of column `code` (SQLSTATE 54006)
    BEGIN DECLARE code VARCHAR(2); SET code = 'abc'; END
                                       ^^^^

BEGIN
  DECLARE trace = '';
  BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION SET trace = trace || 'any ';
    DECLARE EXIT HANDLER FOR SQLSTATE '22012' SET trace = trace || 'state ';
    DECLARE EXIT HANDLER FOR DIVIDE_BY_ZERO SET trace = trace || 'class ';
    SELECT 1 / id FROM range(2);
    SET trace = 'not reached';
  END;
  BEGIN
    DECLARE EXIT HANDLER FOR UNRESOLVED_COLUMN SET trace = trace || 'outer ';
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION SET trace = trace || 'inner ';
      SELECT nope;
    END;
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND SET trace = 'not reached';
      WHILE nope DO SELECT 1; END WHILE;
    END;
    SET trace = 'not reached';
  END;
  SELECT trace;
END
----
trace:string
class inner outer

BEGIN
  DECLARE trace = '';
  BEGIN
    DECLARE EXIT HANDLER FOR DIVIDE_BY_ZERO SET trace = trace || 'second ';
    BEGIN
      DECLARE EXIT HANDLER FOR UNSUPPORTED_FEATURE.TABLE_OPERATION BEGIN SET trace = 'first '; SELECT 1 / 0; END;
      DELETE FROM scripts_log;
    END;
    SET trace = trace || 'after';
  END;
  SELECT trace;
END
----
trace:string
first second after

BEGIN
  DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT raise_error('again');
  BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1 / 0; SELECT nope; END;
END
----
sql:2:48: error: [USER_RAISED_EXCEPTION] again (SQLSTATE P0001)
      DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT raise_error('again');
                                                   ^^^^^^^^^^^^^^^^^^^^

BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught'; EXECUTE IMMEDIATE 'GRANT ALL ON scripts_log TO someone'; END
----
sql:1:80: error: [UNSUPPORTED_FEATURE] the GRANT statement is not supported (SQLSTATE 0A000)
    ...                                                            GRANT ALL ON scripts_log TO someone
                                                                   ^^^^^

BEGIN TRUNCATE TABLE scripts_log; SELEC 1; END
----
sql:1:35: error: [PARSE_SYNTAX_ERROR] syntax error at or near 'SELEC' (SQLSTATE 42601)
    BEGIN TRUNCATE TABLE scripts_log; SELEC 1; END
                                      ^^^^^ expected a query

BEGIN SELECT count(*) AS n FROM scripts_log; SHOW DATABASES; END
----
n:bigint
6

BEGIN IF 1 THEN SELECT 1; END IF; END
----
sql:1:10: error: [INVALID_BOOLEAN_STATEMENT] a condition must be BOOLEAN, and this is INT (SQLSTATE 22546)
    BEGIN IF 1 THEN SELECT 1; END IF; END
             ^

BEGIN SELECT 1; DECLARE y INT; END
----
sql:1:17: error: [INVALID_VARIABLE_DECLARATION.ONLY_AT_BEGINNING] a variable is declared at the start of a BEGIN block, before its handlers (SQLSTATE 42K0M)
    BEGIN SELECT 1; DECLARE y INT; END
                    ^^^^^^^

BEGIN a: BEGIN ITERATE a; END; END
----
sql:1:24: error: [INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND] `a` is a block, and only a loop can be iterated (SQLSTATE 42K0L)
    BEGIN a: BEGIN ITERATE a; END; END
                           ^

BEGIN a: LOOP LEAVE a; END LOOP b; END
----
sql:1:33: error: [LABELS_MISMATCH] the statement that ends here has the label `a` (SQLSTATE 42K0L)
    BEGIN a: LOOP LEAVE a; END LOOP b; END
                                    ^

BEGIN DECLARE EXIT HANDLER FOR DIVIDE_BY_ZEROS SELECT 1; END
----
sql:1:32: error: [INVALID_HANDLER_DECLARATION.CONDITION_NOT_FOUND] DIVIDE_BY_ZEROS is neither a class of error nor a declared condition (SQLSTATE 42K0Q)
    BEGIN DECLARE EXIT HANDLER FOR DIVIDE_BY_ZEROS SELECT 1; END
                                   ^^^^^^^^^^^^^^^

BEGIN a: LOOP BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN LEAVE a; END; SELECT 1 / 0; END; END LOOP; END
----
sql:1:71: error: [UNSUPPORTED_FEATURE] LEAVE cannot go from a handler past the block that declares it (SQLSTATE 0A000)
    ...OOP BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN LEAVE a; END; SELECT 1 / 0; END; END LOOP; END
                                                                   ^ set a variable in the handler, and test that after the block

BEGIN DECLARE y = 1; EXECUTE IMMEDIATE 'SELECT y'; END
----
sql:1:47: error: [UNRESOLVED_COLUMN.WITHOUT_SUGGESTION] no column named `y` (SQLSTATE 42703)
                                           SELECT y
                                                  ^

EXECUTE IMMEDIATE 'SELECT 1-? AS a, ? AS b, ? AS c, typeof(?) AS d, ? AS e' USING -5, 'it\'s ? \\ :x', array(1), 1.50, DATE'2024-02-29'
----
a:int | b:string | c:array<int> | d:string | e:date
6 | it's ? \ :x | [1] | decimal(3,2) | 2024-02-29

EXECUTE IMMEDIATE 'SELECT CAST(:x AS DECIMAL(:digits, 1)) AS a, INTERVAL :days DAY AS b' USING x, 4 AS digits, '3' AS days, 0 AS unused
----
a:decimal(4,1) | b:interval day
2.0 | 3 00:00:00.000000000

EXECUTE IMMEDIATE 'SELECT max(n) FROM scripts_log' INTO x;
SELECT x
----
x:int
15

DECLARE again = 'EXECUTE IMMEDIATE again';
EXECUTE IMMEDIATE again
----
sql:2:577: error: [NESTED_EXECUTE_IMMEDIATE] EXECUTE IMMEDIATE is nested more than 32 deep (SQLSTATE 07501)
    ...                                                            EXECUTE IMMEDIATE again
                                                                   ^^^^^^^^^^^^^^^^^^^^^^^

SET x = 3
----
sql:1:1: error: [UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET] x is a variable, not a setting (SQLSTATE 0A000)
    SET x = 3
    ^^^^^^^^^ write SET VAR

CREATE TEMP FUNCTION second_of(a INT, b INT) RETURN b;
SELECT second_of(b => 2, a => raise_error('unused')) AS b
----
b:int
2

CREATE TEMP FUNCTION caller(a INT) RETURN second_of(a, a);
CREATE OR REPLACE TEMP FUNCTION second_of(a INT, b INT) RETURN caller(a)
----
sql:2:33: error: [CYCLIC_FUNCTION_REFERENCE] second_of would be defined in terms of itself (SQLSTATE 42887)
    CREATE OR REPLACE TEMP FUNCTION second_of(a INT, b INT) RETURN caller(a)
                                    ^^^^^^^^^

CREATE TEMP FUNCTION reads() CONTAINS SQL RETURN (SELECT max(x) FROM scripts_view)
----
sql:1:22: error: [INVALID_SQL_FUNCTION_DATA_ACCESS] reads says CONTAINS SQL, but reads a table or a view (SQLSTATE 42K0E)
    CREATE TEMP FUNCTION reads() CONTAINS SQL RETURN (SELECT max(x) FROM scripts_view)
                         ^^^^^ write READS SQL DATA

CREATE TEMP FUNCTION twice(a DOUBLE) RETURNS TABLE (p DOUBLE, q DOUBLE) RETURN SELECT a, a + id * 0 FROM range(3);
SELECT count(DISTINCT p) AS n, every(p = q) AS same FROM twice(rand())
----
n:bigint | same:boolean
1 | true
