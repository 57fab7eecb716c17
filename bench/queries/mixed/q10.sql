-- NULLs.
SELECT kind, count(amount), avg(seconds), min(amount), sum(coalesce(amount, 0) * 2), count(CASE WHEN seconds IS NULL THEN 1 END) FROM events GROUP BY kind ORDER BY kind
