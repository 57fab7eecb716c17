-- The first run makes the table, a function and a view, and loads two months.
CREATE DATABASE sales COMMENT 'filled by the nightly job';
CREATE TABLE sales.monthly (customer_id BIGINT, spent DECIMAL(12,2), month INT)
  USING parquet PARTITIONED BY (month) TBLPROPERTIES (loaded_until = '2');
INSERT INTO sales.monthly
  SELECT customer_id, sum(total), month(day) FROM orders WHERE month(day) <= 2 GROUP BY ALL;

CREATE FUNCTION sales.with_tax(amount DECIMAL(22,2)) RETURN round(amount * 1.2, 2);
CREATE VIEW sales.revenue AS SELECT month, sales.with_tax(sum(spent)) AS gross FROM sales.monthly GROUP BY month;
CREATE VIEW sales.everything WITH SCHEMA EVOLUTION AS SELECT * FROM sales.monthly;
