SELECT s, try_to_timestamp('2024-07-01 12:00 ' || s, 'yyyy-MM-dd HH:mm VV') AS t
FROM VALUES ('CET'), ('EET'), ('GMT0'), ('UTC'), ('Europe/Rome'), ('CEST') v (s) ORDER BY s
----
s:string | t:timestamp
CEST | NULL
CET | 2024-07-01 10:00:00
EET | 2024-07-01 09:00:00
Europe/Rome | 2024-07-01 10:00:00
GMT0 | 2024-07-01 12:00:00
UTC | 2024-07-01 12:00:00

SELECT CAST(d AS DECIMAL(20, 0)) AS n, format_number(d, 0) AS f, format_string('%.0f', d) AS s
FROM VALUES (123456790519087104D), (-1152921504606846976D) v (d) ORDER BY d
----
n:decimal(20,0) | f:string | s:string
-1152921504606846980 | -1,152,921,504,606,846,980 | -1152921504606846980
123456790519087104 | 123,456,790,519,087,104 | 123456790519087104

SELECT to_csv(struct(X'00FF', array(X'68'), X'')) AS line
----
line:string
[00 FF],[[68]],[]

SELECT from_csv(s, 'a INT, b INT, _corrupt_record STRING', map('comment', '#')) AS r FROM VALUES (''), ('#a'), ('a') v (s) ORDER BY s
----
r:struct<a:int,b:int,_corrupt_record:string>
{"a":null,"b":null,"_corrupt_record":null}
{"a":null,"b":null,"_corrupt_record":null}
{"a":null,"b":null,"_corrupt_record":"a"}

-- Paris was 9 minutes and 21 seconds ahead until 1911.
SET TIME ZONE 'Europe/Paris';
SELECT to_json(struct(t)) AS j, from_csv(to_csv(struct(t)), 't TIMESTAMP').t = t AS same FROM VALUES (TIMESTAMP '1900-06-01 12:00:00') v (t)
----
key:string | value:string
spark.sql.session.timeZone | Europe/Paris
j:string | same:boolean
{"t":"1900-06-01T12:00:00.000+00:09:21"} | true

-- The 3rd of November had 25 hours in New York.
SET TIME ZONE 'America/New_York';
SELECT sequence(DATE '2024-11-01', DATE '2024-11-07', INTERVAL 36 HOURS) AS a, sequence(DATE '2024-11-02', DATE '2024-11-05') AS b
----
key:string | value:string
spark.sql.session.timeZone | America/New_York
a:array<date> | b:array<date>
[2024-11-01,2024-11-02,2024-11-03,2024-11-05,2024-11-07] | [2024-11-02,2024-11-03,2024-11-04,2024-11-05]

-- A frame of days goes by the session's calendar.
SELECT id, count(*) OVER (ORDER BY timestampadd(DAY, id, TIMESTAMP '2024-11-02') RANGE INTERVAL 2 DAYS PRECEDING) AS n
FROM range(4) ORDER BY id
----
id:bigint | n:bigint
0 | 1
1 | 2
2 | 3
3 | 3
