SELECT from_utc_timestamp('2021-07-01', 'Asia/Kathmandu'), to_utc_timestamp('2021-03-14 02:30:00', 'PST'),
  convert_timezone('Europe/Berlin', 'GMT-3', TIMESTAMP_NTZ '2021-10-31 02:30:00')
----
from_utc_timestamp(2021-07-01, Asia/Kathmandu):timestamp | to_utc_timestamp(2021-03-14 02:30:00, PST):timestamp | convert_timezone(Europe/Berlin, GMT-3, TIMESTAMP_NTZ '2021-10-31 02:30:00'):timestamp_ntz
2021-07-01 05:45:00 | 2021-03-14 10:30:00 | 2021-10-30 21:30:00

SELECT from_utc_timestamp('2021-07-01', 'Nowhere/City')
----
sql:1:8: error: [INVALID_TIMEZONE] "Nowhere/City" is not a time zone (SQLSTATE 22009)
    SELECT from_utc_timestamp('2021-07-01', 'Nowhere/City')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ give a region such as America/Los_Angeles, or an offset from -18:00 to +18:00

SET TIME ZONE 'America/Los_Angeles'
----
key:string | value:string
spark.sql.session.timeZone | America/Los_Angeles

CREATE TEMPORARY VIEW moments AS SELECT CAST(s AS TIMESTAMP) AS t
FROM VALUES ('1800-01-01 00:00:00'), ('2021-03-13 02:30:00'), ('2021-03-14 02:30:00'), ('2021-11-06 01:30:00'),
  ('2021-11-07 01:30:00'), ('2021-11-07 01:30:00-08:00'), ('2021-11-08 01:30:00'), ('2500-07-01 00:00:00') AS v(s)

SELECT current_timezone(), TIMESTAMP 'epoch', from_unixtime(0), unix_timestamp(DATE '1970-01-01'),
  unix_timestamp(TIMESTAMP_NTZ '1970-01-01')
----
current_timezone():string | TIMESTAMP 'epoch':timestamp | from_unixtime(0):string | unix_timestamp(DATE '1970-01-01'):bigint | unix_timestamp(TIMESTAMP_NTZ '1970-01-01 00:00:00'):bigint
America/Los_Angeles | 1969-12-31 16:00:00 | 1969-12-31 16:00:00 | 28800 | 0

SELECT t, unix_seconds(t), hour(t), minute(t), to_date(t), date_format(t, 'z zzzz XXXXX VV') FROM moments ORDER BY t
----
t:timestamp | unix_seconds(t):bigint | hour(t):int | minute(t):int | to_date(t):date | date_format(t, z zzzz XXXXX VV):string
1800-01-01 00:00:00 | -5364634022 | 0 | 0 | 1800-01-01 | PST Pacific Standard Time -07:52:58 America/Los_Angeles
2021-03-13 02:30:00 | 1615631400 | 2 | 30 | 2021-03-13 | PST Pacific Standard Time -08:00 America/Los_Angeles
2021-03-14 03:30:00 | 1615717800 | 3 | 30 | 2021-03-14 | PDT Pacific Daylight Time -07:00 America/Los_Angeles
2021-11-06 01:30:00 | 1636187400 | 1 | 30 | 2021-11-06 | PDT Pacific Daylight Time -07:00 America/Los_Angeles
2021-11-07 01:30:00 | 1636273800 | 1 | 30 | 2021-11-07 | PDT Pacific Daylight Time -07:00 America/Los_Angeles
2021-11-07 01:30:00 | 1636277400 | 1 | 30 | 2021-11-07 | PST Pacific Standard Time -08:00 America/Los_Angeles
2021-11-08 01:30:00 | 1636363800 | 1 | 30 | 2021-11-08 | PST Pacific Standard Time -08:00 America/Los_Angeles
2500-07-01 00:00:00 | 16740889200 | 0 | 0 | 2500-07-01 | PDT Pacific Daylight Time -07:00 America/Los_Angeles

