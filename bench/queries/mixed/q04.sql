-- The latest row of each key.
SELECT count(*), sum(amount) FROM (SELECT amount, row_number() OVER (PARTITION BY user_id ORDER BY day DESC, id) AS n FROM events) t WHERE n = 1
