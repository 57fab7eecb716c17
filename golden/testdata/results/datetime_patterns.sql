CREATE TEMPORARY VIEW moments AS SELECT CAST(s AS TIMESTAMP) AS t
FROM VALUES ('2024-02-09 00:05:06.012'), ('1999-12-31 12:59:59.999999'), ('-0044-03-15 23:00:00'), ('12345-06-07') AS v(s)

SELECT date_format(t, 'y yy yyy yyyy yyyyyy'), date_format(t, 'y G GGGG'),
  date_format(t, 'M MM MMM MMMM LLL d dd D DDD F E EEEE Q QQ QQQ QQQQ')
FROM moments ORDER BY t
----
date_format(t, y yy yyy yyyy yyyyyy):string | date_format(t, y G GGGG):string | date_format(t, M MM MMM MMMM LLL d dd D DDD F E EEEE Q QQ QQQ QQQQ):string
-44 44 -044 -0044 -000044 | 45 BC Before Christ | 3 03 Mar March Mar 15 15 75 075 1 Thu Thursday 1 01 Q1 1st quarter
1999 99 1999 1999 001999 | 1999 AD Anno Domini | 12 12 Dec December Dec 31 31 365 365 3 Fri Friday 4 04 Q4 4th quarter
2024 24 2024 2024 002024 | 2024 AD Anno Domini | 2 02 Feb February Feb 9 09 40 040 2 Fri Friday 1 01 Q1 1st quarter
12345 45 12345 +12345 012345 | 12345 AD Anno Domini | 6 06 Jun June Jun 7 07 158 158 7 Thu Thursday 2 02 Q2 2nd quarter

SELECT date_format(t, 'H HH k K h hh a m mm s ss S SSS SSSSSSSSS'), date_format(t, "h 'o''clock' ''[yyyy[年]]")
FROM moments ORDER BY t
----
date_format(t, H HH k K h hh a m mm s ss S SSS SSSSSSSSS):string | date_format(t, h 'o''clock' ''[yyyy[年]]):string
23 23 23 11 11 11 PM 0 00 0 00 0 000 000000000 | 11 o'clock '-0044年
12 12 12 0 12 12 PM 59 59 59 59 9 999 999999000 | 12 o'clock '1999年
0 00 24 0 12 12 AM 5 05 6 06 0 012 012000000 | 12 o'clock '2024年
0 00 24 0 12 12 AM 0 00 0 00 0 000 000000000 | 12 o'clock '+12345年

SELECT s, f, try_to_timestamp(s, f)
FROM VALUES ('20240229', 'yyyyMMdd'), ('20240229131415', 'yyyyMMddHHmmss'), ('20240229131415123', 'yyyyMMddHHmmssSSS'),
  ('2024229', 'yyyyMdd'), ('7', 'yyyy'), ('-7', 'y'), ('+12345', 'yyyy'), ('12345', 'yyyy'), ('+2024', 'yyyy'), ('99', 'yy'),
  ('44 bc', 'y G'), ('2024-2-9', 'yyyy-MM-dd'), ('2024-02-09', 'y-M-d'), ('2023-02-29', 'yyyy-MM-dd'),
  ('2024-060', 'yyyy-DDD'), ('2024-03-060', 'yyyy-MM-DDD'), ('9 FEB 2024', 'd MMM yyyy'), ('9 February 2024', 'd MMM yyyy'),
  ('9 february 2024', 'd MMMM yyyy'), ('2024-02-09 ', 'yyyy-MM-dd') AS t(s, f) ORDER BY s, f
----
s:string | f:string | try_to_timestamp(s, f):timestamp
+12345 | yyyy | +12345-01-01 00:00:00
+2024 | yyyy | NULL
-7 | y | -0007-01-01 00:00:00
12345 | yyyy | NULL
2023-02-29 | yyyy-MM-dd | NULL
2024-02-09 | y-M-d | 2024-02-09 00:00:00
2024-02-09  | yyyy-MM-dd | NULL
2024-03-060 | yyyy-MM-DDD | NULL
2024-060 | yyyy-DDD | 2024-02-29 00:00:00
2024-2-9 | yyyy-MM-dd | NULL
20240229 | yyyyMMdd | 2024-02-29 00:00:00
20240229131415 | yyyyMMddHHmmss | 2024-02-29 13:14:15
20240229131415123 | yyyyMMddHHmmssSSS | NULL
2024229 | yyyyMdd | NULL
44 bc | y G | -0043-01-01 00:00:00
7 | yyyy | NULL
9 FEB 2024 | d MMM yyyy | 2024-02-09 00:00:00
9 February 2024 | d MMM yyyy | NULL
9 february 2024 | d MMMM yyyy | 2024-02-09 00:00:00
99 | yy | 2099-01-01 00:00:00

SELECT s, f, try_to_timestamp(s, f)
FROM VALUES ('12:30 am', 'hh:mm a'), ('12:30 PM', 'hh:mm a'), ('12:30', 'hh:mm'), ('13 AM', 'HH a'), ('13 PM', 'hh a'),
  ('24', 'kk'), ('24', 'HH'), ('PM', 'a'), ('11 PM', 'K a'), ('05.5', 'ss.SSS'), ('05.5555', 'ss.SSS'),
  ('05.123456789', 'ss.SSSSSSSSS'), ('05.', 'ss[.SSS]'), ('05', 'ss[.SSS]'), ('10:20', 'HH[:mm[:ss]]'), ('10 11', 'HH HH'),
  ('60', 'ss'), ('', '') AS t(s, f) ORDER BY s, f
