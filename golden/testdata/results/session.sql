CREATE TEMP VIEW v AS SELECT 1 AS a;
CREATE GLOBAL TEMP VIEW g (b) AS SELECT a + 1 FROM v;
SELECT * FROM v, global_temp.g
----
a:int | b:int
1 | 2

-- A view that would use itself is refused, and the old one stays.
CREATE OR REPLACE TEMP VIEW v AS SELECT b AS a FROM global_temp.g
----
sql:2:52: error: [RECURSIVE_VIEW] view v is defined in terms of itself (SQLSTATE 42K0H)
    CREATE GLOBAL TEMP VIEW g (b) AS SELECT a + 1 FROM v;
                                                       ^

TABLE v
----
a:int
1

CREATE VIEW lasting AS SELECT * FROM v
----
sql:1:38: error: [INVALID_TEMP_OBJ_REFERENCE] lasting is not temporary, so it cannot use something that is (SQLSTATE 42K0F)
    CREATE VIEW lasting AS SELECT * FROM v
                                         ^ write CREATE TEMPORARY

CREATE TEMP VIEW w (a, b) AS SELECT 1
----
sql:1:18: error: [CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS] the number of columns of w is 2, but the query gives 1 (SQLSTATE 21S01)
    CREATE TEMP VIEW w (a, b) AS SELECT 1
                     ^

CREATE TEMP VIEW w AS SELECT nothing
----
sql:1:30: error: [UNRESOLVED_COLUMN.WITHOUT_SUGGESTION] no column named `nothing` (SQLSTATE 42703)
    CREATE TEMP VIEW w AS SELECT nothing
                                 ^^^^^^^

INSERT INTO v VALUES (1)
----
sql:1:13: error: [EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE] v is a view, which cannot be written (SQLSTATE 42809)
    INSERT INTO v VALUES (1)
                ^

SHOW VIEWS
----
namespace:string | viewName:string | isTemporary:boolean
 | v | true

DROP VIEW v;
DROP VIEW IF EXISTS v;
DROP VIEW v
----
sql:3:11: error: [TABLE_OR_VIEW_NOT_FOUND] no table or view named v (SQLSTATE 42P01)
    DROP VIEW v
              ^

CREATE FUNCTION scaled (x INT, factor INT DEFAULT 10) RETURNS BIGINT COMMENT 'Multiplies.' RETURN x * scaled.factor;
CREATE TEMP FUNCTION upto (n INT) RETURNS TABLE (i INT) RETURN SELECT explode(sequence(1, n));
SELECT scaled(i) AS a, scaled(i, factor => 2) AS b FROM upto(2)
----
a:bigint | b:bigint
10 | 2
20 | 4

DESCRIBE FUNCTION scaled
----
function_desc:string
Function: scaled
Comment: Multiplies.
Definition: CREATE FUNCTION scaled (x INT, factor INT DEFAULT 10) RETURNS BIGINT COMMENT 'Multiplies.' RETURN x * scaled.factor

SHOW USER FUNCTIONS
----
function:string
spark_catalog.default.scaled
upto

SHOW FUNCTIONS LIKE 'acos*'
----
function:string
acos
acosh

CREATE FUNCTION broken (x INT) RETURN y
----
sql:1:39: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `y` (SQLSTATE 42703)
    CREATE FUNCTION broken (x INT) RETURN y
                                          ^ did you mean `x`?

CREATE FUNCTION broken (x INT) RETURN sum(x)
----
sql:1:39: error: [USER_DEFINED_FUNCTIONS.CANNOT_CONTAIN_COMPLEX_FUNCTIONS] a scalar function can use an aggregate, a window function or a generator only in a subquery (SQLSTATE 42601)
    CREATE FUNCTION broken (x INT) RETURN sum(x)
                                          ^^^^^^

CREATE FUNCTION broken () RETURNS TABLE (a INT) RETURN SELECT 1, 2
----
sql:1:17: error: [USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH] the number of columns of broken is 1, but its query gives 2 (SQLSTATE 42601)
    CREATE FUNCTION broken () RETURNS TABLE (a INT) RETURN SELECT 1, 2
                    ^^^^^^

