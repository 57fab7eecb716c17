-- name: TopDomains :many
SELECT domain(c.email) AS domain, count(*) AS orders, sum(o.total) AS spent
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.day >= :since AND c.id NOT IN (sqlc.slice(skip))
GROUP BY 1 ORDER BY spent DESC LIMIT :n;

-- name: GetCustomer :one
-- A customer with no orders has spent 0, and has no last day.
SELECT c.email, count(o.id) AS orders, coalesce(sum(o.total), 0) AS spent, max(o.day) AS last_day
FROM customers c LEFT JOIN orders o ON o.customer_id = c.id
WHERE c.id = :id
GROUP BY c.email;

-- name: ListOrders :iter
SELECT * FROM orders WHERE sqlc.narg(customer) IS NULL OR customer_id = :customer;