----
s:string | f:string | try_to_timestamp(s, f):timestamp
 |  | 1970-01-01 00:00:00
05 | ss[.SSS] | 1970-01-01 00:00:05
05. | ss[.SSS] | NULL
05.123456789 | ss.SSSSSSSSS | 1970-01-01 00:00:05.123456
05.5 | ss.SSS | 1970-01-01 00:00:05.5
05.5555 | ss.SSS | NULL
10 11 | HH HH | NULL
10:20 | HH[:mm[:ss]] | 1970-01-01 10:20:00
11 PM | K a | 1970-01-01 23:00:00
12:30 | hh:mm | 1970-01-01 00:30:00
12:30 PM | hh:mm a | 1970-01-01 12:30:00
12:30 am | hh:mm a | 1970-01-01 00:30:00
13 AM | HH a | NULL
13 PM | hh a | NULL
24 | HH | NULL
24 | kk | 1970-01-01 00:00:00
60 | ss | NULL
PM | a | 1970-01-01 12:00:00

SELECT s, f, try_to_timestamp(s, f)
FROM VALUES ('Z', 'X'), ('+01', 'X'), ('+0130', 'X'), ('+01', 'XX'), ('-01:30', 'XXX'), ('-0130', 'XXX'),
  ('+01:30:15', 'XXXXX'), ('Z', 'x'), ('+0000', 'Z'), ('+19:00', 'XXX'), ('GMT+8', 'O'), ('GMT', 'O'), ('GMT-08:00', 'ZZZZ'),
  ('asia/tokyo', 'VV'), ('UTC+01:00', 'VV'), ('PST', 'VV'), ('PDT', 'z'), ('CET', 'zzz'), ('Japan Standard Time', 'zzzz'),
  ('Europe/Paris', 'z'), ('+01:00 Asia/Tokyo', 'XXX VV') AS t(s, f) ORDER BY s, f
----
s:string | f:string | try_to_timestamp(s, f):timestamp
+0000 | Z | 1970-01-01 00:00:00
+01 | X | 1969-12-31 23:00:00
+01 | XX | NULL
+0130 | X | 1969-12-31 22:30:00
+01:00 Asia/Tokyo | XXX VV | 1969-12-31 15:00:00
+01:30:15 | XXXXX | 1969-12-31 22:29:45
+19:00 | XXX | NULL
-0130 | XXX | NULL
-01:30 | XXX | 1970-01-01 01:30:00
CET | zzz | 1969-12-31 23:00:00
Europe/Paris | z | 1969-12-31 23:00:00
GMT | O | 1970-01-01 00:00:00
GMT+8 | O | 1969-12-31 16:00:00
GMT-08:00 | ZZZZ | 1970-01-01 08:00:00
Japan Standard Time | zzzz | 1969-12-31 15:00:00
PDT | z | 1970-01-01 08:00:00
PST | VV | NULL
UTC+01:00 | VV | 1969-12-31 23:00:00
Z | X | 1970-01-01 00:00:00
Z | x | NULL
asia/tokyo | VV | 1969-12-31 15:00:00

SELECT to_timestamp_ntz('2024-02-09 01:00 +05', 'yyyy-MM-dd HH:mm X'), to_date(20240209, 'yyyyMMdd'), try_to_date('soon'),
  to_timestamp(1.5), to_unix_timestamp('02/09/24', 'MM/dd/yy'), to_timestamp('2024', NULL)
----
to_timestamp_ntz(2024-02-09 01:00 +05, yyyy-MM-dd HH:mm X):timestamp_ntz | to_date(20240209, yyyyMMdd):date | try_to_date(soon):date | to_timestamp(1.5):timestamp | to_unix_timestamp(02/09/24, MM/dd/yy):bigint | to_timestamp(2024, NULL):timestamp
2024-02-09 01:00:00 | 2024-02-09 | NULL | 1970-01-01 00:00:01.5 | 1707436800 | NULL

SELECT to_date('2024-13-01', 'yyyy-MM-dd')
----
sql:1:8: error: [CANNOT_PARSE_TIMESTAMP] "2024-13-01" is not a date or time of the form "yyyy-MM-dd" (SQLSTATE 22007)
    SELECT to_date('2024-13-01', 'yyyy-MM-dd')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ try_to_timestamp and try_to_date give NULL instead

SELECT date_format(now(), 'YYYY')
----
sql:1:8: error: [INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN] cannot use the datetime pattern "YYYY": the week-based letters Y, W, w, u, e and c are not supported; use extract (SQLSTATE 42K0B)
    SELECT date_format(now(), 'YYYY')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT date_format(now(), 'MMMMM')
----
sql:1:8: error: [INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION] cannot use the datetime pattern "MMMMM": MMMMM is not allowed since Spark 3.0 (SQLSTATE 42K0B)
    SELECT date_format(now(), 'MMMMM')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT date_format(now(), 'yyyy-MM-ddTHH')
----
sql:1:8: error: [INVALID_DATETIME_PATTERN.WITH_SUGGESTION] cannot use the datetime pattern "yyyy-MM-ddTHH": T is not allowed (SQLSTATE 22007)
    SELECT date_format(now(), 'yyyy-MM-ddTHH')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT try_to_timestamp('1', 'Q')
----
sql:1:8: error: [INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER] cannot use the datetime pattern "Q": Q is not allowed (SQLSTATE 22007)
    SELECT try_to_timestamp('1', 'Q')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
