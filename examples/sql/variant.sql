CREATE TEMPORARY VIEW events AS
SELECT id, parse_json(text) AS body FROM VALUES
  (1, '{"buyer": {"town": "Oslo"}, "items": [{"sku": "k1", "price": 12.50}]}'),
  (2, '{"buyer": null, "items": [{"sku": "k2", "price": "free"}, {"sku": "k3", "price": 4}]}') t(id, text);

SELECT id, body:buyer.town::string AS town, item.value:sku::string AS sku, try_cast(item.value:price AS DECIMAL(5,2)) AS price
FROM events, LATERAL variant_explode(body:items) AS item
ORDER BY sku;
