CREATE TABLE base AS SELECT 1 a, 2 b, named_struct('x', 1, 'y', 2) s;
CREATE VIEW v AS SELECT * FROM base;
CREATE VIEW twice (p, q) AS SELECT a, a FROM base;
CREATE TEMP VIEW t (p, q, r) AS SELECT * FROM base

-- A view finds its columns by name, and keeps their types.
CREATE OR REPLACE TABLE base AS SELECT 30 c, named_struct('x', 1, 'y', 2) s, 20 B, 10Y a;
SELECT * FROM v, t, twice
----
a:int | b:int | s:struct<x:int,y:int> | p:int | q:int | r:struct<x:int,y:int> | p:int | q:int
10 | 20 | {"x":1,"y":2} | 10 | 20 | {"x":1,"y":2} | 10 | 10

-- One that lasts casts, and a temporary one only widens.
CREATE OR REPLACE TABLE base AS SELECT '10' a, 20L b, named_struct('x', 1, 'y', 2) s;
TABLE v;
TABLE t
----
a:int | b:int | s:struct<x:int,y:int>
10 | 20 | {"x":1,"y":2}
sql:4:7: error: [CANNOT_UP_CAST_DATATYPE] column `p` of view t is INT, but its query now gives STRING (SQLSTATE 42846)
    TABLE t
          ^ create the view again

CREATE OR REPLACE TABLE base AS SELECT array(1) a, 2 b, named_struct('x', 1, 'y', 2) s;
TABLE v
----
sql:2:7: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] column `a` of view default.v is INT, but its query now gives ARRAY<INT> (SQLSTATE 42K09)
    TABLE v
          ^ create the view again

CREATE OR REPLACE TABLE base AS SELECT 1 a, 2 b, named_struct('y', 2, 'x', 1) s;
TABLE v
----
sql:2:7: error: [INCOMPATIBLE_VIEW_SCHEMA_CHANGE] column `s` of view default.v is STRUCT<x: INT, y: INT>, but its query now gives STRUCT<y: INT, x: INT> (SQLSTATE 51024)
    TABLE v
          ^ create the view again

CREATE OR REPLACE TABLE base AS SELECT 1 a;
SELECT a FROM v
----
sql:2:15: error: [INCOMPATIBLE_VIEW_SCHEMA_CHANGE] the query of view default.v gave 1 column named `b` when it was made, and now gives 0 (SQLSTATE 51024)
    SELECT a FROM v
                  ^ create the view again

CREATE VIEW bound WITH SCHEMA BINDING AS SELECT * FROM base;
CREATE VIEW retyped WITH SCHEMA TYPE EVOLUTION AS SELECT * FROM base;
CREATE VIEW evolved WITH SCHEMA EVOLUTION AS SELECT * FROM base;
CREATE VIEW listed (p) WITH SCHEMA EVOLUTION AS SELECT * FROM base;
CREATE OR REPLACE TABLE base AS SELECT 2 b, 1.5 a;
SELECT * FROM retyped, evolved, listed;
TABLE bound
----
a:decimal(2,1) | b:int | a:decimal(2,1) | p:decimal(2,1)
1.5 | 2 | 1.5 | 1.5
sql:7:7: error: [CANNOT_UP_CAST_DATATYPE] column `a` of view default.bound is INT, but its query now gives DECIMAL(2,1) (SQLSTATE 42846)
    TABLE bound
          ^^^^^ create the view again
