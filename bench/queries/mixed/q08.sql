-- A join on string keys.
SELECT age, sum(amount) AS total FROM events JOIN users ON user_name = name WHERE kind = 'buy' GROUP BY age ORDER BY age
