-- Skewed keys, in a group and in a join.
SELECT count(*), sum(n) FROM events e JOIN (SELECT item, count(*) AS n FROM events WHERE kind = 'cart' GROUP BY item) c ON e.item = c.item WHERE amount > 900
