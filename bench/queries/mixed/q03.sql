-- Count distinct.
SELECT kind, count(DISTINCT user_id) AS users, count(DISTINCT item) AS items, count(*) AS n FROM events GROUP BY kind ORDER BY kind
