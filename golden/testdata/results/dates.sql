CREATE TEMPORARY VIEW days AS SELECT CAST(s AS DATE) AS d
FROM VALUES ('2024-02-29'), ('2021-01-03'), ('2019-12-30'), ('1582-10-10'), ('-0044-03-15'), ('12345-06-07'), (NULL) AS t(s)

SELECT d, year(d), quarter(d), month(d), day(d), dayofyear(d), dayofweek(d), weekday(d), weekofyear(d), dayname(d),
  monthname(d)
FROM days ORDER BY d
----
d:date | year(d):int | quarter(d):int | month(d):int | day(d):int | dayofyear(d):int | dayofweek(d):int | weekday(d):int | weekofyear(d):int | dayname(d):string | monthname(d):string
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
-0044-03-15 | -44 | 1 | 3 | 15 | 75 | 5 | 3 | 11 | Thu | Mar
1582-10-10 | 1582 | 4 | 10 | 10 | 283 | 1 | 6 | 40 | Sun | Oct
2019-12-30 | 2019 | 4 | 12 | 30 | 364 | 2 | 0 | 1 | Mon | Dec
2021-01-03 | 2021 | 1 | 1 | 3 | 3 | 1 | 6 | 53 | Sun | Jan
2024-02-29 | 2024 | 1 | 2 | 29 | 60 | 5 | 3 | 9 | Thu | Feb
+12345-06-07 | 12345 | 2 | 6 | 7 | 158 | 5 | 3 | 23 | Thu | Jun

SELECT extract(YEAROFWEEK FROM d), extract(DOW_ISO FROM d), date_part('qtr', d), datepart('Doy', d), extract(SECOND FROM d)
FROM days ORDER BY d
----
extract(YEAROFWEEK FROM d):int | extract(DOW_ISO FROM d):int | date_part(qtr, d):int | datepart(Doy, d):int | extract(SECOND FROM d):decimal(8,6)
NULL | NULL | NULL | NULL | NULL
-44 | 4 | 1 | 75 | 0.000000
1582 | 7 | 4 | 283 | 0.000000
2020 | 1 | 4 | 364 | 0.000000
2020 | 7 | 1 | 3 | 0.000000
2024 | 4 | 1 | 60 | 0.000000
12345 | 4 | 2 | 158 | 0.000000

SELECT last_day(d), next_day(d, 'th'), add_months(d, -12), trunc(d, 'week'), trunc(d, 'Quarter'), trunc(d, 'yy'),
  trunc(d, 'day')
FROM days ORDER BY d
----
last_day(d):date | next_day(d, th):date | add_months(d, -12):date | trunc(d, week):date | trunc(d, Quarter):date | trunc(d, yy):date | trunc(d, day):date
NULL | NULL | NULL | NULL | NULL | NULL | NULL
-0044-03-31 | -0044-03-22 | -0045-03-15 | -0044-03-12 | -0044-01-01 | -0044-01-01 | NULL
1582-10-31 | 1582-10-14 | 1581-10-10 | 1582-10-04 | 1582-10-01 | 1582-01-01 | NULL
2019-12-31 | 2020-01-02 | 2018-12-30 | 2019-12-30 | 2019-10-01 | 2019-01-01 | NULL
2021-01-31 | 2021-01-07 | 2020-01-03 | 2020-12-28 | 2021-01-01 | 2021-01-01 | NULL
2024-02-29 | 2024-03-07 | 2023-02-28 | 2024-02-26 | 2024-01-01 | 2024-01-01 | NULL
+12345-06-30 | +12345-06-14 | +12344-06-07 | +12345-06-04 | +12345-04-01 | +12345-01-01 | NULL

SELECT d + 1, d - INTERVAL 90 DAYS, d + INTERVAL '1-1' YEAR TO MONTH, d + INTERVAL 1 HOUR, d - DATE '2000-01-01',
  d + make_interval(0, 1, 1)
