-- Subtotals.
SELECT y, kind, count(*) AS n, sum(amount) AS total FROM (SELECT year(day) AS y, kind, amount FROM events) t GROUP BY ROLLUP (y, kind) ORDER BY y, kind
