-- A sliding window.
SELECT max(recent), count(recent) FROM (SELECT sum(amount) OVER (PARTITION BY day ORDER BY id ROWS BETWEEN 99 PRECEDING AND CURRENT ROW) AS recent FROM events) t