DROP FUNCTION scaled;
SELECT scaled(1)
----
sql:2:8: error: [UNRESOLVED_ROUTINE] no function named `scaled` (SQLSTATE 42883)
    SELECT scaled(1)
           ^^^^^^^^^ did you mean `lcase`?

DECLARE x INT DEFAULT 1;
DECLARE y = 2;
SET VAR x = y, y = x;
SELECT x, y
----
x:int | y:int
2 | 1

SET VAR (x, y) = (SELECT id, id FROM range(2))
----
sql:1:1: error: [ROW_SUBQUERY_TOO_MANY_ROWS] the query gives more than one row (SQLSTATE 21000)
    SET VAR (x, y) = (SELECT id, id FROM range(2))
    ^

SET VAR x = DEFAULT, y = '7';
SELECT x, y
----
x:int | y:int
1 | 7

SET greeting = hello there;
SET hivevar:n=2;
SELECT '${greeting}' AS a, ${hivevar:n} + ${n} AS b, '[${$}{unset}]' AS c
----
key:string | value:string
greeting | hello there
key:string | value:string
hivevar:n | 2
a:string | b:int | c:string
hello there | 4 | [${unset}]

RESET greeting;
SET greeting
----
key:string | value:string
greeting | <undefined>

SET spark.sql.shuffle.partitions=8;
SET spark.sql.ansi.enabled=TRUE
----
key:string | value:string
spark.sql.shuffle.partitions | 8
key:string | value:string
spark.sql.ansi.enabled | TRUE

SET spark.sql.crossJoin.enabled=false
----
sql:1:1: error: [UNSUPPORTED_FEATURE] spark.sql.crossJoin.enabled=false is not supported (SQLSTATE 0A000)
    SET spark.sql.crossJoin.enabled=false
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ it is always true

SET spark.sql.legacy.integerGroupingId=true
----
sql:1:1: error: [UNSUPPORTED_FEATURE] the setting spark.sql.legacy.integerGroupingId is not supported, and could change answers (SQLSTATE 0A000)
    SET spark.sql.legacy.integerGroupingId=true
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

-- A timestamp with no zone is in that of the session.
SET TIME ZONE 'Asia/Tokyo';
SELECT unix_seconds(TIMESTAMP '1970-01-01 09:00:00') AS a, TIMESTAMP '1970-01-01 00:00:00Z' AS b
----
key:string | value:string
spark.sql.session.timeZone | Asia/Tokyo
a:bigint | b:timestamp
0 | 1970-01-01 09:00:00

SET TIME ZONE INTERVAL -90 MINUTES;
SELECT timestamp_seconds(0) AS a
----
key:string | value:string
spark.sql.session.timeZone | -01:30
a:timestamp
1969-12-31 22:30:00

-- A view computes in the zone in which it was made.
CREATE TEMP VIEW zoned AS SELECT hour(timestamp_seconds(0)) AS h;
CREATE TEMP VIEW plain AS SELECT year(DATE '2026-01-01') AS y;
SET TIME ZONE 'Europe/Oslo';
TABLE zoned;
TABLE plain
----
key:string | value:string
spark.sql.session.timeZone | Europe/Oslo
h:int
22
y:int
2026

SET TIME ZONE 'Mars/Olympus'
----
sql:1:15: error: [INVALID_CONF_VALUE.TIME_ZONE] no time zone is called 'Mars/Olympus' (SQLSTATE 22022)
    SET TIME ZONE 'Mars/Olympus'
                  ^^^^^^^^^^^^^^ try UTC, Europe/Paris or +01:00

RESET;
SELECT current_timezone() AS zone
----
zone:string
UTC

DESCRIBE QUERY SELECT 1.5 AS a, array('x') AS b
----
col_name:string | data_type:string | comment:string
a | decimal(2,1) |
b | array<string> |
