SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
SELECT map_entries(map(2, 1, 1, 2, 2, 3)) AS a, map_concat(map('k', 1), map('k', 2)) AS b, str_to_map('a:1,a:2') AS c,
  map_from_arrays(array(1, 1), array(1, 2)) AS d;
RESET
----
key:string | value:string
spark.sql.mapKeyDedupPolicy | LAST_WIN
a:array<struct<key:int,value:int>> | b:map<string,int> | c:map<string,string> | d:map<int,int>
[{"key":2,"value":3},{"key":1,"value":2}] | {"k":2} | {"a":"2"} | {1:2}

SET spark.sql.caseSensitive = true;
SELECT t.a, A, s.X FROM (SELECT 1 AS a, 2 AS A, named_struct('x', 3, 'X', 4) AS s) t
----
key:string | value:string
spark.sql.caseSensitive | true
a:int | A:int | X:int
1 | 2 | 4

SELECT B FROM (SELECT 1 AS b)
----
sql:1:8: error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column named `B` (SQLSTATE 42703)
    SELECT B FROM (SELECT 1 AS b)
           ^ did you mean `b`?

RESET;
SET spark.sql.parser.quotedRegexColumnNames = true;
SELECT `(secret)?+.+`, t.`Q.*` FROM (SELECT 1 AS id, 2 AS secret, 3 AS qty) t;
RESET
----
key:string | value:string
spark.sql.parser.quotedRegexColumnNames | true
id:int | qty:int | qty:int
1 | 3 | 3

SET spark.sql.ansi.doubleQuotedIdentifiers = true;
SELECT "a""b" FROM (SELECT 1 AS `a"b`);
RESET
----
key:string | value:string
spark.sql.ansi.doubleQuotedIdentifiers | true
a"b:int
1

SET spark.sql.parser.escapedStringLiterals = true;
SELECT regexp_extract('a12', '\d+', 0) AS a;
RESET
----
key:string | value:string
spark.sql.parser.escapedStringLiterals | true
a:string
12

SET spark.sql.timestampType = TIMESTAMP_NTZ;
SELECT TIMESTAMP'2020-01-01' AS a, TIMESTAMP'2020-01-01 00:00:00Z' AS b, CAST('2020' AS TIMESTAMP) AS c, to_timestamp('2020') AS d,
  to_timestamp_ltz('2020') AS e, make_timestamp(2020, 1, 1, 0, 0, 0, 'Asia/Tokyo') AS f;
RESET
----
key:string | value:string
spark.sql.timestampType | TIMESTAMP_NTZ
a:timestamp_ntz | b:timestamp | c:timestamp_ntz | d:timestamp_ntz | e:timestamp | f:timestamp_ntz
2020-01-01 00:00:00 | 2020-01-01 00:00:00 | 2020-01-01 00:00:00 | 2020-01-01 00:00:00 | 2020-01-01 00:00:00 | 2020-01-01 00:00:00

SET spark.sql.decimalOperations.allowPrecisionLoss = false;
SELECT CAST(1 AS DECIMAL(38,18)) * CAST(2 AS DECIMAL(38,18)) AS a, CAST(1 AS DECIMAL(38,18)) / CAST(3 AS DECIMAL(38,18)) AS b;
RESET
----
key:string | value:string
spark.sql.decimalOperations.allowPrecisionLoss | false
a:decimal(38,36) | b:decimal(38,18)
2.000000000000000000000000000000000000 | 0.333333333333333333

SET spark.sql.groupByOrdinal = false;
SET spark.sql.legacy.parser.havingWithoutGroupByAsWhere = true;
SELECT count(*) AS n FROM range(3) GROUP BY 1;
SELECT id FROM range(3) HAVING id > 1;
RESET
----
key:string | value:string
spark.sql.groupByOrdinal | false
key:string | value:string
spark.sql.legacy.parser.havingWithoutGroupByAsWhere | true
n:bigint
3
id:bigint
2

SET spark.sql.legacy.javaCharsets = true;
SET spark.sql.legacy.codingErrorAction = true;
SET spark.sql.legacy.negativeIndexInArrayInsert = true;
SELECT hex(encode('€日', 'windows-1252')) AS a, decode(X'C8D5', 'GBK') AS b, decode(X'61FF', 'US-ASCII') AS c, array_insert(array(1, 2), -1, 9) AS d;
RESET
----
key:string | value:string
spark.sql.legacy.javaCharsets | true
key:string | value:string
spark.sql.legacy.codingErrorAction | true
key:string | value:string
spark.sql.legacy.negativeIndexInArrayInsert | true
a:string | b:string | c:string | d:array<int>
803F | 日 | a� | [1,9,2]

