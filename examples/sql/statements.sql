-- The example of docs/statements.md. Run it with: sqlc-go query --data examples/shop examples/sql/statements.sql

DECLARE threshold = 495;
CREATE TEMPORARY FUNCTION with_tax(amount DECIMAL(12,2)) RETURN round(amount * 1.2, 2);
CREATE TEMPORARY VIEW taxed AS SELECT id, total, with_tax(total) AS gross FROM orders;
SELECT count(*) AS orders, max(gross) AS largest FROM taxed WHERE total > threshold;
