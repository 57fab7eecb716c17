-- A join on sparse keys.
SELECT country, count(*) AS n, avg(seconds) AS mean FROM events e JOIN users u ON e.token = u.token GROUP BY country ORDER BY country