CREATE TABLE loose (n INT, d DECIMAL(3,1));
SET spark.sql.storeAssignmentPolicy = LEGACY;
INSERT INTO loose VALUES ('15', 1000);
INSERT INTO loose VALUES (4294967298L, '1.25');
SELECT * FROM loose ORDER BY n
----
key:string | value:string
spark.sql.storeAssignmentPolicy | LEGACY
n:int | d:decimal(3,1)
2 | 1.3
15 | NULL

SET spark.sql.storeAssignmentPolicy = STRICT;
INSERT INTO loose VALUES (1L, 1.5)
----
key:string | value:string
spark.sql.storeAssignmentPolicy | STRICT
sql:2:13: error: [INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST] column `n` is INT, and cannot take a value of type BIGINT (SQLSTATE KD000)
    INSERT INTO loose VALUES (1L, 1.5)
                ^^^^^ convert it with CAST

-- The policy, and not the mode, decides what an INSERT converts.
RESET;
SET spark.sql.ansi.enabled = false;
INSERT INTO loose VALUES (4294967298L, 1)
----
key:string | value:string
spark.sql.ansi.enabled | false
sql:4:13: error: [CAST_OVERFLOW_IN_TABLE_INSERT] 4294967298 does not fit column `n`, which is INT (SQLSTATE 22003)
    INSERT INTO loose VALUES (4294967298L, 1)
                ^^^^^

SET spark.sql.legacy.timeParserPolicy = LEGACY;
SELECT p, s, string(to_timestamp(s, p)) AS t FROM VALUES
  ('yyyy-MM-dd', ' 2020- 1- 2x'), ('yyyy-MM-dd', '2020-02-30'), ('yyyy-MM-dd', '1582-10-10'), ('yy-MM-dd', '99-01-02'),
  ('yyyyMMdd', '202001021'), ('yyyyMMdd', '2020-01-02'), ('HH:mm:ss.SSS', '10:11:12.1'), ('HH:mm:ss.SSS', '10:11:12.1234'),
  ('dd MMM yyyy', '1 january 2020'), ('EEE dd MMM yyyy', 'Thu 02 Jan 2020'), ('EEE dd MMM yyyy', 'Fri 02 Jan 2020'),
  ('hh:mm', '12:30'), ('HH:mm a', '10:30 PM'), ('yyyy DDD', '2020 366'), ('yyyy-MM-dd Z', '2020-01-02 +0100'),
  ('yyyy-MM-dd z', '2020-01-02 GMT+1:00'), ('yyyy-MM-dd z', '2020-07-02 PST'), ('yyyy-MM-dd z', '2020-01-02 PDT'),
  ('yyyy-MM-dd z', '2020-01-02 UTC'), ('yyyy-MM-dd X', '2020-01-02 +01:30'), ('yyyy-MM-dd XXX', '2020-01-02 +0130') AS t (p, s)
ORDER BY p, s
----
key:string | value:string
spark.sql.legacy.timeParserPolicy | LEGACY
p:string | s:string | t:string
EEE dd MMM yyyy | Fri 02 Jan 2020 | NULL
EEE dd MMM yyyy | Thu 02 Jan 2020 | 2020-01-02 00:00:00
HH:mm a | 10:30 PM | NULL
HH:mm:ss.SSS | 10:11:12.1 | 1970-01-01 10:11:12.001
HH:mm:ss.SSS | 10:11:12.1234 | NULL
dd MMM yyyy | 1 january 2020 | 2020-01-01 00:00:00
hh:mm | 12:30 | 1970-01-01 00:30:00
yy-MM-dd | 99-01-02 | 1999-01-02 00:00:00
yyyy DDD | 2020 366 | 2020-12-31 00:00:00
yyyy-MM-dd |  2020- 1- 2x | 2020-01-02 00:00:00
yyyy-MM-dd | 1582-10-10 | NULL
yyyy-MM-dd | 2020-02-30 | NULL
yyyy-MM-dd X | 2020-01-02 +01:30 | 2020-01-01 23:00:00
yyyy-MM-dd XXX | 2020-01-02 +0130 | NULL
yyyy-MM-dd Z | 2020-01-02 +0100 | 2020-01-01 23:00:00
yyyy-MM-dd z | 2020-01-02 GMT+1:00 | 2020-01-01 23:00:00
yyyy-MM-dd z | 2020-01-02 PDT | 2020-01-02 07:00:00
yyyy-MM-dd z | 2020-01-02 UTC | 2020-01-02 00:00:00
yyyy-MM-dd z | 2020-07-02 PST | 2020-07-02 08:00:00
yyyyMMdd | 2020-01-02 | NULL
yyyyMMdd | 202001021 | 2020-01-21 00:00:00

