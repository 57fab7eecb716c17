CREATE TABLE items (id INT NOT NULL COMMENT 'the key', code CHAR(3), note VARCHAR(4) DEFAULT 'none', price DECIMAL(4,1))

DESCRIBE items
----
col_name:string | data_type:string | comment:string
id | int | the key
code | char(3) |
note | varchar(4) |
price | decimal(4,1) |
 |  |
# Column Default Values |  |
note | varchar(4) | 'none'

DESCRIBE items id
----
info_name:string | info_value:string
col_name | id
data_type | int
comment | the key

-- Numbers round, CHAR pads, and spaces past a length are dropped.
INSERT INTO items VALUES (1, 'a', 'full  ', 1.25), (2.9, NULL, DEFAULT, 7);
INSERT INTO items (price, id) VALUES (3, 3);
INSERT INTO items BY NAME SELECT 'xyz' AS code, 4 AS ID;
SELECT id, code || '.' AS code, note || '.' AS note, price FROM items
----
id:int | code:string | note:string | price:decimal(4,1)
1 | a  . | full. | 1.3
2 | NULL | none. | 7.0
3 | NULL | none. | 3.0
4 | xyz. | none. | NULL

-- An insert that fails, even on its last row, changes nothing.
INSERT INTO items (id, note) VALUES (5, 'ok'), (6, 'too long')
----
sql:2:13: error: [EXCEED_LIMIT_LENGTH] a text of 8 characters does not fit the VARCHAR(4) of column `note` (SQLSTATE 54006)
    INSERT INTO items (id, note) VALUES (5, 'ok'), (6, 'too long')
                ^^^^^

INSERT INTO items (id) VALUES (5), (NULL)
----
sql:1:13: error: [NOT_NULL_ASSERT_VIOLATION] column `id` cannot take a NULL where it is NOT NULL (SQLSTATE 42000)
    INSERT INTO items (id) VALUES (5), (NULL)
                ^^^^^

INSERT OVERWRITE items (id, price) VALUES (5, 1), (6, 1000)
----
sql:1:18: error: [CAST_OVERFLOW_IN_TABLE_INSERT] 1000 does not fit column `price`, which is DECIMAL(4,1) (SQLSTATE 22003)
    INSERT OVERWRITE items (id, price) VALUES (5, 1), (6, 1000)
                     ^^^^^

SELECT count(*) FROM items
----
count(1):bigint
4

INSERT INTO items (id) VALUES ('5')
----
sql:1:13: error: [INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST] column `id` is INT, and cannot take a value of type STRING (SQLSTATE KD000)
    INSERT INTO items (id) VALUES ('5')
                ^^^^^ convert it with CAST

INSERT INTO items VALUES (5)
----
sql:1:13: error: [INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS] the number of columns of items is 4, but the query gives 1 (SQLSTATE 21S01)
    INSERT INTO items VALUES (5)
                ^^^^^

INSERT INTO items (id, cost) VALUES (5, 1)
----
sql:1:24: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] the table has no column named cost (SQLSTATE 42703)
    INSERT INTO items (id, cost) VALUES (5, 1)
                           ^^^^

INSERT OVERWRITE items SELECT id * 10, code, note, price FROM items WHERE id < 3;
SELECT id FROM items
----
id:int
10
20

TRUNCATE TABLE items;
SELECT count(*) FROM items
----
count(1):bigint
0

CREATE TABLE items (a INT)
----
sql:1:14: error: [TABLE_OR_VIEW_ALREADY_EXISTS] there is already a table or view named items (SQLSTATE 42P07)
    CREATE TABLE items (a INT)
                 ^^^^^

CREATE TABLE IF NOT EXISTS items AS SELECT 1 / 0 AS a

CREATE TABLE bad (a INT DEFAULT DATE '2026-01-01')
----
sql:1:33: error: [INVALID_DEFAULT_VALUE.DATA_TYPE] this default does not fit `a`, which is INT (SQLSTATE 42623)
    CREATE TABLE bad (a INT DEFAULT DATE '2026-01-01')
                                    ^^^^^^^^^^^^^^^^^

