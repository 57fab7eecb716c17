-- The customer who spent the most in each region, in the second half of the year.
SELECT region, name, orders, spent
FROM (
  SELECT c.region, c.name, count(*) AS orders, sum(o.total) AS spent,
         rank() OVER (PARTITION BY c.region ORDER BY sum(o.total) DESC) AS place
  FROM orders o JOIN customers c ON c.id = o.customer_id
  WHERE o.day >= DATE '2026-07-01'
  GROUP BY c.region, c.name
)
WHERE place = 1
ORDER BY spent DESC;
