-- The examples of the pages on numbers, times, patterns and JSON. Run them with: sqlc-go query examples/sql/values.sql

SELECT 7 / 2 AS quotient,              -- 3.5
       7 DIV 2 AS whole,               -- 3
       1.10 * 3 AS exact,              -- 3.30
       try_cast('x' AS INT) AS failed; -- NULL

SET TIME ZONE 'America/Los_Angeles';
SELECT to_date('31.01.2026', 'dd.MM.yyyy') + INTERVAL 1 MONTH AS due,          -- 2026-02-28
       date_format(TIMESTAMP '2026-07-01 12:00:00Z', 'MMM d, HH:mm') AS local; -- Jul 1, 05:00

SELECT starts + INTERVAL 90 MINUTES AS ends,                   -- 11:00:00
       time_diff('minute', starts, TIME '5:00 PM') AS left,    -- 450
       make_timestamp_ntz(DATE '2026-03-01', starts) AS moment -- 2026-03-01 09:30:00
FROM VALUES (TIME '09:30') shifts(starts);

SELECT regexp_extract('usd75', r'(?<=usd)\d+', 0) AS amount,  -- 75
       regexp_replace('ab', r'(\w)(\w)', '$2$1') AS swapped;  -- ba

SELECT get_json_object('{"tags": ["a", "b"]}', '$.tags[1]') AS tag,                                -- b
       from_json('{"day": "31.12.2023"}', 'day DATE', map('dateFormat', 'dd.MM.yyyy')).day AS day; -- 2023-12-31
