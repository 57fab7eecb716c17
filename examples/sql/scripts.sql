CREATE TABLE large_orders (tier INT, orders BIGINT);

BEGIN
  DECLARE threshold = 400;
  DECLARE found BIGINT;

  tiers: WHILE threshold < 1000 DO
    SET found = (SELECT count(*) FROM orders WHERE total >= threshold);
    IF found = 0 THEN
      LEAVE tiers;
    END IF;
    INSERT INTO large_orders VALUES (threshold, found);
    SET threshold = threshold + 40;
  END WHILE;

  SELECT * FROM large_orders ORDER BY tier;
END;

BEGIN
  DECLARE EXIT HANDLER FOR TABLE_OR_VIEW_NOT_FOUND
    SELECT 'no returns yet' AS note;
  SELECT count(*) AS returns FROM returns;
END;

DECLARE source_table = 'orders';
DECLARE n BIGINT;
EXECUTE IMMEDIATE 'SELECT count(*) FROM IDENTIFIER(:name) WHERE total > :least'
  INTO n USING source_table AS name, 495 AS least;
SELECT n;