SELECT date_format(TIMESTAMP'2021-01-03 04:05:06.789123', 'GGGG yy yyyyy Y MMMMM w W ddd F EEEEE u aa S SSSSSS z ZZZZZ X [#]') AS a,
  date_format(DATE'2020-12-27', 'YYYY-ww W') AS b, date_format(DATE'1500-03-01', 'yyyy-MM-dd E D') AS c, from_unixtime(43200, 'u') AS d
----
a:string | b:string | c:string | d:string
AD 21 02021 2021 January 2 2 003 1 Sunday 7 AM 789 000789 UTC +0000 Z [#] | 2021-01 5 | 1500-03-01 Sun 61 | 4

SELECT to_date('2020-01-02', 'YYYY-MM-dd')
----
sql:1:8: error: [UNSUPPORTED_FEATURE] reading a date by its week or weekday is not supported: "YYYY-MM-dd" (SQLSTATE 0A000)
    SELECT to_date('2020-01-02', 'YYYY-MM-dd')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ yyyy is the year, and YYYY the year of the week

SELECT from_csv('1/2/2020', 'd DATE', map('dateFormat', 'MM/dd/yyyy'))
----
sql:1:8: error: [UNSUPPORTED_FEATURE] reading by dateFormat or timestampFormat is not supported with timeParserPolicy=LEGACY (SQLSTATE 0A000)
    SELECT from_csv('1/2/2020', 'd DATE', map('dateFormat', 'MM/dd/yyyy...
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ read the column as a STRING, and convert it with to_date or to_timestamp

-- A time that the clocks skip is none, and of one that they show twice the second is meant.
SET TIME ZONE 'America/Los_Angeles';
SELECT unix_timestamp('2020-03-08 02:30', 'yyyy-MM-dd HH:mm') AS a, unix_timestamp('2020-11-01 01:30', 'yyyy-MM-dd HH:mm') AS b
----
key:string | value:string
spark.sql.session.timeZone | America/Los_Angeles
a:bigint | b:bigint
NULL | 1604223000

SET spark.sql.legacy.timeParserPolicy = EXCEPTION;
SELECT to_date('2020-1-2', 'yyyy-MM-dd')
----
key:string | value:string
spark.sql.legacy.timeParserPolicy | EXCEPTION
sql:2:8: error: [INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER] "2020-1-2" is of the form "yyyy-MM-dd" only by the rules of Spark 2 (SQLSTATE 42K0B)
    SELECT to_date('2020-1-2', 'yyyy-MM-dd')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ set spark.sql.legacy.timeParserPolicy to LEGACY or CORRECTED

SET spark.sql.ansi.enabled = maybe
----
sql:1:1: error: [INVALID_CONF_VALUE.TYPE_MISMATCH] spark.sql.ansi.enabled cannot be 'maybe' (SQLSTATE 22022)
    SET spark.sql.ansi.enabled = maybe
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ it is true or false

SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MILLIS
----
key:string | value:string
spark.sql.parquet.outputTimestampType | TIMESTAMP_MICROS
sql:2:1: error: [UNSUPPORTED_FEATURE] spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS is not supported (SQLSTATE 0A000)
    SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MILLIS
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ it is always TIMESTAMP_MICROS

-- A view and a function compute in their own time zone, also within each other, and their arguments in the caller's.
RESET;
SET TIME ZONE 'Asia/Tokyo';
CREATE TEMP FUNCTION clock(t TIMESTAMP) RETURN string(t);
CREATE TEMP VIEW east AS
  SELECT t, hour(t) AS h, date(t) AS d, unix_seconds(TIMESTAMP'1970-01-02') AS s, current_timezone() AS z
  FROM (SELECT timestamp_seconds(id * 72000) AS t FROM range(2));
SET TIME ZONE '-03:00';
CREATE TEMP VIEW west AS SELECT *, hour(t) AS w FROM east;
SET TIME ZONE 'UTC';
SELECT *, hour(t) AS u, clock(t) AS c, clock(TIMESTAMP'2020-01-01') AS k FROM west WHERE d >= DATE'1970-01-01' ORDER BY t
----
key:string | value:string
spark.sql.session.timeZone | Asia/Tokyo
key:string | value:string
spark.sql.session.timeZone | -03:00
key:string | value:string
spark.sql.session.timeZone | UTC
t:timestamp | h:int | d:date | s:bigint | z:string | w:int | u:int | c:string | k:string
1970-01-01 00:00:00 | 9 | 1970-01-01 | 54000 | Asia/Tokyo | 21 | 0 | 1970-01-01 09:00:00 | 2020-01-01 09:00:00
1970-01-01 20:00:00 | 5 | 1970-01-02 | 54000 | Asia/Tokyo | 17 | 20 | 1970-01-02 05:00:00 | 2020-01-01 09:00:00