CREATE TABLE bad (a INT, A INT)
----
sql:1:14: error: [COLUMN_ALREADY_EXISTS] bad has the name `A` twice (SQLSTATE 42711)
    CREATE TABLE bad (a INT, A INT)
                 ^^^

CREATE TABLE bad AS SELECT 1 DIV id AS a FROM range(2)
----
sql:1:28: error: [DIVIDE_BY_ZERO] division by zero (SQLSTATE 22012)
    CREATE TABLE bad AS SELECT 1 DIV id AS a FROM range(2)
                               ^^^^^^^^ use try_divide to get NULL

TABLE bad
----
sql:1:7: error: [TABLE_OR_VIEW_NOT_FOUND] no table or view named bad (SQLSTATE 42P01)
    TABLE bad
          ^^^

-- A table's first rows do not stop later ones from holding NULLs.
CREATE TABLE lists USING parquet AS SELECT array(1) AS a, named_struct('x', 1, 'y', 2) AS s;
INSERT INTO lists VALUES (array(NULL, 2L), struct(NULL, 3));
TABLE lists
----
a:array<int> | s:struct<x:int,y:int>
[1] | {"x":1,"y":2}
[null,2] | {"x":null,"y":3}

INSERT INTO lists BY NAME SELECT named_struct('y', 1, 'x', 2) AS s

CREATE TABLE codes (a ARRAY<CHAR(2)>);
INSERT INTO codes VALUES (array('a', NULL));
TABLE codes
----
a:array<string>
["a ",null]

-- Partition columns come last, and overwriting one partition keeps the others.
CREATE TABLE visits (day INT, n INT) USING parquet PARTITIONED BY (day);
INSERT INTO visits VALUES (10, 1), (20, 2), (30, NULL);
INSERT OVERWRITE visits PARTITION (day = '2') VALUES (21), (22);
TABLE visits
----
n:int | day:int
10 | 1
21 | 2
22 | 2
30 | NULL

INSERT INTO visits PARTITION (n = 1) VALUES (1)
----
sql:1:31: error: [PARTITIONS_NOT_FOUND] visits is not partitioned by n (SQLSTATE 428FT)
    INSERT INTO visits PARTITION (n = 1) VALUES (1)
                                  ^

-- Such a value could pick one partition to empty, and others to fill.
INSERT OVERWRITE visits PARTITION (day = int(rand() * 3)) VALUES (1)
----
sql:2:42: error: [UNSUPPORTED_FEATURE] the value of a partition is made of constants and parameters; let the query give any other (SQLSTATE 0A000)
    INSERT OVERWRITE visits PARTITION (day = int(rand() * 3)) VALUES (1)
                                             ^^^^^^^^^^^^^^^

INSERT OVERWRITE visits PARTITION (day = (SELECT max(day) FROM visits)) VALUES (1)
----
sql:1:42: error: [UNSUPPORTED_FEATURE] the value of a partition is made of constants and parameters; let the query give any other (SQLSTATE 0A000)
    INSERT OVERWRITE visits PARTITION (day = (SELECT max(day) FROM visits)) VALUES (1)
                                             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

CREATE DATABASE shop;
USE shop;
CREATE TABLE copy LIKE default.visits;
CREATE VIEW one (n) AS SELECT count(*) FROM copy;
USE default;
SELECT * FROM shop.one
----
n:bigint
0

SHOW TABLES IN shop
----
namespace:string | tableName:string | isTemporary:boolean
shop | copy | false
shop | one | false

SHOW COLUMNS IN copy IN shop
----
col_name:string
n
day

SHOW DATABASES LIKE 's*|x'
----
namespace:string
shop

DROP DATABASE shop
----
sql:1:15: error: [SCHEMA_NOT_EMPTY] database shop is not empty (SQLSTATE 2BP01)
    DROP DATABASE shop
                  ^^^^ add CASCADE to drop all that it holds

DROP DATABASE shop CASCADE;
SHOW DATABASES
----
namespace:string
default