SELECT unix_seconds(t + INTERVAL 1 DAY), unix_seconds(t - INTERVAL 24 HOURS),
  unix_seconds(t + make_interval(0, 0, 0, 0, 24)), unix_seconds(t + INTERVAL 8 MONTHS)
FROM moments ORDER BY t
----
unix_seconds((t + INTERVAL '1' DAY)):bigint | unix_seconds((t - INTERVAL '24' HOUR)):bigint | unix_seconds((t + make_interval(0, 0, 0, 0, 24))):bigint | unix_seconds((t + INTERVAL '8' MONTH)):bigint
-5364547622 | -5364720422 | -5364547622 | -5343638822
1615717800 | 1615545000 | 1615717800 | 1636799400
1615804200 | 1615635000 | 1615804200 | 1636889400
1636273800 | 1636101000 | 1636273800 | 1657096200
1636363800 | 1636187400 | 1636360200 | 1657182600
1636363800 | 1636187400 | 1636363800 | 1657182600
1636450200 | 1636277400 | 1636450200 | 1657269000
16740975600 | 16740802800 | 16740975600 | 16761888000

SELECT unix_seconds(date_trunc('hour', t)), unix_seconds(date_trunc('minute', t)), unix_seconds(date_trunc('day', t)),
  date_trunc('week', t)
FROM moments ORDER BY t
----
unix_seconds(date_trunc(hour, t)):bigint | unix_seconds(date_trunc(minute, t)):bigint | unix_seconds(date_trunc(day, t)):bigint | date_trunc(week, t):timestamp
-5364634022 | -5364634022 | -5364634022 | 1799-12-30 00:00:00
1615629600 | 1615631400 | 1615622400 | 2021-03-08 00:00:00
1615716000 | 1615717800 | 1615708800 | 2021-03-08 00:00:00
1636185600 | 1636187400 | 1636182000 | 2021-11-01 00:00:00
1636272000 | 1636273800 | 1636268400 | 2021-11-01 00:00:00
1636275600 | 1636277400 | 1636268400 | 2021-11-01 00:00:00
1636362000 | 1636363800 | 1636358400 | 2021-11-08 00:00:00
16740889200 | 16740889200 | 16740889200 | 2500-06-28 00:00:00

SELECT t - TIMESTAMP '2021-03-01', timestampdiff(HOUR, TIMESTAMP '2021-03-01', t), months_between(t, '2021-03-01')
FROM moments ORDER BY t
----
(t - TIMESTAMP '2021-03-01'):interval day to second | timestampdiff(HOUR, TIMESTAMP '2021-03-01', t):bigint | months_between(t, 2021-03-01):double
-80778 00:00:00.000000000 | -1938672 | -2654.0
12 02:30:00.000000000 | 290 | 0.39045699
13 03:30:00.000000000 | 315 | 0.42271505
250 01:30:00.000000000 | 6001 | 8.16330645
251 01:30:00.000000000 | 6025 | 8.19556452
251 01:30:00.000000000 | 6025 | 8.1969086
252 01:30:00.000000000 | 6049 | 8.22782258
175073 00:00:00.000000000 | 4201752 | 5752.0

SELECT unix_seconds(timestampadd(HOUR, 24, t)), unix_seconds(timestampadd(MINUTE, 1500, t)),
  unix_seconds(timestampadd(SECOND, -90000, t)), unix_seconds(timestampadd(MICROSECOND, 90000000000, t)),
  unix_seconds(timestampadd(DAY, 1, t))
