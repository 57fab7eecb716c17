-- A fraction keeps six digits, and shows no zeros at its end.
SELECT TIME '1:2' AS a, TIME '23:59:59.9999999' AS b, TIME '01:02:03.120' AS c, TIME '12:30 am' AS d, TIME '12:30:00PM' AS e, TIME 'T7' AS f
----
a:time(6) | b:time(6) | c:time(6) | d:time(6) | e:time(6) | f:time(6)
01:02:00 | 23:59:59.999999 | 01:02:03.12 | 00:30:00 | 12:30:00 | 07:00:00

SELECT TIME '24:00:00'
----
sql:1:8: error: [INVALID_TYPED_LITERAL] '24:00:00' is not a valid TIME literal (SQLSTATE 42604)
    SELECT TIME '24:00:00'
           ^^^^^^^^^^^^^^^

SELECT CAST(NULL AS TIME(7))
----
sql:1:21: error: [UNSUPPORTED_TIME_PRECISION] a TIME has 0 to 6 digits after the point, not 7 (SQLSTATE 0A001)
    SELECT CAST(NULL AS TIME(7))
                        ^^^^^^^

SELECT s, try_cast(s AS TIME) AS t
FROM VALUES ('7'), (' 7:05 '), ('7:05:09.'), ('7:05:09Z'), ('2026-01-01 07:05:09'), ('7:60'), ('0:30 AM'), ('13:00 PM'), ('7:05 pm'), ('') v(s) ORDER BY s
----
s:string | t:time(6)
 | NULL
 7:05  | 07:05:00
0:30 AM | NULL
13:00 PM | NULL
2026-01-01 07:05:09 | NULL
7 | NULL
7:05 pm | 19:05:00
7:05:09. | 07:05:09
7:05:09Z | NULL
7:60 | NULL

SELECT CAST(s AS TIME(3))
FROM VALUES ('noon') v(s)
----
sql:1:8: error: [CAST_INVALID_INPUT] 'noon' is not a valid TIME(3) (SQLSTATE 22018)
    SELECT CAST(s AS TIME(3))
           ^^^^^^^^^^^^^^^^^^ use try_cast to get NULL

-- A cast between precisions cuts the fraction. One from text does not, though extract and + heed the precision.
SELECT t::TIME(2) AS cut, s::TIME(2) AS uncut, extract(SECOND FROM s::TIME(2)) AS second, s::TIME(2) + INTERVAL 1 HOUR AS later
FROM VALUES (TIME '01:02:03.456789', '01:02:03.456789') v(t, s)
----
cut:time(2) | uncut:time(2) | second:decimal(8,6) | later:time(2)
01:02:03.45 | 01:02:03.456789 | 3.450000 | 02:02:03.45

SELECT int(t) AS i, t::DECIMAL(7,2) AS d, try_cast(t AS SMALLINT) AS s, string(t) AS text, time(string(t)) AS back
FROM VALUES (TIME '12:34:56.789') v(t)
----
i:int | d:decimal(7,2) | s:smallint | text:string | back:time(6)
45296 | 45296.79 | NULL | 12:34:56.789 | 12:34:56.789

SELECT tinyint(t)
FROM VALUES (TIME '00:02:08') v(t)
----
sql:1:8: error: [CAST_OVERFLOW] 128.000000000 does not fit TINYINT (SQLSTATE 22003)
    SELECT tinyint(t)
           ^^^^^^^^^^ use try_cast to get NULL

SELECT CAST(TIME '01:00' AS DOUBLE)
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] cannot cast TIME(6) to DOUBLE (SQLSTATE 42K09)
    SELECT CAST(TIME '01:00' AS DOUBLE)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT TIME '01:00' = CAST(TIME '01:00' AS TIME(0))
----
sql:1:8: error: [DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES] the two sides of = have types that do not mix: TIME(6) and TIME(0) (SQLSTATE 42K09)
    SELECT TIME '01:00' = CAST(TIME '01:00' AS TIME(0))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT year(TIME '01:00')
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] argument 1 of year must be DATE, not TIME(6) (SQLSTATE 42K09)
    SELECT year(TIME '01:00')
           ^^^^^^^^^^^^^^^^^^

