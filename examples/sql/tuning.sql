-- The examples of docs/caching.md and docs/tuning.md. Run them with: sqlc-go query --data examples/shop examples/sql/tuning.sql

CACHE TABLE orders;
CACHE TABLE big AS SELECT * FROM orders WHERE total > 400;
SELECT count(*) AS orders FROM orders WHERE total > 400;   -- reads big

ANALYZE TABLE customers COMPUTE STATISTICS FOR ALL COLUMNS;

SELECT /*+ BROADCAST(c) */ count(*) AS orders
FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.region = 'east';
