CREATE TABLE orders (id BIGINT, customer_id BIGINT, day DATE, total DECIMAL(12,2));

-- name: Monthly
SELECT month(day) AS month, sum(total) AS spent FROM orders GROUP BY 1 ORDER BY 1;

-- name: Largest
SELECT id, total FROM orders ORDER BY total DESC, id LIMIT :n;
