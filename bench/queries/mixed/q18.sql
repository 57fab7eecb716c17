-- The row before, and a running sum.
SELECT previous, count(*) AS n, max(spent) AS most FROM (SELECT lag(kind) OVER w AS previous, sum(amount) OVER w AS spent FROM events WINDOW w AS (PARTITION BY user_id ORDER BY day, id)) t GROUP BY previous ORDER BY previous
