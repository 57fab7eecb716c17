-- The top rows of a wide table.
SELECT id, user_name, url, amount FROM events ORDER BY seconds DESC, id LIMIT 20
