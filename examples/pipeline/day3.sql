-- The third run backfills one month, and reads the views of the first run.
INSERT OVERWRITE sales.monthly PARTITION (month = 2)
  SELECT customer_id, sum(total), count(*) FROM orders WHERE month(day) = 2 GROUP BY ALL;

SHOW PARTITIONS sales.monthly;
SELECT month, gross, orders
FROM sales.revenue JOIN (SELECT month, sum(orders) AS orders FROM sales.everything GROUP BY month) USING (month)
ORDER BY month;
