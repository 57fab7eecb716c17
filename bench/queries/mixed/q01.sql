-- Millions of groups.
SELECT count(*), sum(n), max(total) FROM (SELECT visit, count(*) AS n, sum(amount) AS total FROM events GROUP BY visit) t