SELECT t, t < '12:00' AS morning, t IN ('9:30', '10:00') AS listed, hour(t) AS h, minute(t) AS m, second(t) AS s, date_part('sec', t) AS exact
FROM VALUES (TIME '09:30'), (TIME '23:59:59.999999'), (NULL) v(t) ORDER BY t DESC
----
t:time(6) | morning:boolean | listed:boolean | h:int | m:int | s:int | exact:decimal(8,6)
23:59:59.999999 | false | false | 23 | 59 | 59 | 59.999999
09:30:00 | true | true | 9 | 30 | 0 | 0.000000
NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT extract(DAY FROM TIME '01:00')
----
sql:1:8: error: [INVALID_EXTRACT_FIELD] a value of type TIME(6) has no field "DAY" (SQLSTATE 42601)
    SELECT extract(DAY FROM TIME '01:00')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT t + INTERVAL 90 MINUTES AS a, INTERVAL 1 SECOND + t AS b, t - INTERVAL '1:00' HOUR TO MINUTE AS c, t - '23:00' AS d, '23:00' - t AS e, t + NULL AS f, try_add(t, INTERVAL 14 HOURS) AS g, try_subtract(t, INTERVAL 10 HOURS) AS h
FROM VALUES (TIME '10:00'::TIME(0)) v(t)
----
a:time(0) | b:time(6) | c:time(0) | d:interval hour to second | e:interval hour to second | f:time(6) | g:time(0) | h:time(0)
11:30:00 | 10:00:01 | 09:00:00 | -0 13:00:00.000000000 | 0 13:00:00.000000000 | NULL | NULL | 00:00:00

SELECT t + INTERVAL 1 HOUR
FROM VALUES (TIME '23:00') v(t)
----
sql:1:8: error: [DATETIME_OVERFLOW] 23:00:00 plus INTERVAL '0 01:00:00' DAY TO SECOND is on another day (SQLSTATE 22008)
    SELECT t + INTERVAL 1 HOUR
           ^^^^^^^^^^^^^^^^^^^ try_add and try_subtract give NULL instead

SELECT t - INTERVAL 1 MICROSECOND
FROM VALUES (TIME '00:00') v(t)
----
sql:1:8: error: [DATETIME_OVERFLOW] 00:00:00 plus INTERVAL '-0 00:00:00.000001' DAY TO SECOND is on another day (SQLSTATE 22008)
    SELECT t - INTERVAL 1 MICROSECOND
           ^^^^^^^^^^^^^^^^^^^^^^^^^^ try_add and try_subtract give NULL instead

SELECT t + INTERVAL 200000 DAYS
FROM VALUES (TIME '00:00') v(t)
----
sql:1:8: error: [ARITHMETIC_OVERFLOW] the interval is too long to add to a TIME (SQLSTATE 22003)
    SELECT t + INTERVAL 200000 DAYS
           ^^^^^^^^^^^^^^^^^^^^^^^^

SELECT TIME '10:00' + INTERVAL 1 MONTH
----
sql:1:8: error: [DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES] the two sides of + have types that do not mix: TIME(6) and INTERVAL MONTH (SQLSTATE 42K09)
    SELECT TIME '10:00' + INTERVAL 1 MONTH
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT unit, time_trunc(unit, t) AS start, time_diff(unit, t, TIME '10:00') AS since
FROM VALUES ('hour'), ('Minute'), ('SECOND'), ('millisecond'), ('microsecond'), (NULL) u(unit), VALUES (TIME '12:34:56.789123') v(t) ORDER BY start
----
unit:string | start:time(6) | since:bigint
NULL | NULL | NULL
hour | 12:00:00 | -2
Minute | 12:34:00 | -154
SECOND | 12:34:56 | -9296
millisecond | 12:34:56.789 | -9296789
microsecond | 12:34:56.789123 | -9296789123

SELECT time_trunc('day', TIME '10:00')
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.TIME_UNIT] "day" is not a unit of a TIME (SQLSTATE 22023)
    SELECT time_trunc('day', TIME '10:00')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ give HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND

SELECT time_diff('hour', '10:00', TIME '11:00')
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 2 of time_diff must be TIME, not STRING (SQLSTATE 42K09)
    SELECT time_diff('hour', '10:00', TIME '11:00')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT make_time(h, 2, 3.5) AS t
FROM VALUES (0), (23), (NULL) v(h) ORDER BY h
----
t:time(6)
NULL
00:02:03.5
23:02:03.5

SELECT make_time(1, 2, 60)
----
sql:1:8: error: [DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION] there is no hour 1, minute 2 and second 60 in a day (SQLSTATE 22023)
    SELECT make_time(1, 2, 60)
           ^^^^^^^^^^^^^^^^^^^

