-- A median and a percentile of each group.
SELECT month(day) AS m, median(seconds) AS typical, percentile_cont(0.95) WITHIN GROUP (ORDER BY seconds) AS slow FROM events GROUP BY 1 ORDER BY 1
