SELECT upper(city) AS city, count(*) AS sales, avg(price) AS mean
FROM sales JOIN shops ON shop = shops.id
WHERE city LIKE 'city%'
GROUP BY 1 ORDER BY sales DESC LIMIT 3