SELECT s, f, try_to_time(s, f) AS t
FROM VALUES ('3.04 PM', 'h.mm a'), ('2026-01-02 03', 'yyyy-MM-dd HH'), ('03:04 +01', 'HH:mm X'), ('24', 'HH'), ('1', 'invalid'), ('5', NULL) v(s, f) ORDER BY s
----
s:string | f:string | t:time(6)
03:04 +01 | HH:mm X | 03:04:00
1 | invalid | NULL
2026-01-02 03 | yyyy-MM-dd HH | 03:00:00
24 | HH | NULL
3.04 PM | h.mm a | 15:04:00
5 | NULL | NULL

SELECT to_time('7:05') AS a, try_to_time('7') AS b
----
a:time(6) | b:time(6)
07:05:00 | NULL

SELECT to_time('13-60', 'HH-mm')
----
sql:1:8: error: [CANNOT_PARSE_TIME] "13-60" is not a time of the form "HH-mm" (SQLSTATE 22010)
    SELECT to_time('13-60', 'HH-mm')
           ^^^^^^^^^^^^^^^^^^^^^^^^^ try_to_time gives NULL instead

SELECT to_time(705)
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of to_time must be STRING, not INT (SQLSTATE 42K09)
    SELECT to_time(705)
           ^^^^^^^^^^^^

SELECT make_timestamp_ntz(d, t) AS local, make_timestamp(d, t, 'Asia/Tokyo') = TIMESTAMP '2026-03-01 01:02:03.5+09:00' AS zoned, string(make_timestamp_ltz(d, t)) AS session, try_make_timestamp_ntz(DATE '999999-01-01', t) AS far
FROM VALUES (DATE '2026-03-01', TIME '01:02:03.5') v(d, t)
----
local:timestamp_ntz | zoned:boolean | session:string | far:timestamp_ntz
2026-03-01 01:02:03.5 | true | 2026-03-01 01:02:03.5 | NULL

SELECT make_timestamp('2026-03-01', TIME '01:00')
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of make_timestamp must be DATE, not STRING (SQLSTATE 42K09)
    SELECT make_timestamp('2026-03-01', TIME '01:00')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT typeof(current_time) AS a, typeof(current_time(1 + 1)) AS b, make_timestamp_ntz(current_date, current_time) = localtimestamp() AS same, extract(SECOND FROM current_time(0)::TIME(6)) % 1 AS fraction
----
a:string | b:string | same:boolean | fraction:decimal(7,6)
time(6) | time(2) | true | 0.000000

SELECT current_time(7)
----
sql:1:8: error: [DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE] the precision of current_time must be from 0 to 6, not 7 (SQLSTATE 42K09)
    SELECT current_time(7)
           ^^^^^^^^^^^^^^^

SELECT hash(t) AS murmur, xxhash64(t) AS xx
FROM VALUES (TIME '00:00:01') v(t)
----
murmur:int | xx:bigint
906109959 | -2686906837814245204

SELECT time_trunc('hour', t) AS hour, min(t) AS first, max(t) AS last, count(DISTINCT t) AS n, sort_array(collect_list(t)) AS times
FROM VALUES (TIME '09:10'), (TIME '09:50'), (TIME '09:10'), (TIME '17:00:00.5') v(t) GROUP BY 1 ORDER BY 1
----
hour:time(6) | first:time(6) | last:time(6) | n:bigint | times:array<time(6)>
09:00:00 | 09:10:00 | 09:50:00 | 2 | [09:10:00,09:10:00,09:50:00]
17:00:00 | 17:00:00.5 | 17:00:00.5 | 1 | [17:00:00.5]

SELECT t, name
FROM VALUES (TIME '06:30'), (TIME '14:00') v(t) JOIN VALUES ('early', TIME '06:00', TIME '14:00'), ('late', TIME '14:00', TIME '22:00') s(name, starts, ends) ON t >= starts AND t < ends ORDER BY t
----
t:time(6) | name:string
06:30:00 | early
14:00:00 | late

SELECT sum(TIME '01:00')
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of sum must be a number or an interval, not TIME(6) (SQLSTATE 42K09)
    SELECT sum(TIME '01:00')
           ^^^^^^^^^^^^^^^^^

-- Spark has no TIME in JSON and CSV.
SELECT to_json(struct(t)) AS j, to_csv(struct(t)) AS c, from_json('{"t":"7:05"}', 't TIME').t AS read, from_csv('noon', 't TIME').t AS bad
FROM VALUES (TIME '01:02:03.5') v(t)
----
j:string | c:string | read:time(6) | bad:time(6)
{"t":"01:02:03.5"} | 01:02:03.5 | 07:05:00 | NULL
