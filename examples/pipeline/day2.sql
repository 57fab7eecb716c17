-- The second run adds a column, and loads a month that has it. The older months have NULL there.
ALTER TABLE sales.monthly ADD COLUMNS (orders BIGINT COMMENT 'how many made up the sum');
INSERT OVERWRITE sales.monthly PARTITION (month = 3)
  SELECT customer_id, sum(total), count(*) FROM orders WHERE month(day) = 3 GROUP BY ALL;
ALTER TABLE sales.monthly SET TBLPROPERTIES (loaded_until = '3');