FROM days ORDER BY d
----
(d + 1):date | (d - INTERVAL '90' DAY):date | (d + INTERVAL '1-1' YEAR TO MONTH):date | (d + INTERVAL '01' HOUR):timestamp | (d - DATE '2000-01-01'):interval day | (d + make_interval(0, 1, 1)):date
NULL | NULL | NULL | NULL | NULL | NULL
-0044-03-16 | -0045-12-16 | -0043-04-15 | -0044-03-15 01:00:00 | -746482 00:00:00.000000000 | -0044-04-22
1582-10-11 | 1582-07-12 | 1583-11-10 | 1582-10-10 01:00:00 | -152389 00:00:00.000000000 | 1582-11-17
2019-12-31 | 2019-10-01 | 2021-01-30 | 2019-12-30 01:00:00 | 7303 00:00:00.000000000 | 2020-02-06
2021-01-04 | 2020-10-05 | 2022-02-03 | 2021-01-03 01:00:00 | 7673 00:00:00.000000000 | 2021-02-10
2024-03-01 | 2023-12-01 | 2025-03-29 | 2024-02-29 01:00:00 | 8825 00:00:00.000000000 | 2024-04-05
+12345-06-08 | +12345-03-09 | +12346-07-07 | +12345-06-07 01:00:00 | 3778591 00:00:00.000000000 | +12345-07-14

SELECT datediff(d, '2000-01-01'), date_from_unix_date(unix_date(d)), months_between(d, '2000-01-31'),
  months_between(d, '2000-01-31 06:00:00', false)
FROM days ORDER BY d
----
datediff(d, 2000-01-01):int | date_from_unix_date(unix_date(d)):date | months_between(d, 2000-01-31):double | months_between(d, 2000-01-31 06:00:00, false):double
NULL | NULL | NULL | NULL
-746482 | -0044-03-15 | -24526.51612903 | -24526.524193548386
-152389 | 1582-10-10 | -5007.67741935 | -5007.685483870968
7303 | 2019-12-30 | 238.96774194 | 238.95967741935485
7673 | 2021-01-03 | 251.09677419 | 251.08870967741936
8825 | 2024-02-29 | 289.0 | 289.0
3778591 | +12345-06-07 | 124144.22580645 | 124144.21774193548

SELECT s, try_cast(s AS DATE), try_cast(s AS TIMESTAMP), try_cast(s AS TIMESTAMP_NTZ)
FROM VALUES ('2020'), ('2020-3'), (' 2020-3-4 '), ('2020-03-04T'), ('2020-03-04 noon'), ('2020-03 1'), ('2020-02-30'),
  ('20-03-04'), ('+002020-03-04'), ('0002020-03-04'), ('2020-03-04 5'), ('2020-03-04 5:6Z'), ('2020-03-04T5:6:7.'),
  ('2020-03-04 05:06:07.123456789'), ('2020-03-04 24:00:00'), ('2020-03-04 05:06:07 -8:0'),
  ('2020-03-04 05:06:07.5Europe/Paris'), ('2020-03-04 05:06:07 Mars'), ('today'), ('') AS t(s) ORDER BY s
----
s:string | s:date | s:timestamp | s:timestamp_ntz
 | NULL | NULL | NULL
 2020-3-4  | 2020-03-04 | 2020-03-04 00:00:00 | 2020-03-04 00:00:00
