SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
SELECT map_entries(map(2, 1, 1, 2, 2, 3)) AS a, map_concat(map('k', 1), map('k', 2)) AS b, str_to_map('a:1,a:2') AS c,
  map_from_arrays(array(1, 1), array(1, 2)) AS d;
RESET
----

SET spark.sql.caseSensitive = true;
SELECT t.a, A, s.X FROM (SELECT 1 AS a, 2 AS A, named_struct('x', 3, 'X', 4) AS s) t
----

SELECT B FROM (SELECT 1 AS b)
----

RESET;
SET spark.sql.parser.quotedRegexColumnNames = true;
SELECT `(secret)?+.+`, t.`Q.*` FROM (SELECT 1 AS id, 2 AS secret, 3 AS qty) t;
RESET
----

SET spark.sql.ansi.doubleQuotedIdentifiers = true;
SELECT "a""b" FROM (SELECT 1 AS `a"b`);
RESET
----

SET spark.sql.parser.escapedStringLiterals = true;
SELECT regexp_extract('a12', '\d+', 0) AS a;
RESET
----

SET spark.sql.timestampType = TIMESTAMP_NTZ;
SELECT TIMESTAMP'2020-01-01' AS a, TIMESTAMP'2020-01-01 00:00:00Z' AS b, CAST('2020' AS TIMESTAMP) AS c, to_timestamp('2020') AS d,
  to_timestamp_ltz('2020') AS e, make_timestamp(2020, 1, 1, 0, 0, 0, 'Asia/Tokyo') AS f;
RESET
----

SET spark.sql.decimalOperations.allowPrecisionLoss = false;
SELECT CAST(1 AS DECIMAL(38,18)) * CAST(2 AS DECIMAL(38,18)) AS a, CAST(1 AS DECIMAL(38,18)) / CAST(3 AS DECIMAL(38,18)) AS b;
RESET
----

SET spark.sql.groupByOrdinal = false;
SET spark.sql.legacy.parser.havingWithoutGroupByAsWhere = true;
SELECT count(*) AS n FROM range(3) GROUP BY 1;
SELECT id FROM range(3) HAVING id > 1;
RESET
----

SET spark.sql.legacy.javaCharsets = true;
SET spark.sql.legacy.codingErrorAction = true;
SET spark.sql.legacy.negativeIndexInArrayInsert = true;
SELECT hex(encode('€日', 'windows-1252')) AS a, decode(X'C8D5', 'GBK') AS b, decode(X'61FF', 'US-ASCII') AS c, array_insert(array(1, 2), -1, 9) AS d;
RESET
----

CREATE TABLE loose (n INT, d DECIMAL(3,1));
SET spark.sql.storeAssignmentPolicy = LEGACY;
INSERT INTO loose VALUES ('15', 1000);
INSERT INTO loose VALUES (4294967298L, '1.25');
SELECT * FROM loose ORDER BY n
----

SET spark.sql.storeAssignmentPolicy = STRICT;
INSERT INTO loose VALUES (1L, 1.5)
----

-- The policy, and not the mode, decides what an INSERT converts.
RESET;
SET spark.sql.ansi.enabled = false;
INSERT INTO loose VALUES (4294967298L, 1)
----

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

SELECT date_format(TIMESTAMP'2021-01-03 04:05:06.789123', 'GGGG yy yyyyy Y MMMMM w W ddd F EEEEE u aa S SSSSSS z ZZZZZ X [#]') AS a,
  date_format(DATE'2020-12-27', 'YYYY-ww W') AS b, date_format(DATE'1500-03-01', 'yyyy-MM-dd E D') AS c, from_unixtime(43200, 'u') AS d
----

SELECT to_date('2020-01-02', 'YYYY-MM-dd')
----

SELECT from_csv('1/2/2020', 'd DATE', map('dateFormat', 'MM/dd/yyyy'))
----

-- A time that the clocks skip is none, and of one that they show twice the second is meant.
SET TIME ZONE 'America/Los_Angeles';
SELECT unix_timestamp('2020-03-08 02:30', 'yyyy-MM-dd HH:mm') AS a, unix_timestamp('2020-11-01 01:30', 'yyyy-MM-dd HH:mm') AS b
----

SET spark.sql.legacy.timeParserPolicy = EXCEPTION;
SELECT to_date('2020-1-2', 'yyyy-MM-dd')
----

SET spark.sql.ansi.enabled = maybe
----

SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MILLIS
----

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
