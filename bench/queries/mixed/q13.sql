-- An anti join.
SELECT count(*) FROM users u WHERE NOT EXISTS (SELECT 1 FROM events e WHERE e.user_id = u.id AND kind = 'buy' AND amount > 500)
