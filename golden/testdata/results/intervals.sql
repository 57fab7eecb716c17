SELECT i, CAST(i AS STRING), -i, abs(i), signum(i), extract(DAY FROM i), extract(HOUR FROM i), extract(MINUTE FROM i),
  extract(SECOND FROM i)
FROM VALUES (INTERVAL '-1 02:03:04.5' DAY TO SECOND), (make_dt_interval(0, 49, 0, 0.000001)) AS t(i) ORDER BY i
----
i:interval day to second | i:string | (- i):interval day to second | abs(i):interval day to second | SIGNUM(i):double | extract(DAY FROM i):int | extract(HOUR FROM i):tinyint | extract(MINUTE FROM i):tinyint | extract(SECOND FROM i):decimal(8,6)
-1 02:03:04.500000000 | INTERVAL '-1 02:03:04.5' DAY TO SECOND | 1 02:03:04.500000000 | 1 02:03:04.500000000 | -1.0 | -1 | -2 | -3 | -4.500000
2 01:00:00.000001000 | INTERVAL '2 01:00:00.000001' DAY TO SECOND | -2 01:00:00.000001000 | 2 01:00:00.000001000 | 1.0 | 2 | 1 | 0 | 0.000001

SELECT i, CAST(i AS STRING), i + INTERVAL 1 YEAR, i div INTERVAL 2 MONTHS, extract(YEAR FROM i), extract(MONTH FROM i)
FROM VALUES (INTERVAL '-1-3' YEAR TO MONTH), (make_ym_interval(2, 13)) AS t(i) ORDER BY i
----
i:interval year to month | i:string | (i + INTERVAL '1' YEAR):interval year to month | (i div INTERVAL '2' MONTH):bigint | extract(YEAR FROM i):int | extract(MONTH FROM i):tinyint
-1-3 | INTERVAL '-1-3' YEAR TO MONTH | -0-3 | -7 | -1 | -3
3-1 | INTERVAL '3-1' YEAR TO MONTH | 4-1 | 18 | 3 | 1

SELECT i * 3, i * 0.5, i * 0.5D, i / 2, i / -2, i / 0.4, i / 2D, i / 7
FROM VALUES (INTERVAL 5 MONTHS), (INTERVAL -5 MONTHS) AS t(i) ORDER BY i
----
(i * 3):interval year to month | (i * 0.5):interval year to month | (i * 0.5):interval year to month | (i / 2):interval year to month | (i / -2):interval year to month | (i / 0.4):interval year to month | (i / 2.0):interval year to month | (i / 7):interval year to month
-1-3 | -0-3 | -0-3 | -0-3 | 0-3 | -1-1 | -0-3 | -0-1
1-3 | 0-3 | 0-3 | 0-3 | -0-3 | 1-1 | 0-3 | 0-1

SELECT INTERVAL '0.000003' SECOND / 2, INTERVAL 1 DAY * 1.000000000001, '2' * INTERVAL 1 HOUR,
  INTERVAL 1 HOUR - INTERVAL 61 MINUTES, try_divide(INTERVAL 1 DAY, 0), try_multiply(INTERVAL 1 DAY, 1E30)
----
(INTERVAL '00.000003' SECOND / 2):interval day to second | (INTERVAL '1' DAY * 1.000000000001):interval day to second | (2 * INTERVAL '01' HOUR):interval day to second | (INTERVAL '01' HOUR - INTERVAL '61' MINUTE):interval hour to minute | try_divide(INTERVAL '1' DAY, 0):interval day to second | try_multiply(INTERVAL '1' DAY, 1.0E30):interval day to second
0 00:00:00.000002000 | 1 00:00:00.000000000 | 0 02:00:00.000000000 | -0 00:01:00.000000000 | NULL | NULL

