-- Made-up rows for the tables in examples/shop. Each query was saved with --output examples/shop/NAME.parquet.

-- customers
SELECT id, concat(elt(int(1 + id % 8), 'Alder', 'Birch', 'Cedar', 'Elm', 'Hazel', 'Maple', 'Rowan', 'Willow'), ' ',
                  elt(int(1 + id div 8), 'Books', 'Cafe', 'Cycles', 'Foods', 'Tools')) AS name,
       elt(1 + pmod(hash(id), 4), 'north', 'south', 'east', 'west') AS region
FROM range(40);

-- orders
SELECT id, CAST(pmod(hash(id, 1), 40) AS BIGINT) AS customer_id, date_add(DATE '2026-01-01', pmod(hash(id, 2), 365)) AS day,
       CAST(5 + pmod(hash(id, 3), 49500) / 100 AS DECIMAL(12,2)) AS total
FROM range(2000);
