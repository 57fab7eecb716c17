-- The example of docs/writing.md. Run it with: sqlc-go query --data examples/shop examples/sql/writing.sql

CREATE OR REPLACE TABLE monthly USING parquet PARTITIONED BY (month) AS
SELECT customer_id, sum(total) AS spent, month(day) AS month FROM orders GROUP BY ALL;
INSERT OVERWRITE monthly PARTITION (month = 1) VALUES (7, 100.00);
SELECT month, count(*) AS customers FROM monthly WHERE month <= 2 GROUP BY month ORDER BY month;