SELECT i, -i, i + i, i * 1.5, i / 4, extract(YEAR FROM i), extract(DAY FROM i), extract(HOUR FROM i), extract(SECOND FROM i)
FROM VALUES (make_interval(1, 3, 1, 2, 25, 6, 7.08)) AS t(i)
----
i:interval | (- i):interval | (i + i):interval | (i * 1.5):interval | (i / 4):interval | extract(YEAR FROM i):int | extract(DAY FROM i):int | extract(HOUR FROM i):tinyint | extract(SECOND FROM i):decimal(8,6)
1 years 3 months 9 days 25 hours 6 minutes 7.08 seconds | -1 years -3 months -9 days -25 hours -6 minutes -7.08 seconds | 2 years 6 months 18 days 50 hours 12 minutes 14.16 seconds | 1 years 10 months 13 days 49 hours 39 minutes 10.62 seconds | 3 months 2 days 12 hours 16 minutes 31.77 seconds | 1 | 10 | 1 | 7.080000

SELECT s, try_cast(s AS INTERVAL HOUR TO SECOND), try_cast(s AS INTERVAL YEAR TO MONTH), try_cast(s AS INTERVAL SECOND)
FROM VALUES ('100:2:3.25'), ('-1:60:00'), ('1:02'), (' +1-11 '), ('1-12'), ('75.5'), ('178956970-8'), ('-178956970-8'),
  ("interval -'-1:2:3' hour to second"), ("INTERVAL '1' DAY") AS t(s) ORDER BY s
----
s:string | s:interval hour to second | s:interval year to month | s:interval second
 +1-11  | NULL | 1-11 | NULL
-178956970-8 | NULL | -178956970-8 | NULL
-1:60:00 | NULL | NULL | NULL
1-12 | NULL | NULL | NULL
100:2:3.25 | 4 04:02:03.250000000 | NULL | NULL
178956970-8 | NULL | NULL | NULL
1:02 | NULL | NULL | NULL
75.5 | NULL | NULL | 0 00:01:15.500000000
INTERVAL '1' DAY | NULL | NULL | NULL
interval -'-1:2:3' hour to second | 0 01:02:03.000000000 | NULL | NULL

SELECT s, CAST(s AS INTERVAL)
FROM VALUES ('interval 1 Year - 2 weeks'), ('.5 seconds 3 milliseconds'), ('-90 minutes'), ('1.5 days'), ('1 quarter'),
  ('1day'), ('0 days'), ('') AS t(s) ORDER BY s
----
s:string | s:interval
 | NULL
-90 minutes | -1 hours -30 minutes
.5 seconds 3 milliseconds | 0.503 seconds
0 days | 0 seconds
1 quarter | NULL
1.5 days | NULL
1day | NULL
interval 1 Year - 2 weeks | 1 years -14 days

SELECT INTERVAL 1 DAY / 0
----
sql:1:8: error: [INTERVAL_DIVIDED_BY_ZERO] an interval is divided by zero (SQLSTATE 22012)
    SELECT INTERVAL 1 DAY / 0
           ^^^^^^^^^^^^^^^^^^ try_divide gives NULL instead

SELECT INTERVAL '2147483647' MONTH + INTERVAL 1 MONTH
----
sql:1:8: error: [INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION] the result is too long for an interval (SQLSTATE 22015)
    SELECT INTERVAL '2147483647' MONTH + INTERVAL 1 MONTH
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT make_dt_interval(200000000)
----
sql:1:8: error: [INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION] the result is too long for an interval (SQLSTATE 22015)
    SELECT make_dt_interval(200000000)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT extract(DAY FROM INTERVAL 25 HOURS)
----
sql:1:8: error: [INVALID_EXTRACT_FIELD] a value of type INTERVAL HOUR has no field "DAY" (SQLSTATE 42601)
    SELECT extract(DAY FROM INTERVAL 25 HOURS)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT INTERVAL '1 24' DAY TO HOUR
----
sql:1:8: error: [INVALID_INTERVAL_FORMAT.INTERVAL_PARSING] cannot read "1 24" as an interval: a field is out of range for INTERVAL DAY TO HOUR (SQLSTATE 22006)
    SELECT INTERVAL '1 24' DAY TO HOUR
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^
