-- String functions.
SELECT substring(url, 1, 8) AS section, count(*) AS n, max(length(url)) AS longest FROM events WHERE url LIKE '%q=a%' OR upper(kind) = 'BUY' GROUP BY 1 ORDER BY 1
