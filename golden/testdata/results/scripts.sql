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

BEGIN
  DECLARE seen = '';
  FOR r AS SELECT n, note FROM scripts_log ORDER BY n DESC DO
    INSERT INTO scripts_log VALUES (r.n + 10, note);
    CASE n WHEN 1 THEN SET seen = seen || 'one '; WHEN 3 THEN SET seen = seen || 'three '; ELSE SET seen = seen || n || ' '; END CASE;
  END FOR;
  SELECT seen, count(*) AS n FROM scripts_log;
END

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

BEGIN
  DECLARE text = '';
  FOR VALUES ('a', '2024-05-06'), ('b', 'epoch'), ('a', NULL) AS t(name, day) DO
    SET text = text || (SELECT IDENTIFIER(name) FROM VALUES (1, 2) AS u(a, b)) || nvl(string(CAST(day AS DATE)), '-') || ' ';
  END FOR;
  SELECT text;
END

BEGIN
  DECLARE i, total = 0;
  WHILE i < 3 DO
    SET i = i + 1;
    EXECUTE IMMEDIATE 'CREATE OR REPLACE TEMP VIEW scripts_view AS SELECT ? * 10 AS x' USING i;
    SET total = total + (SELECT max(x) FROM scripts_view);
  END WHILE;
  SELECT total;
END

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

BEGIN
  DECLARE base = 1;
  DECLARE twice = base * 2;
  DECLARE code CHAR(3) = 'a';
  DECLARE list = array(1);
  SET base = 5, list = array(NULL, 2);
  SET twice = DEFAULT;
  SELECT twice, code || '|' AS code, list;
END

BEGIN DECLARE code VARCHAR(2); SET code = 'abc'; END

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

BEGIN
  DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT raise_error('again');
  BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1 / 0; SELECT nope; END;
END

BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught'; EXECUTE IMMEDIATE 'GRANT ALL ON scripts_log TO someone'; END

BEGIN TRUNCATE TABLE scripts_log; SELEC 1; END

BEGIN SELECT count(*) AS n FROM scripts_log; SHOW DATABASES; END

BEGIN IF 1 THEN SELECT 1; END IF; END

BEGIN SELECT 1; DECLARE y INT; END

BEGIN a: BEGIN ITERATE a; END; END

BEGIN a: LOOP LEAVE a; END LOOP b; END

BEGIN DECLARE EXIT HANDLER FOR DIVIDE_BY_ZEROS SELECT 1; END

BEGIN a: LOOP BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN LEAVE a; END; SELECT 1 / 0; END; END LOOP; END

BEGIN DECLARE y = 1; EXECUTE IMMEDIATE 'SELECT y'; END

EXECUTE IMMEDIATE 'SELECT 1-? AS a, ? AS b, ? AS c, typeof(?) AS d, ? AS e' USING -5, 'it\'s ? \\ :x', array(1), 1.50, DATE'2024-02-29'

EXECUTE IMMEDIATE 'SELECT CAST(:x AS DECIMAL(:digits, 1)) AS a, INTERVAL :days DAY AS b' USING x, 4 AS digits, '3' AS days, 0 AS unused

EXECUTE IMMEDIATE 'SELECT max(n) FROM scripts_log' INTO x;
SELECT x

DECLARE again = 'EXECUTE IMMEDIATE again';
EXECUTE IMMEDIATE again

SET x = 3

CREATE TEMP FUNCTION second_of(a INT, b INT) RETURN b;
SELECT second_of(b => 2, a => raise_error('unused')) AS b

CREATE TEMP FUNCTION caller(a INT) RETURN second_of(a, a);
CREATE OR REPLACE TEMP FUNCTION second_of(a INT, b INT) RETURN caller(a)

CREATE TEMP FUNCTION reads() CONTAINS SQL RETURN (SELECT max(x) FROM scripts_view)

CREATE TEMP FUNCTION twice(a DOUBLE) RETURNS TABLE (p DOUBLE, q DOUBLE) RETURN SELECT a, a + id * 0 FROM range(3);
SELECT count(DISTINCT p) AS n, every(p = q) AS same FROM twice(rand())
