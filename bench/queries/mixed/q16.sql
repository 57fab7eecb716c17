-- A join of two large tables.
SELECT a.kind AS earlier, b.kind AS later, count(*) AS n, sum(b.amount) AS total FROM events a JOIN events b ON a.visit = b.visit AND a.day < b.day GROUP BY a.kind, b.kind ORDER BY earlier, later
