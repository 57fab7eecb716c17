-- The examples of docs/queries.md. Run them with: sqlc-go query --data examples/shop examples/sql/queries.sql

SELECT c.region, count(*) AS orders, sum(o.total) AS spent
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.day >= DATE '2026-07-01'
GROUP BY c.region
HAVING count(*) > 200
ORDER BY spent DESC
LIMIT 2;

SELECT * EXCEPT (customer_id), total * 2 AS doubled, doubled + 1 AS more
FROM orders ORDER BY ALL LIMIT 2 OFFSET 10;

SELECT c.name, latest.day
FROM customers c
JOIN LATERAL (SELECT day FROM orders WHERE customer_id = c.id ORDER BY day DESC LIMIT 1) latest
WHERE c.id < 2 ORDER BY c.name;

SELECT name, (SELECT max(total) FROM orders WHERE customer_id = c.id) AS largest
FROM customers c
WHERE EXISTS (SELECT * FROM orders WHERE customer_id = c.id AND total > 499)
ORDER BY name;

WITH RECURSIVE months(month) AS (
  SELECT DATE '2026-01-01'
  UNION ALL
  SELECT add_months(month, 1) FROM months WHERE month < DATE '2026-03-01'
)
SELECT month, count(*) AS orders
FROM months JOIN orders ON trunc(day, 'MONTH') = month
GROUP BY month ORDER BY month;

SELECT id FROM customers WHERE region = 'east'
EXCEPT
SELECT customer_id FROM orders WHERE total > 490
ORDER BY id;

SELECT region, grouping(region) AS is_total, count(*) FILTER (WHERE name LIKE '%Cafe') AS cafes
FROM customers GROUP BY ROLLUP (region) ORDER BY is_total, region;

SELECT id, total, lag(total) OVER w AS previous,
       sum(total) OVER (PARTITION BY customer_id ORDER BY id ROWS 2 PRECEDING) AS last_three
FROM orders WHERE customer_id = 1
WINDOW w AS (PARTITION BY customer_id ORDER BY id)
ORDER BY id LIMIT 3;

SELECT * FROM (SELECT customer_id, quarter(day) AS quarter, total FROM orders)
PIVOT (sum(total) FOR quarter IN (1 AS q1, 2 AS q2))
ORDER BY customer_id LIMIT 2;

SELECT * FROM VALUES ('north', 10, 12) AS t(region, q1, q2)
UNPIVOT (units FOR quarter IN (q1, q2))
ORDER BY quarter;

SELECT name, place, word
FROM customers LATERAL VIEW posexplode(split(name, ' ')) words AS place, word
WHERE id = 0 ORDER BY place;

FROM orders
|> WHERE total > 100
|> EXTEND month(day) AS month
|> AGGREGATE count(*) AS orders GROUP BY month
|> ORDER BY orders DESC, month
|> LIMIT 2;

SELECT count(*) AS sampled FROM orders TABLESAMPLE (10 PERCENT) REPEATABLE (7);