+002020-03-04 | 2020-03-04 | 2020-03-04 00:00:00 | 2020-03-04 00:00:00
0002020-03-04 | 2020-03-04 | NULL | NULL
20-03-04 | NULL | NULL | NULL
2020 | 2020-01-01 | 2020-01-01 00:00:00 | 2020-01-01 00:00:00
2020-02-30 | NULL | NULL | NULL
2020-03 1 | NULL | NULL | NULL
2020-03-04 05:06:07 -8:0 | 2020-03-04 | 2020-03-04 13:06:07 | 2020-03-04 05:06:07
2020-03-04 05:06:07 Mars | 2020-03-04 | NULL | NULL
2020-03-04 05:06:07.123456789 | 2020-03-04 | 2020-03-04 05:06:07.123456 | 2020-03-04 05:06:07.123456
2020-03-04 05:06:07.5Europe/Paris | 2020-03-04 | 2020-03-04 04:06:07.5 | 2020-03-04 05:06:07.5
2020-03-04 24:00:00 | 2020-03-04 | NULL | NULL
2020-03-04 5 | 2020-03-04 | 2020-03-04 05:00:00 | 2020-03-04 05:00:00
2020-03-04 5:6Z | 2020-03-04 | NULL | NULL
2020-03-04 noon | 2020-03-04 | NULL | NULL
2020-03-04T | 2020-03-04 | NULL | NULL
2020-03-04T5:6:7. | 2020-03-04 | 2020-03-04 05:06:07 | 2020-03-04 05:06:07
2020-3 | 2020-03-01 | 2020-03-01 00:00:00 | 2020-03-01 00:00:00
today | NULL | NULL | NULL

SELECT DATE 'epoch', TIMESTAMP 'epoch', DATE 'tomorrow' - DATE 'yesterday', CAST('today' AS DATE) = current_date,
  curdate() = to_date(localtimestamp())
----
DATE 'epoch':date | TIMESTAMP 'epoch':timestamp | (DATE 'tomorrow' - DATE 'yesterday'):interval day | (CAST(today AS DATE) = current_date()):boolean | (curdate() = to_date(localtimestamp())):boolean
1970-01-01 | 1970-01-01 00:00:00 | 2 00:00:00.000000000 | true | true

SELECT make_date(2024, 2, 29), make_timestamp(2016, 12, 31, 23, 59, 60), make_timestamp_ltz(2020, 7, 1, 12, 0, 1.5, 'CET'),
  try_make_timestamp_ntz(2023, 2, 29, 0, 0, 0)
----
make_date(2024, 2, 29):date | make_timestamp(2016, 12, 31, 23, 59, 60):timestamp | make_timestamp_ltz(2020, 7, 1, 12, 0, 1.5, CET):timestamp | try_make_timestamp_ntz(2023, 2, 29, 0, 0, 0):timestamp_ntz
2024-02-29 | 2017-01-01 00:00:00 | 2020-07-01 10:00:01.5 | NULL

SELECT timestamp_seconds(-1.5), timestamp_seconds(1.25D), timestamp_seconds(double('NaN')), timestamp_millis(-1),
  unix_seconds(timestamp_micros(-1)), unix_timestamp(timestamp_micros(-1))
----
timestamp_seconds(-1.5):timestamp | timestamp_seconds(1.25):timestamp | timestamp_seconds(NaN):timestamp | timestamp_millis(-1):timestamp | unix_seconds(timestamp_micros(-1)):bigint | unix_timestamp(timestamp_micros(-1)):bigint
1969-12-31 23:59:58.5 | 1970-01-01 00:00:01.25 | NULL | 1969-12-31 23:59:59.999 | -1 | 0

SELECT timestampadd(QUARTER, 1, TIMESTAMP '2023-11-30 10:00:00'), dateadd(MILLISECOND, -1, TIMESTAMP_NTZ '2024-01-01'),
  timestampadd(WEEK, 2, DATE '2024-02-20')
----
timestampadd(QUARTER, 1, TIMESTAMP '2023-11-30 10:00:00'):timestamp | timestampadd(MILLISECOND, -1, TIMESTAMP_NTZ '2024-01-01 00:00:00'):timestamp_ntz | timestampadd(WEEK, 2, DATE '2024-02-20'):timestamp
2024-02-29 10:00:00 | 2023-12-31 23:59:59.999 | 2024-03-05 00:00:00

