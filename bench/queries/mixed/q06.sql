-- A big sort.
SELECT id, url FROM events ORDER BY url, id LIMIT 10 OFFSET 4000000
