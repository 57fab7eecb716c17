-- Groups on two keys.
SELECT year(day) AS y, month(day) AS m, count(*) AS pairs, max(n) AS most FROM (SELECT day, item, count(*) AS n FROM events GROUP BY day, item) t GROUP BY 1, 2 ORDER BY 1, 2
