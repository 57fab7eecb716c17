-- String keys.
SELECT user_name, count(*) AS n, sum(amount) AS total FROM events GROUP BY user_name ORDER BY n DESC, user_name LIMIT 10