FROM moments ORDER BY t
----
unix_seconds(timestampadd(HOUR, 24, t)):bigint | unix_seconds(timestampadd(MINUTE, 1500, t)):bigint | unix_seconds(timestampadd(SECOND, -90000, t)):bigint | unix_seconds(timestampadd(MICROSECOND, 90000000000, t)):bigint | unix_seconds(timestampadd(DAY, 1, t)):bigint
-5364547622 | -5364544022 | -5364724022 | -5364544022 | -5364547622
1615717800 | 1615721400 | 1615541400 | 1615721400 | 1615717800
1615804200 | 1615807800 | 1615627800 | 1615807800 | 1615804200
1636273800 | 1636277400 | 1636097400 | 1636277400 | 1636273800
1636360200 | 1636363800 | 1636183800 | 1636363800 | 1636363800
1636363800 | 1636367400 | 1636187400 | 1636367400 | 1636363800
1636450200 | 1636453800 | 1636273800 | 1636453800 | 1636450200
16740975600 | 16740979200 | 16740799200 | 16740979200 | 16740975600

SELECT to_date('2021-01-01 02:00 +00:00', 'yyyy-MM-dd HH:mm XXX'), make_timestamp(2021, 3, 14, 2, 30, 0),
  convert_timezone('UTC', TIMESTAMP_NTZ '2021-01-01'), unix_seconds(make_timestamp(2021, 11, 7, 1, 59, 60))
----
to_date(2021-01-01 02:00 +00:00, yyyy-MM-dd HH:mm XXX):date | make_timestamp(2021, 3, 14, 2, 30, 0):timestamp | convert_timezone(UTC, TIMESTAMP_NTZ '2021-01-01 00:00:00'):timestamp_ntz | unix_seconds(make_timestamp(2021, 11, 7, 1, 59, 60)):bigint
2020-12-31 | 2021-03-14 03:30:00 | 2021-01-01 08:00:00 | 1636279200

SET TIME ZONE 'America/Sao_Paulo'
----
key:string | value:string
spark.sql.session.timeZone | America/Sao_Paulo

SELECT CAST(DATE '2018-11-04' AS TIMESTAMP), hour(DATE '2018-11-04'), date_trunc('day', TIMESTAMP '2018-11-04 12:00:00'),
  DATE '2018-11-03' + INTERVAL 1 DAY, DATE '2018-11-04' + INTERVAL 1 HOUR
----
CAST(DATE '2018-11-04' AS TIMESTAMP):timestamp | hour(DATE '2018-11-04'):int | date_trunc(day, TIMESTAMP '2018-11-04 12:00:00'):timestamp | (DATE '2018-11-03' + INTERVAL '1' DAY):date | (DATE '2018-11-04' + INTERVAL '01' HOUR):timestamp
2018-11-04 01:00:00 | 1 | 2018-11-04 01:00:00 | 2018-11-04 | 2018-11-04 02:00:00

SET TIME ZONE 'Pacific/Apia'
----
key:string | value:string
spark.sql.session.timeZone | Pacific/Apia

SELECT TIMESTAMP '2011-12-30 12:00:00', DATE '2011-12-29' + INTERVAL 1 DAY, date_format(DATE '2011-12-30', 'yyyy-MM-dd'),
  to_date('2011-12-30', 'yyyy-MM-dd')
----
TIMESTAMP '2011-12-30 12:00:00':timestamp | (DATE '2011-12-29' + INTERVAL '1' DAY):date | date_format(DATE '2011-12-30', yyyy-MM-dd):string | to_date(2011-12-30, yyyy-MM-dd):date
2011-12-31 12:00:00 | 2011-12-30 | 2011-12-31 | 2011-12-31

SET TIME ZONE '+05:30'
----
key:string | value:string
spark.sql.session.timeZone | +05:30

SELECT current_timezone(), date_trunc('hour', timestamp_seconds(0)), date_format(timestamp_seconds(0), 'z O OOOO X x Z ZZZZ')
----
current_timezone():string | date_trunc(hour, timestamp_seconds(0)):timestamp | date_format(timestamp_seconds(0), z O OOOO X x Z ZZZZ):string
+05:30 | 1970-01-01 05:00:00 | +05:30 GMT+5:30 GMT+05:30 +0530 +0530 +0530 GMT+05:30