SELECT timestampdiff(MONTH, a, b), timestampdiff(DAY, a, b), timestampdiff(HOUR, b, a), datediff(MICROSECOND, a, b)
FROM VALUES (TIMESTAMP '2024-01-31 12:00:00', TIMESTAMP '2024-03-31 11:59:59.9'),
  (TIMESTAMP '2024-01-31 12:00:00', TIMESTAMP '2024-03-31 12:00:00'),
  (TIMESTAMP '2024-01-31 12:00:00', TIMESTAMP '2022-01-31 12:00:01') AS t(a, b) ORDER BY b
----
timestampdiff(MONTH, a, b):bigint | timestampdiff(DAY, a, b):bigint | timestampdiff(HOUR, b, a):bigint | timestampdiff(MICROSECOND, a, b):bigint
-23 | -729 | 17519 | -63071999000000
1 | 59 | -1439 | 5183999900000
2 | 60 | -1440 | 5184000000000

SELECT unit, date_trunc(unit, TIMESTAMP '1969-08-14 13:14:15.161718')
FROM VALUES ('YEAR'), ('quarter'), ('mm'), ('week'), ('DD'), ('hour'), ('minute'), ('second'), ('millisecond'),
  ('microsecond'), ('decade') AS t(unit) ORDER BY unit
----
unit:string | date_trunc(unit, TIMESTAMP '1969-08-14 13:14:15.161718'):timestamp
DD | 1969-08-14 00:00:00
YEAR | 1969-01-01 00:00:00
decade | NULL
hour | 1969-08-14 13:00:00
microsecond | 1969-08-14 13:14:15.161718
millisecond | 1969-08-14 13:14:15.161
minute | 1969-08-14 13:14:00
mm | 1969-08-01 00:00:00
quarter | 1969-07-01 00:00:00
second | 1969-08-14 13:14:15
week | 1969-08-11 00:00:00

SELECT make_date(2023, 2, 29)
----
sql:1:8: error: [DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION] there is no day 29 in month 2 of year 2023 (SQLSTATE 22023)
    SELECT make_date(2023, 2, 29)
           ^^^^^^^^^^^^^^^^^^^^^^

SELECT make_timestamp(2020, 1, 1, 0, 0, 60.5)
----
sql:1:8: error: [INVALID_FRACTION_OF_SECOND] second 60 cannot have a fraction (SQLSTATE 22023)
    SELECT make_timestamp(2020, 1, 1, 0, 0, 60.5)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT next_day(DATE '2020-01-01', 'someday')
----
sql:1:8: error: [ILLEGAL_DAY_OF_WEEK] "someday" is not a day of the week (SQLSTATE 22009)
    SELECT next_day(DATE '2020-01-01', 'someday')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT date_add(DATE '2020-01-01', 2L)
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 2 of date_add must be INT, SMALLINT or TINYINT, not BIGINT (SQLSTATE 42K09)
    SELECT date_add(DATE '2020-01-01', 2L)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT unix_millis('2020-01-01')
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of unix_millis must be TIMESTAMP, not STRING (SQLSTATE 42K09)
    SELECT unix_millis('2020-01-01')
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT extract(CENTURY FROM DATE '2020-01-01')
----
sql:1:8: error: [INVALID_EXTRACT_FIELD] a value of type DATE has no field "CENTURY" (SQLSTATE 42601)
    SELECT extract(CENTURY FROM DATE '2020-01-01')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT timestampadd(YEAR, 300000, TIMESTAMP '2020-01-01')
----
sql:1:8: error: [DATETIME_OVERFLOW] the result is beyond the range of a timestamp (SQLSTATE 22008)
    SELECT timestampadd(YEAR, 300000, TIMESTAMP '2020-01-01')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT DATE '2020-01-01' + make_interval(0, 0, 0, 0, 1)
----
sql:1:8: error: [INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION] cannot add hours, minutes or seconds to a date (SQLSTATE 22006)
    SELECT DATE '2020-01-01' + make_interval(0, 0, 0, 0, 1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ cast the date to a timestamp
