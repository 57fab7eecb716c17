SELECT id FROM shops
WHERE (SELECT count(*) FROM sales WHERE shop = shops.id AND qty = 0) < 10
